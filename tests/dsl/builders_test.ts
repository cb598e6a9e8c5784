import { camelCase } from "../../dsl/builders/spelling.ts";
import { TEST_TYPES } from "../../dsl/model/schema.ts";
import { writeYaml } from "../../dsl/source/yaml.ts";
import * as plumbline from "../../mod.ts";
import { deepEqual, equal, ok, throws } from "../support/assert.ts";
import { modelFile, printModel } from "../support/print_model.ts";
import { optionsFile, printOptions } from "../support/print_options.ts";
import { lineAt, problemsOf } from "../support/problems.ts";
import { deno, Project, REPOSITORY } from "../support/project.ts";
import { Random, randomOptions } from "../support/random.ts";

const { acceptedValues, customExpectations, customSql, flowgroup, freshness, generate, notEmpty } =
  plumbline;
const { matches, parseFlowgroups, parseYaml, range, reconciles, table, uniqueness, withTokens } =
  plumbline;

function modelOf(actions, tokens = {}) {
  return parseFlowgroups([flowgroup({ pipeline: "p", flowgroup: "f", actions })], { tokens })[0]
    .actions;
}

Deno.test("for all nine types, builder and YAML give the same model and Python", () => {
  const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const asYaml = (value) => {
    if (Array.isArray(value)) return value.map(asYaml);
    if (typeof value !== "object") return typeof value === "bigint" ? String(value) : value;
    return Object.fromEntries(
      Object.entries(value).filter(([, v]) => v !== undefined).map((
        [k, v],
      ) => [snake(k), asYaml(v)]),
    );
  };
  for (let seed = 0; seed < 20; seed++) {
    for (const [builder, options] of Object.entries(randomOptions(new Random(seed)))) {
      const names = { pipeline: "p", flowgroup: "f" };
      const text = writeYaml([{
        ...names,
        actions: [{ type: "test", test_type: snake(builder), ...asYaml(options) }],
      }]);
      const definitions = [flowgroup({ ...names, actions: [plumbline[builder](options)] })];
      const fromYaml = parseYaml(text, { file: "x" });
      deepEqual(parseFlowgroups(definitions, { file: "x" }), fromYaml, `seed ${seed}`);
      deepEqual(generate(definitions, { file: "x" }), generate(fromYaml));
    }
  }
});

Deno.test("builders are immutable, and keep no tie to their options", () => {
  const columns = ["id"];
  const first = uniqueness({ source: "t", columns }).tags("a");
  const second = first.onViolation("warn").name("n").target("x").description("d").testId(7).tags(
    "b",
  ).dependsOn(table("u"));
  columns.push("later");
  first.toJSON().columns.push("later");
  const shared = { type: "test", test_type: "uniqueness", source: "t", columns: ["id"] };
  deepEqual(first.toJSON(), { ...shared, name: "uniqueness_t_id", tags: ["a"] });
  deepEqual(second.toJSON(), {
    ...shared,
    name: "n",
    on_violation: "warn",
    target: "x",
    description: "d",
    test_id: 7,
    tags: ["a", "b"],
    depends_on: ["u"],
  });
  ok(Object.isFrozen(first));
});

Deno.test("derived names are readable, the same in every environment, and distinct", () => {
  const source = table("${catalog}.silver.orders");
  const tests = [
    uniqueness({ source, columns: ["Order Id"] }),
    uniqueness({ source, columns: ["Order Id"], filter: "live" }),
    customSql({ sql: "SELECT 1" }),
    customSql({ sql: "SELECT 2" }),
    notEmpty({ source, name: undefined }),
  ];
  const names = modelOf(tests, { catalog: "dev" }).map(({ name }) => name);
  deepEqual([names[0], names[4]], ["uniqueness_silver_orders_Order_Id", "not_empty_silver_orders"]);
  deepEqual(modelOf(tests, { catalog: "prod" }).map(({ name }) => name), names);
  equal(new Set(names).size, tests.length);
});

Deno.test("onViolation sets the expectations that have no action", () => {
  const expectations = [{ name: "a", expression: "x" }, {
    name: "b",
    expression: "y",
    onViolation: "drop",
  }];
  const [test] = modelOf([
    customExpectations({ source: "t", expectations }).onViolation("fail").onViolation("warn"),
  ]);
  deepEqual(test.expectations.map(({ on_violation }) => on_violation), ["warn", "drop"]);
  equal(modelOf([customSql({ sql: "SELECT 1" }).onViolation("warn")])[0].on_violation, "warn");
});

Deno.test("the schema repeats the compiler's rules, and names the caller's line", () => {
  throws(
    () => modelOf([range({ source: "t", column: "x" })]),
    /builders_test.ts:\d+:\d+: error: This test needs/,
  );
  throws(() => modelOf([range({ source: "t", column: "x", minValue: NaN })]), /must be a number/);
  throws(() => modelOf([uniqueness({ source: "t", colums: ["x"] })]), /Did you mean "columns"/);
  throws(() => modelOf([uniqueness({ source: undefined, columns: ["x"] })]), /"source" is missing/);
  for (
    const [test, message] of [
      [acceptedValues({ source: "t", column: "x", values: [] }), '"values" is missing'],
      [acceptedValues({ source: "t", column: "x", values: [null] }), '"values" lists NULL'],
      [matches({ source: "t", column: "x", pattern: "" }), '"pattern" is missing'],
      [freshness({ source: "t", column: "x", maxAge: "soon" }), '"max_age" must be'],
      [reconciles({ source: "a", reference: "b", aggregate: "1", tolerance: -1 }), '"tolerance"'],
      [notEmpty({ source: "t", filter: "a) OR (b" }), '"filter" has'],
    ]
  ) {
    const [{ place, message: said }] = problemsOf(() => modelOf([test]));
    ok(said.startsWith(message), said);
    ok(lineAt(place).includes(message), "It points at the builder's own line.");
  }
});

Deno.test("values, patterns and cases' rows are literal, unless they ask for tokens", () => {
  const texts = ["${lake}", "{lake}", "%{v}", "{unknown}"];
  const cases = [{ name: "c", given: { t: [{ x: texts[0], Big_Id: 2n ** 60n }] }, violations: 0 }];
  const [listed, pattern] = modelOf([
    acceptedValues({
      source: "t",
      column: "x",
      values: [...texts, withTokens("${lake}"), 2n ** 60n],
    }),
    matches({ source: "t", column: "x", pattern: /^a{lake}$/i, cases }),
  ], { lake: "dev" });
  deepEqual(listed.values, [...texts, "dev", { number: "1152921504606846976" }]);
  equal(pattern.pattern, "(?i)^a{lake}$");
  deepEqual(pattern.cases[0].given.t, [{ x: "${lake}", Big_Id: "1152921504606846976" }]);
});

Deno.test("derived names, tables and expectation names are those of version 0.1.0", () => {
  const { allLookupsFound, referentialIntegrity, rowCount, schemaMatch } = plumbline;
  const source = table("${catalog}.silver.orders");
  const filter = "live";
  const expectations = [{ name: "e", expression: "x = 1" }];
  const released = {
    accepted_values_silver_orders_Order_State: acceptedValues({
      source,
      column: "Order State",
      values: ["a"],
    }),
    accepted_values_silver_orders_n_07f017af: acceptedValues({
      source,
      column: "n",
      values: [1n],
      filter,
      allowNulls: false,
    }),
    matches_silver_orders_home_zip: matches({ source, column: "home.zip", pattern: /^\d$/i }),
    freshness_silver_orders_at_07f017af: freshness({
      source,
      column: "at",
      maxAge: "1 day",
      filter,
    }),
    not_empty_é_t: notEmpty({ source: "dev-lake.é.t" }),
    reconciles_silver_orders_ledger_sum_net_2: reconciles({
      source,
      reference: "c.gold.ledger",
      aggregate: "sum(net * 2)",
      referenceFilter: "x",
    }),
    reconciles_silver_orders_ledger_count_07f017af: reconciles({
      source,
      reference: "ledger",
      aggregate: "count(*)",
      filter,
    }),
    row_count_silver_orders_b_c_07f017af: rowCount({ source: [source, "a.b.c"], filter }),
    referential_integrity_silver_orders_b_c_x: referentialIntegrity({
      source,
      reference: "a.b.c",
      sourceColumns: ["x"],
      referenceColumns: ["y"],
    }),
    all_lookups_found_silver_orders_l_x: allLookupsFound({
      source,
      lookupTable: "l",
      lookupColumns: ["x"],
      lookupResultColumns: ["y"],
    }),
    schema_match_silver_orders_b_c: schemaMatch({ source, reference: "a.b.c", dependsOn: ["d"] }),
    custom_sql_silver_orders_bce9e8b2: customSql({ source, sql: "SELECT 1", filter }),
    custom_sql_e: customSql({ sql: "SELECT 1 AS x", expectations }),
    custom_expectations_silver_orders_e_07f017af: customExpectations({
      source,
      filter,
      expectations,
    }),
  };
  const names = Object.keys(released);
  const actions = Object.values(released);
  deepEqual(modelOf(actions, { catalog: "c" }).map(({ name }) => name), names);

  const definition = flowgroup({ pipeline: "p", flowgroup: "f", actions });
  const [{ text }] = generate([definition], { tokens: { catalog: "c" } });
  const found = (pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
  deepEqual(
    found(/name="(\w+)"/g),
    names.map((name) => `tmp_test_${name.replace("é_t", "e_t_2f97c51b")}`),
  );
  equal(
    found(/expect_all\w*\(\s*\{\s*"(\w+)"/g).join(" "),
    "accepted_values accepted_values matches freshness not_empty reconciles reconciles " +
      "row_count_match referential_integrity all_lookups_found schemas_match no_violations e e",
  );
});

Deno.test("wrong calls do not compile, and the compiler names the column", async () => {
  const lines = Deno.readTextFileSync(`${REPOSITORY}/tests/dsl/wrong_calls.ts`)
    .replace("../../mod.ts", "@plumbline/plumbline").split("\n");
  using project = new Project({ "calls.ts": lines.join("\n").replaceAll("@ts-expect-error", "") });
  const { err } = await deno([
    "check",
    `--config=${REPOSITORY}/deno.json`,
    project.path("calls.ts"),
  ]);
  // Only the first line, since the rest quotes the source.
  const said = new Map(
    [...err.matchAll(/^TS\d+ (.*)[^]*?calls\.ts:(\d+)/gm)].map((
      [, text, line],
    ) => [line - 1, text]),
  );
  const marked = [...lines.keys()].filter((index) => /^ *\/\/ @ts-expect/.test(lines[index - 1]));
  deepEqual([...said.keys()].sort((a, b) => a - b), marked, err);
  for (const index of marked) {
    const [, words = ""] = lines[index - 1].match(/"(.*)"$/) ?? [];
    ok(said.get(index).includes(words), said.get(index));
  }
});

Deno.test("the generated types follow the schema", () => {
  equal(Deno.readTextFileSync(modelFile), printModel(), "Run: deno task model");
  equal(Deno.readTextFileSync(optionsFile), printOptions(), "Run: deno task model");
});

Deno.test("every test type has a builder", () => {
  for (const type of TEST_TYPES) equal(plumbline[camelCase(type)]({}).toJSON().test_type, type);
});
