import {
  column,
  flowgroup,
  generate,
  notEmpty,
  parseFlowgroups,
  parseYaml,
  table,
} from "../../mod.ts";
import { deepEqual, equal, match, throws } from "../support/assert.ts";
import { lineAt, problemsOf } from "../support/problems.ts";
import { Project, succeeded } from "../support/project.ts";
import { Random } from "../support/random.ts";
import { randomFlowgroup, TOKENS } from "../support/random_tables.ts";

const HEAD = "pipeline: p\nflowgroup: f\ntables:";

function parse(tables, options = {}) {
  const tokens = { bronze: "dev.bronze", silver: "dev.silver", n: 5 };
  return parseYaml(HEAD + tables, { tokens, ...options })[0];
}

function testsOf(tables, options) {
  return Object.fromEntries(parse(tables, options).actions.map((test) => [test.name, test]));
}

Deno.test("a declared table and its builders give the same model", () => {
  const withoutNames = ({ actions }) => actions.map(({ name: _, target: __, ...test }) => test);
  for (let seed = 0; seed < 40; seed++) {
    const { declared, plain } = randomFlowgroup(new Random(seed));
    const [first, second] = [declared, plain]
      .map((definition) => parseFlowgroups([definition], { tokens: TOKENS })[0]);
    deepEqual(withoutNames(first), withoutNames(second), `seed ${seed}`);
  }
});

Deno.test("each rule finds its own violations, and the report points at it", async () => {
  using project = new Project({
    "pipelines/a.yaml": `${HEAD}
  - name: orders
    key: id
    columns:
      zip: { required: true, references: places.zip }
      status:
        values: [open, paid]
        pattern: ^p
      amount: { min: 0, max: 100 }
    checks:
      paid_is_not_free: status <> 'paid' OR amount > 0
    tests:
      - { test_type: row_count, reference: places }
  - name: main.geo.places
    columns:
      zip: { unique: true }
    tests: [not_empty]
`,
    "data/orders.csv": "id,zip,status,amount\n1,A,paid,0\n1,,open,101\n,X,lost,5\n2,Y,paid,-1\n",
    "data/places.csv": "zip,town\nA,a\nA,b\n,c\n,d\nB,e\n",
  });
  const { tests } = JSON.parse((await project.task("run", "--format", "json")).out);
  deepEqual(
    tests.map(({ name, violations, place }) => `${name} ${violations} ${place.split(":")[1]}`),
    [
      "orders_columns 0 6",
      "orders_key_unique 1 5",
      "orders_key_required 1 5",
      "orders_zip_required 1 7",
      "orders_zip_references 2 7",
      "orders_status_values 1 9",
      "orders_status_pattern 2 10",
      "orders_amount_range 2 11",
      "orders_paid_is_not_free 2 13",
      "orders_row_count_places 1 15",
      "places_columns 0 17",
      "places_zip_unique 1 18",
      "places_not_empty 0 19",
    ],
  );
  succeeded(await project.generate());
});

Deno.test("names are the same in every environment and order, and never clash", () => {
  const tables = [
    '{ name: "${bronze}.orders", tests: [not_empty] }',
    '{ name: "${silver}.orders", tests: [not_empty, { test_type: not_empty, name: mine }] }',
    "{ name: order, columns: { items_id: { required: true } } }",
    "{ name: order_items, columns: { id: { required: true } } }",
    '{ name: t, tests: [not_empty, { test_type: not_empty, filter: "n > ${n}" }] }',
  ].map((table) => `\n  - ${table}`);
  const names = Object.keys(testsOf(tables.join("")));
  deepEqual(names.map((name) => name.replace(/_[\da-f]{8}$/, "_#")), [
    "orders_bronze_not_empty",
    "orders_silver_not_empty",
    "mine",
    "order_columns",
    "order_items_id_required_#",
    "order_items_columns",
    "order_items_id_required_#",
    "t_not_empty_#",
    "t_not_empty_#",
  ]);
  const tokens = { bronze: "a.b", silver: "c.d", n: 6 };
  deepEqual(Object.keys(testsOf(tables.reverse().join(""), { tokens })).sort(), names.sort());
});

Deno.test("two flowgroups of a pipeline may each declare an orders, in either layout", () => {
  for (const layout of ["per_test", "per_table"]) {
    const definitions = ["bronze", "silver"].map((layer) => {
      const tables = [table(`${layer}.orders`, { id: column.int().key() })];
      return flowgroup({ pipeline: "p", flowgroup: layer, layout, tables });
    });
    const datasets = generate(definitions).flatMap(({ text }) => text.match(/name="\w+"/g));
    equal(new Set(datasets).size, datasets.length);
  }
});

Deno.test("the nearest on_violation wins, and tags add up", () => {
  const tests = testsOf(`
  - name: t
    key: [a, b]
    on_violation: warn
    tags: x
    columns:
      a: { type: int, required: true, on_violation: drop, tags: [y] }
      b: { type: int, required: true, unique: false }
    checks: { c: a > b }
    tests: [{ test_type: not_empty, on_violation: fail, tags: z }]`);
  deepEqual(
    Object.values(tests).map((test) => {
      const { on_violation } = test.expectations?.[0] ?? test;
      return `${test.name} ${on_violation} ${test.tags}`;
    }),
    [
      "t_columns warn x",
      "t_key_unique warn x,y",
      "t_key_required warn x,y",
      "t_a_type drop x,y",
      "t_a_required drop x,y",
      "t_b_required warn x",
      "t_c warn x",
      "t_not_empty fail x,z",
    ],
  );
  deepEqual([tests.t_columns.columns, tests.t_a_type.columns], [{ a: null, b: "int" }, {
    a: "int",
  }]);
});

Deno.test("tokens and variables resolve in names, keys and rules", () => {
  const { actions, tables, layout } = parse(`
  - name: \${silver}.%{entity}s
    key: "%{entity}_id"
    columns:
      "%{entity}_id": bigint
      state: { values: "%{states}", max: "\${n}", required: "%{strict}" }
variables: { entity: order, states: [a, "\${n}"], strict: false }`);
  const columns = { order_id: "bigint", state: null };
  deepEqual([tables, layout], [
    [{ name: "dev.silver.orders", key: ["order_id"], columns }],
    "per_table",
  ]);
  const [values, range] = actions.slice(3);
  deepEqual([values.name, values.values, range.max_value], [
    "orders_state_values",
    ["a", "5"],
    "5",
  ]);
});

Deno.test("references finds a declared table by the end of its name", () => {
  const parentOf = (written, options) =>
    testsOf(
      `
  - { name: "\${bronze}.orders", key: id }
  - { name: "\${silver}.orders", key: id }
  - { name: "\${silver}.places", key: id }
  - { name: t, columns: { x: { references: "${written}" } } }`,
      options,
    ).t_x_references.reference;
  equal(parentOf("Places.id"), "dev.silver.places");
  equal(parentOf("bronze.orders.id"), "dev.bronze.orders");
  equal(parentOf("other.places.`a.b`"), "other.places");
  throws(() => parentOf("orders.id"), /could be dev.bronze.orders or dev.silver.orders/);
  const warnings = [];
  equal(parentOf("plaecs.id", { onWarning: ({ message }) => warnings.push(message) }), "plaecs");
  match(warnings[0], /Did you mean "places"/);
});

Deno.test("each fault is reported once, at its line, in the words that were written", () => {
  const faults = [
    ["  - name: a.b.c.d", /^"name" must have at most three parts/],
    ["    colums: {}", /Did you mean "columns"/],
    ["    key: a"],
    ["  - name: t"],
    ["    columns:"],
    ["      a:", /"a" needs a type/],
    ["      b: required", /\{ required: true \}/],
    ["      c: bigin", /"bigin" is no Spark type/],
    ["      C: int", /declared twice/],
    ["      d: { type: decimal(12,2) }", /comma/],
    ["      e: { not_null: true }", /Unknown key "not_null"/],
    ["      f: { values: [] }", /"values" has no value/],
    ["      g: { unique: maybe }", /"unique" must be true or false/],
    ["      h: { references: places }", /a table and its column/],
    ["      i: { min: 2, max: 1 }", /^"min" 2 is above "max" 1/],
    ["      j:"],
    ["        min: 0"],
    ["        max: lots", /^"max" must be a number/],
    ['      k: { min: "${nope}" }', /Unknown token/],
    ["      l: { type: date, min: 5 }", /needs a number, but "l" is declared as date/],
    ["      m: { type: long, max: 2024-01-31 }", /needs a date or timestamp/],
    ["    checks:"],
    ["      sound: (a", /^"sound" has/],
    ["    tests:"],
    ["      - not_emtpy", /Did you mean "not_empty"/],
    ["      - { test_type: not_empty, source: u }", /no other "source"/],
    ["      - { type: not_empty }", /has "test_type"/],
    ["      - { test_type: row_count }", /in "reference"/],
    ["      - { test_type: freshness, column: x }", /"max_age" is missing/],
    ["  - { name: T, key: a }", /declared twice/],
    ["  - name: idle", /Nothing is checked of "idle"/],
    ["  - key: a", /needs one "name"/],
    ["  - orders", /must be a mapping/],
  ];
  const problems = problemsOf(() => parse(faults.map(([line]) => `\n${line}`).join("")));
  faults.forEach(([line, expected], index) => {
    const said = problems.filter(({ place }) => place.line === index + 4).map(({ message }) =>
      message
    );
    equal(said.length, expected ? 1 : 0, `${line}: ${said}`);
    if (expected) match(said[0], expected);
  });
});

Deno.test("in TypeScript, a fault points at its column's or test's own line", () => {
  const wrong = table("t", {
    fine: column.int().min(0),
    amount: column.int().min(2).max(1),
  }, {
    tests: () => [notEmpty({ source: "another" })],
  });
  const problems = problemsOf(() =>
    parseFlowgroups([flowgroup({ pipeline: "p", flowgroup: "f", tables: [wrong] })])
  );
  deepEqual(problems.map(({ place }) => lineAt(place).trim().split(":")[0]).sort(), [
    "amount",
    "tests",
  ]);
  throws(() => column.int().values([1]).values([2]), /once/);
  throws(() => column.int().references(wrong), /Name the parent's column/);
  throws(() => table("t", { a: column.int().key() }, { key: ["b"] }), /not both/);
  throws(
    () => generate([flowgroup({ pipeline: "p", flowgroup: "f", tables: [table("t")] })]),
    /Nothing is checked/,
  );
});
