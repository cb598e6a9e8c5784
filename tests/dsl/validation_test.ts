import { DefinitionError, parseYaml } from "../../mod.ts";
import { deepEqual, equal, match, ok, throws } from "../support/assert.ts";

function yaml(fields) {
  return `pipeline: p\nflowgroup: f\nactions:\n  - {name: t, type: test, ${fields}}\n`;
}

function parse(fields, tokens = {}) {
  const warnings = [];
  const [{ actions }] = parseYaml(yaml(fields), {
    tokens,
    onWarning: ({ message }) => warnings.push(message),
  });
  return { ...actions[0], warnings };
}

function problemsOf(text, tokens = {}) {
  try {
    parseYaml(text, { file: "f.yaml", tokens });
    return [];
  } catch (error) {
    ok(error instanceof DefinitionError, error);
    return error.diagnostics;
  }
}

const UNIQUE = "test_type: uniqueness, source: t, columns: [id]";
const RANGE = "test_type: range, source: t, column: x";
const LOOKUP = "test_type: all_lookups_found, source: t, lookup_table: l, lookup_columns: [a]";

Deno.test("defaults are those of the specification", () => {
  deepEqual(parse("test_type: row_count, source: [a, b]"), {
    name: "t",
    type: "test",
    test_type: "row_count",
    source: ["a", "b"],
    tolerance: 0,
    target: "tmp_test_t",
    description: "Test: row_count",
    on_violation: "fail",
    warnings: [],
  });
});

Deno.test("scalars keep their spelling where text is meant, and empty values are absent", () => {
  const test = parse(
    "test_type: UNIQUENESS, source: [007], columns: [no, 1.10, True, 0x1F, 12345678901234567890], " +
      "test_id: 1001, on_violation: Warn, filter: , description: ''",
  );
  deepEqual(test.columns, ["no", "1.10", "True", "0x1F", "12345678901234567890"]);
  deepEqual([test.source, test.test_id, test.on_violation], ["007", "1001", "warn"]);
  deepEqual([test.filter, test.description], [undefined, "Test: uniqueness"]);
  deepEqual(parse("test_type: completeness, source: t, required_columns: id").required_columns, [
    "id",
  ]);
});

Deno.test("bounds keep every digit", () => {
  const spellings = {
    "1000000000000000.01": "1000000000000000.01",
    "+.50": "0.50",
    "-1.5e3": "-1500",
    "1e-3": "0.001",
    "0x1F": "31",
    "1e300": "1e+300",
    "2024-02-29T10:00Z": "2024-02-29 10:00:00Z",
    "CURRENT_DATE": "current_date()",
  };
  for (const [written, meant] of Object.entries(spellings)) {
    equal(parse(`${RANGE}, min_value: ${written}`).min_value, meant);
  }
});

Deno.test("an unknown action becomes fail, and an expectation takes its test's", () => {
  const unknown = parse(`${UNIQUE}, on_violation: wran`);
  equal(unknown.on_violation, "fail");
  match(unknown.warnings.join(), /"wran" is taken as "fail". Did you mean "warn"/);
  const inherited = parse(
    "test_type: custom_expectations, source: t, on_violation: warn, expectations: [{name: a, expression: b}]",
  );
  equal(inherited.expectations[0].on_violation, "warn");
  deepEqual(inherited.warnings, []);
});

Deno.test("a list variable may stand for a list, or for some of its items", () => {
  for (const columns of ['"%{all}"', '["%{key}", c]']) {
    const text = yaml(`test_type: uniqueness, source: t, columns: ${columns}`);
    const [{ actions }] = parseYaml(`variables: {key: [a, 1.10], all: [a, 1.10, c]}\n${text}`);
    deepEqual(actions[0].columns, ["a", "1.10", "c"]);
  }
});

Deno.test("a large project is held to the same rules as a small one", () => {
  const sound = Array.from(
    { length: 150 },
    (_, i) => `  - {name: t${i}, type: test, ${RANGE}, min_value: 1}\n`,
  ).join("");
  const last = (fields) => yaml(`${RANGE}, ${fields}`).replace("actions:\n", `actions:\n${sound}`);
  const { warnings: _, ...alone } = parse(`${RANGE}, max_value: 1.50`);
  deepEqual(parseYaml(last("max_value: 1.50"))[0].actions.at(-1), alone);
  for (const fields of ["min_value: 2, max_value: 1", "min_value: x", "min_value: 1, stray: 1"]) {
    equal(problemsOf(last(fields)).length, 1, fields);
  }
});

const REFUSED = [
  ["test_type: uniqueness, source: t, columns: 'a, b'", /in brackets/],
  [`${UNIQUE}, target: T`, /cannot be one that the test reads/],
  ["test_type: uniquness", /Did you mean "uniqueness"/],
  ["testtype: range", /Unknown key "testtype". Did you mean "test_type"/],
  ["test_type: uniqueness, source: t", /"columns" is missing/],
  ["test_type: uniqueness, source: t, colums: [a]", /Did you mean "columns"/],
  ["test_type: uniqueness, source: t, columns: []", /"columns" is missing or empty/],
  ["test_type: uniqueness, source: t, columns: [a, null]", /empty entry/],
  ["test_type: uniqueness, source: [a, b], columns: [a]", /single value/],
  ["test_type: uniqueness, source: a..b, columns: [a]", /empty part/],
  ["test_type: uniqueness, source: a.b.c.d, columns: [a]", /at most three parts/],
  ["test_type: uniqueness, source: '{cat}.t', columns: [a]", /Unknown token \{cat\}/],
  ["test_type: uniqueness, source: '${cat}.t', columns: [a]", /Unknown token \$\{cat\}/],
  ["test_type: uniqueness, source: '%{cat}.t', columns: [a]", /Unknown variable %\{cat\}/],
  [`${UNIQUE}, tolerance: 1`, /belongs to row_count, reconciles, not to uniqueness/],
  [`${UNIQUE}, target: my table`, /Unity Catalog/],
  [`${UNIQUE}, filter: "a = '\${secret:s/k}'"`, /query plan/],
  [`${UNIQUE}, filter: "a = '\${a:-b}'"`, /Unknown token/],
  [`${UNIQUE}, filter: "a) OR (b"`, /closes nothing/],
  [`${UNIQUE}, filter: "a = 'b"`, /never closed/],
  [`${UNIQUE}, filter: "a /* b /* c */"`, /never closed/],
  [`${UNIQUE}, filter: "a = ‘b’"`, /typographic/],
  [`${UNIQUE}, filter: "-- later"`, /no SQL/],
  [`${UNIQUE}, filter: "WHERE a"`, /leave out/],
  [`${UNIQUE}, max_violations: -1`, /whole number/],
  [`${UNIQUE}, max_violations: 0.5`, /whole number/],
  [`${UNIQUE}, max_violations: 101%`, /share/],
  [`${UNIQUE}, max_violations: "0,5%"`, /share/],
  [`${UNIQUE}, warn_above: 1`, /needs a higher "max_violations"/],
  [`${UNIQUE}, max_violations: 2, warn_above: 2`, /must be below/],
  [`${UNIQUE}, max_violations: 2%, warn_above: 10%`, /must be below/],
  [`${UNIQUE}, max_violations: 0, warn_above: 1%`, /must be below/],
  [`${UNIQUE}, allow_nulls: maybe`, /true or false/],
  ["test_type: row_count, source: [a]", /exactly two/],
  ["test_type: row_count, source: a", /exactly two/],
  ["test_type: row_count, source: [a, b], tolerance: -1", /whole number/],
  ["test_type: row_count, source: [a, b], max_violations: 1", /not to row_count/],
  [RANGE, /needs "min_value", "max_value" or both/],
  [`${RANGE}, min_value: 1000000000000000.02, max_value: 1000000000000000.01`, /is above/],
  [`${RANGE}, min_value: 2024-03-02, max_value: 2024-03-01 23:00`, /is above/],
  [`${RANGE}, min_value: 1, max_value: 2024-03-01`, /both be numbers/],
  ...[
    "2023-02-29",
    "1_000",
    "'1,000'",
    ".nan",
    "true",
    "now()",
    "01/02/2024",
    `0.${"1".repeat(39)}`,
  ]
    .map((bound) => [`${RANGE}, min_value: ${bound}`, /must be a number/]),
  ["test_type: schema_match, source: s.t, reference: c.s.t", /three parts/],
  [`${LOOKUP}, lookup_result_columns: [b, c]`, /"lookup_key_columns: \[a\]"/],
  [
    `${LOOKUP}, lookup_key_columns: [a, b], lookup_result_columns: [c]`,
    /"lookup_key_columns" must be as long/,
  ],
  ["test_type: custom_sql, sql: DROP TABLE t", /only reads/],
  ["test_type: custom_sql, sql: WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a", /only reads/],
  ["test_type: custom_sql, sql: SELECT 1; SELECT 2", /one query/],
  ["test_type: custom_sql, sql: SELECT count(*) FROM t GROUP BY date(a) AS d", /Move the alias/],
  ["test_type: custom_sql, sql: SELECT 1, max_violations: 1%", /Name the checked table/],
  [
    "test_type: custom_expectations, source: t, expectations: [a > 0]",
    /entries with "name", "expression"/,
  ],
  [
    "test_type: custom_expectations, source: t, expectations: [{name: a, expresion: b}]",
    /Did you mean "expression"/,
  ],
  [
    "test_type: custom_expectations, source: t, expectations: [{name: a, expression: b}, {name: A, expression: c}]",
    /repeated/,
  ],
];

Deno.test("each fault gets one message, on its line", () => {
  for (const [fields, cause] of REFUSED) {
    const problems = problemsOf(yaml(fields));
    deepEqual(
      problems.map(({ place }) => place.line),
      [4],
      `${fields}\n${problems.map(({ message }) => message)}`,
    );
    match(problems[0].message, cause);
  }
});

Deno.test("sound SQL is not refused", () => {
  for (
    const sql of [
      "SELECT ';', '(', r'\\', `a'b` FROM t; -- it's fine",
      "SELECT cast(a AS int) FROM t GROUP BY cast(a AS int) UNION SELECT a AS b FROM t",
      "WITH a AS (SELECT 1 FROM t GROUP BY 1), b AS (SELECT 2) SELECT * FROM a AS c",
      "/* a /* b */ c */ (SELECT '[0-9]{3}', 'insert into')",
    ]
  ) equal(parse(`test_type: custom_sql, sql: ${JSON.stringify(sql)}`).sql, sql);
});

Deno.test("every problem comes in one run, with its line and column", () => {
  const text = `pipeline: p
flowgroup: f
shared: &shared
  type: test
  tolerance: lots
actions:
  - <<: *shared
    name: a
    test_type: row_count
    source: [x, "\${catalgo}.y"]
  - name: b
    type: test
    test_type: range
    source: x
    colum: y
    min_value: 2
    max_value: 1
  - {name: c, type: tset}
`;
  const problems = problemsOf(text, { catalog: "c" });
  deepEqual(problems.map(({ place }) => `${place.line}:${place.column}`).sort(), [
    "10:18",
    "15:5",
    "16:16",
    "18:21",
    "5:14",
  ]);
  throws(
    () => parseYaml(text, { file: "f.yaml" }),
    /f.yaml:15:5: error: .*"column"\?\n {2}\| {5}colum: y\n {2}\| {5}\^/,
  );
});

Deno.test("nothing that may be a test is passed over", () => {
  match(problemsOf("pipeline: p\nflowgroup: f\naction: [{}]")[0].message, /Did you mean "actions"/);
  match(problemsOf("pipeline: p\nflowgroup: f\ntests: [{}]")[0].message, /Unknown key "tests"/);
  match(
    problemsOf("pipeline: p\nflowgroup: f\na: &a {}\ntests: [*a]")[0].message,
    /Unknown key "tests"/,
  );
  match(problemsOf("pipeline: p\nflowgroup: f\nactions: {name: a}")[0].message, /must be a list/);
  match(problemsOf(yaml(UNIQUE).replace("type: test,", ""))[0].message, /"type" is missing/);
  match(problemsOf(yaml(UNIQUE).replace("type: test,", "type: load,"))[0].message, /never run/);
  match(problemsOf(yaml(`${UNIQUE}, columns: [b]`))[0].message, /duplicated/);
  match(
    problemsOf("flowgroups: [{pipeline: p, flowgroup: f}]\nactions: [{}]")[0].message,
    /not inherited/,
  );
});

Deno.test("tables that differ only in letter case are an error that shows both places", () => {
  const [problem] = problemsOf(
    `${yaml(UNIQUE)}---\n${yaml(UNIQUE).replace("name: t", "name: T").replace(": f", ": g")}`,
  );
  deepEqual([problem.place.line, problem.notes[0].place.line], [9, 4]);
});

Deno.test("tokens resolve before validation, and other braces are text", () => {
  const tokens = { n: 3, lake: "dev-lake", silver: "${lake}.silver" };
  equal(parse("test_type: row_count, source: [a, b], tolerance: '${n}'", tokens).tolerance, 3);
  const description = "{silver} [0-9]{3} ${literal:{other}} $${lake} ${name:${silver}.t}";
  equal(
    parse(`${UNIQUE}, description: '${description}'`, tokens).description,
    "dev-lake.silver [0-9]{3} {other} ${lake} `dev-lake`.silver.t",
  );
  match(
    problemsOf(yaml(`${UNIQUE}, description: '\${a}'`), { a: "${b}", b: "{a}" })[0].message,
    /cycle: a -> b -> a/,
  );
  match(problemsOf(yaml(`${UNIQUE}, description: '\${constructor}'`))[0].message, /Unknown token/);
});

Deno.test("a list may close under its key, but not stay open", () => {
  const text =
    "pipeline: p\nflowgroup: f\nactions:\n  - name: t\n    type: test\n    test_type: uniqueness\n" +
    "    columns: [\n    a,  # first\n      b\n    ]\n    source: t\n";
  deepEqual(parseYaml(text)[0].actions[0].columns, ["a", "b"]);
  match(problemsOf(text.replace("]", ""))[0].message, /Close the bracket/);
});
