// Definitions that do not mean what they seem to. `‸` stands where the one message must point.
import { DefinitionError, parseYaml } from "../../mod.ts";
import { deepEqual, equal, match, ok } from "../support/assert.ts";

const HEAD = "pipeline: p\nflowgroup: f\n";
const TEST = "{name: k, type: test, test_type: not_empty, source: t}";
const LOAD = "{name: l, type: load, target: v}";

const flow = (fields) => `${HEAD}actions:\n  - {name: t, type: test, ${fields}}\n`;
const block = (fields) =>
  `${HEAD}actions:\n  - name: t\n    type: test\n${fields.replace(/^/gm, "    ")}\n`;
const filter = (value) => block(`test_type: not_empty\nsource: t\nfilter: ${value}`);
const sql = (value) => block(`test_type: custom_sql\nsql: ${value}`);
const table = (lines) => `${HEAD}tables:\n  - name: t\n${lines.replace(/^/gm, "    ")}\n`;
const withCase = (row) =>
  flow(`test_type: not_empty, source: t, cases: [{name: c, violations: 0, given: {t: [${row}]}}]`);

function read(text, tokens = {}) {
  const warnings = [];
  try {
    const flowgroups = parseYaml(text, { tokens, onWarning: (each) => warnings.push(each) });
    return { flowgroups, problems: warnings };
  } catch (error) {
    ok(error instanceof DefinitionError, error);
    return { problems: error.diagnostics };
  }
}

const REFUSED = [
  [/comma ends a value/, [
    flow("test_type: completeness, source: t, required_columns: id, ‸email"),
    flow("test_type: completeness, source: t, required_columns: id, ‸description"),
    flow("test_type: range, source: t, column: a, min_value: 1,‸000"),
    flow("test_type: not_empty, source: t, filter: a IN (1, ‸2, 3)"),
    flow("test_type: uniqueness, source: t, columns: 'a', '‸b'"),
    flow("test_type: custom_expectations, source: t, expectations: [{name: a, expression: b, ‸c}]"),
    flow("test_type: has_columns, source: t, columns: {a: decimal(12,‸2)}"),
    withCase("{name: Smith, ‸John}"),
    table("columns: {status: {values: open, ‸paid}}"),
    table("checks: {a: b > 0, ‸c > 0}"),
    `variables: {keys: id, ‸day}\n${flow("test_type: uniqueness, source: t, columns: '%{keys}'")}`,
    `x: &x {columns: id, ‸day}\n${flow("<<: *x, test_type: uniqueness, source: t")}`,
  ]],
  [/space after the colon/, [flow("test_type: range, source: t, column: a, ‸min_value:0")]],
  [/Write a list in/, [block("test_type: uniqueness\nsource: t\ncolumns: {‸id, day}")]],
  [/starts with "!"/, [
    filter("! ‸deleted"),
    filter("‸!deleted"),
    filter("‸!(a OR b)"),
    table("checks:\n  live: ! ‸deleted"),
    `variables:\n  live: ! ‸deleted\n${filter('"%{live}"')}`,
  ]],
  [/swallows/, [
    sql(">\n  SELECT a FROM t -- all\n\n  WHERE a < 0 ‸-- negative\n  OR b IS NULL"),
    sql(">-\n  ‸-- why\n  SELECT a FROM t"),
    filter("a < 0 ‸-- negative\n  OR b IS NULL"),
    filter("a < 0 ‸-- negative\n  OR b IS NULL").replaceAll("\n", "\r\n"),
    filter("\"a = 'x' ‸-- it's so\n  OR b\""),
    filter("'a ‸-- first\n  OR b'"),
    table("checks:\n  description: a ‸-- first\n    OR b"),
    `variables:\n  f: a ‸-- first\n    OR b\n${filter('"%{f}"')}`,
  ]],
  [/other quotes around all/, [filter('"email" ‸IS NOT NULL')]],
  [/reads as text/, [
    filter(`'a > 0 AND ‸"email" IS NOT NULL'`),
    flow(`test_type: reconciles, source: t, reference: u, aggregate: 'sum(‸"a")'`),
    table(`checks:\n  a: NOT ‸"deleted"`),
  ]],
  [/nothing after/, [sql("|\n  SELECT a FROM t\n  WHERE a > 0 AND b ‸>\n")]],
  [/Unknown token \{\w+\}.*\$\{literal:/, [
    filter("region = '‸{region}'"),
    flow("test_type: accepted_values, source: t, column: a, values: ['‸{region}']"),
    flow(String.raw`test_type: matches, source: t, column: a, pattern: '\p{L}{2}‸{suffix}'`),
    table("key: '‸{key}'"),
  ]],
  [/only in templates/, [filter("region = '{‸{ region }}'"), filter("a = '{‸{ var(\"a\") }}'")]],
  [/Unknown key/, [
    block("test_type: not_empty\nsource: t\n‸fliter:"),
    block(
      "test_type: custom_sql\nsql: SELECT 1\nexpectations:\n- name: a\n  expression: b\n  ‸c: []",
    ),
    `${HEAD}‸tests:\nactions: [${TEST}]`,
    `${HEAD}‸on_violation: warn\nactions: [${LOAD}, ${TEST}]`,
    `‸tag: a\nflowgroups: [{pipeline: p, flowgroup: f, actions: [${TEST}]}]`,
  ]],
  [/missing or empty/, [
    block("test_type: uniqueness\nsource: t\n‸columns: []"),
    block("test_type: custom_expectations\nsource: t\n‸expectations: []"),
    block("test_type: accepted_values\nsource: t\ncolumn: a\n‸values:"),
    block("test_type: row_count\n‸source: []"),
    "pipeline: p\n‸flowgroups: []",
  ]],
  [/has no "actions"/, [`${HEAD}‸actions: []`]],
  [/would never run|Did you mean "(actions|tables)"|not inherited/, [
    `${HEAD}actions: [${LOAD}]\n‸tests: [{columns: &k [id], test_type: uniqueness}]`,
    `${HEAD}actions: [${LOAD}]\n‸more: &unused [${TEST}]`,
    `${HEAD}actions: [${TEST}]\n‸more: [&unused ${TEST}]`,
    `${HEAD}actions: [${LOAD}]\n‸data_tests: [unique]`,
    `${HEAD}actions: [${LOAD}]\n‸tabels: [{name: t, key: id}]`,
    `${HEAD}actions: [${LOAD}]\n‸table: {name: t, columns: {id: int}}`,
    `${HEAD}actions: [{name: l, type: load, ‸tests: [${TEST}]}]`,
    `${HEAD}actions: [{name: w, type: write, ‸write_target: {after: ${TEST}}}]`,
    `‸tables: [{name: t, key: id}]\nflowgroups: [{pipeline: p, flowgroup: f, actions: [${LOAD}]}]`,
  ]],
  [/Unknown action type|"type" is missing|must be a mapping/, [
    `${HEAD}actions: [${LOAD}, {name: k, type: ‸uniqueness, source: t, columns: id}]`,
    `${HEAD}actions: [${LOAD}, {name: k, type: ‸sink, test_type: not_empty}]`,
    `${HEAD}actions: [${LOAD}, ‸{name: k, source: t}]`,
    `${HEAD}actions: [${LOAD}, ‸[${TEST}]]`,
  ]],
  [/"pipeline" is missing/, [`${HEAD}actions: [${TEST}]\n---\n‸flowgroup: g\nactions: [${TEST}]`]],
  [/per_test or per_table/, [`${HEAD}layout: ‸shared\nactions: [${TEST}]`]],
];

Deno.test("what would pass by accident gets one message, at its place", () => {
  for (const [cause, examples] of REFUSED) {
    for (const marked of examples) {
      const { problems } = read(marked.replace("‸", ""));
      const lines = marked.split("‸")[0].split("\n");
      const said = `${marked}\n${JSON.stringify(problems, null, 1)}`;
      deepEqual(
        problems.map(({ place }) => [place.line, place.column]),
        [[lines.length, lines.at(-1).length + 1]],
        said,
      );
      match(problems[0].message, cause, said);
    }
  }
});

Deno.test("what only looks like a slip is accepted", () => {
  for (
    const text of [
      withCase("{a: null, b: , 'c': , d: x}"),
      flow("test_type: has_columns, source: t, columns: {a: , b: int}"),
      flow("test_type: not_empty, source: t, test_id: !!str 1,"),
      sql("|\n  SELECT a -- first\n  FROM t"),
      sql(">\n  SELECT '--' AS a, b\n  FROM t -- last\n  -- and this"),
      sql(">\n  SELECT a -- first\n    FROM t"),
      filter('"a -- one long\\\n  \\ comment"'),
      filter("a\ndescription: >\n  Orders -- all of them --\n  are there"),
      filter(`a = '{"b":{"c":1}}' OR a = '{}'`),
      `x: &x [${TEST}]\n${HEAD}actions: *x`,
      `x: [&x ${TEST}]\n${HEAD}actions: [{<<: *x, name: j}]`,
      `x: &unused {type: test, test_type: range}\n${HEAD}actions: [${TEST}]`,
      `${HEAD}actions: [{name: l, type: load, sql: ! a, b}, ${TEST}]`,
    ]
  ) deepEqual(read(text).problems, [], text);
});

Deno.test("a flowgroup with no test is LHP's business", () => {
  for (
    const rest of [
      `preset: bronze\nflowgroup_name: x\ntable: t\nactions: [${LOAD}]`,
      `variables: [a]\ntags: {a: b}\nlayout: 3\nactions: [${LOAD}, {name: s, type: sink}]`,
      `actions: [{name: l, type: load, source: {tables: [{name: a}], sql: '{x}', a, b}}]`,
    ]
  ) {
    deepEqual(read(HEAD + rest).problems, [], rest);
    const entry = (HEAD + rest).replace(/^/gm, "    ").replace(/^ {4}/, "  - ");
    deepEqual(read(`variables: {a: b}\njob: x\nflowgroups:\n${entry}`).problems, [], rest);
  }
});

Deno.test("an unquoted listed number keeps its spelling and its value", () => {
  const listed = "[0.50, '0.50', 007, 2, 1e3]";
  for (
    const text of [
      flow(`test_type: accepted_values, source: t, column: a, values: ${listed}`),
      `x: &x ${listed}\n${table("columns: {a: {values: *x}}")}`,
      `variables: {x: ${listed}}\n${table("columns: {a: {values: '%{x}'}}")}`,
    ]
  ) {
    const { values } = read(text).flowgroups[0].actions.at(-1);
    deepEqual(values, [{ number: "0.50" }, "0.50", "007", 2, { number: "1e3" }], text);
  }
});

Deno.test("tokens resolve in the keys that are names", () => {
  const text = flow(`test_type: has_columns, source: "\${t}", columns: {"\${c}": int},
      cases: [{name: c, violations: 0, given: {"\${t}": [{"\${c}": 1}]}}]`);
  const [{ columns, cases }] = read(text, { t: "orders", c: "id" }).flowgroups[0].actions;
  deepEqual([columns, cases[0].given], [{ id: "int" }, { orders: [{ id: 1 }] }]);
});

Deno.test("nesting past the limit is found in a large file before it is parsed", () => {
  // The parser would stop at the tab.
  const list = `\ta: [${"1,".repeat(200_000)}]\n`;
  const stairs = Array.from({ length: 200 }, (_, i) => `${" ".repeat(i)}a:\n`).join("");
  for (
    const deep of [
      `b: ${"[".repeat(200)}`,
      `b: ${"{a: ".repeat(200)}`,
      "- ".repeat(200) + "a",
      stairs,
    ]
  ) {
    match(read(list + deep).problems[0].message, /limit of 100 levels/);
  }
  const prose = (_, i) =>
    `  - name: t${i}\n    type: test\n    test_type: not_empty\n    source: t\n` +
    `    filter: a RLIKE '[[{'\n    description: |\n      in [0, 1), [1, 2): ${"x".repeat(900)}\n`;
  const { flowgroups } = read(`${HEAD}actions:\n${Array.from({ length: 300 }, prose).join("")}`);
  equal(flowgroups[0].actions.length, 300);
});
