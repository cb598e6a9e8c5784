import { writeYaml } from "../../dsl/source/yaml.ts";
import * as plumbline from "../../mod.ts";
import { deepEqual, equal, match, ok, throws } from "../support/assert.ts";
import { modelFile, printModel } from "../support/print_model.ts";
import { deno, REPOSITORY, succeeded } from "../support/project.ts";
import { Random, randomOptions } from "../support/random.ts";

const { acceptedValues, customExpectations, customSql, flowgroup, freshness, generate, notEmpty } =
  plumbline;
const { parseFlowgroups, parseYaml, range, reconciles, table, uniqueness } = plumbline;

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
  for (let seed = 0; seed < 100; seed++) {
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
    /builders_test.ts:\d+:\d+: error: A range needs/,
  );
  throws(() => modelOf([range({ source: "t", column: "x", minValue: NaN })]), /must be a number/);
  throws(() => modelOf([uniqueness({ source: "t", colums: ["x"] })]), /Did you mean "columns"/);
  throws(() => modelOf([uniqueness({ source: undefined, columns: ["x"] })]), /"source" is missing/);
  throws(() => acceptedValues({ source: "t", column: "x", values: [] }), /one or more/);
  throws(() => acceptedValues({ source: "t", column: "x", values: [1, "a"] }), /one type/);
  throws(() => acceptedValues({ source: "t", column: "x", values: [null] }), /not text/);
  throws(() => freshness({ source: "t", column: "x", maxAge: "soon" }), /"maxAge"/);
  throws(
    () => reconciles({ source: "a", reference: "b", aggregate: "sum(x)", tolerance: -1 }),
    /"tolerance"/,
  );
  throws(() => notEmpty({ source: "t", filter: "a) OR (b" }), /unbalanced/);
});

Deno.test("helpers quote names after their tokens resolve, and see no token in a value", () => {
  const [empty, accepted] = modelOf([
    notEmpty({ source: "${silver}.orders_${lake}", filter: "n > ${n}" }),
    acceptedValues({ source: "t", column: "x", values: ["${lake}", "{lake}", "%{v}"] }),
  ], { lake: "dev-lake", silver: "${lake}.silver", n: 1 });
  match(empty.sql, /FROM `dev-lake`.silver.`orders_dev-lake` WHERE \(n > 1\)/);
  ok(!accepted.expectations[0].expression.includes("dev-lake"));
});

Deno.test("wrong calls do not compile", async () => {
  succeeded(await deno(["check", "tests/dsl/wrong_calls.ts"], { cwd: REPOSITORY }));
});

Deno.test("model.gen.ts follows the schema", () => {
  equal(Deno.readTextFileSync(modelFile), printModel(), "Run: deno task model");
});
