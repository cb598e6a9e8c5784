// A random flowgroup of declared tables, and the same rules as plain builders.
import * as plumbline from "../../mod.ts";
import { sqlString } from "../../dsl/sql/text.ts";

const { column, flowgroup, table, withTokens } = plumbline;

export const TOKENS = { lake: "dev-lake", region: "north", limit: 7 };

const NAMES = [
  "id",
  "no",
  "Unit Price",
  "größe",
  "`a.b`",
  "class",
  "toJSON",
  "net-cost",
];

function kindsOfColumn(random) {
  const text = () => random.pick([random.text(), withTokens("${region}")]);
  return [
    { start: column.bigint(), values: [1, 2n ** 60n], min: -5, max: 9007199254740993n },
    {
      start: column.decimal(12, 2),
      values: [0.07, { number: "0.50" }],
      min: "1.10",
      max: "${limit}",
    },
    { start: column.string(), values: random.several(text), pattern: text(), min: "0" },
    { start: column.timestampNtz(), min: new Date(0), max: "current_date()" },
    { start: column.boolean(), values: [true] },
    { start: column.of("string"), min: 0, values: [1, "X"] },
    { start: column.of("struct<zip: string, all: array<int>>") },
    { start: column.any(), pattern: /^\p{L}{2}\d{3}$/iu },
  ];
}

/** Tests of the types that a column's rules do not give, as functions of their source. */
function otherTests(random) {
  const groupBy = random.maybe(["region"]);
  const reference = "${lake}.gold.ledger";
  const cases = random.maybe([{
    name: "a case",
    now: random.maybe("2026-03-01T12:00:00Z"),
    given: {
      orders: [{ id: 1, at: new Date(0), note: random.text(), home: { zip: null } }],
      b: [],
    },
    violations: 1,
  }]);
  return Object.entries({
    notEmpty: { cases, storeFailures: random.maybe(false) },
    freshness: { column: "at", maxAge: "2 hours", groupBy },
    reconciles: { reference, aggregate: "sum(x)", tolerance: random.pick([0.01, "0.5%"]), groupBy },
    sameRows: { reference, columns: random.maybe(["id"]), referenceFilter: random.maybe("live") },
    noOverlap: { startColumn: "since", endColumn: "until", groupBy },
    hasColumns: { columns: random.pick([["a", "b"], { Mixed_case: "int", b: null }]) },
    customSql: {
      sql: "SELECT 1 AS x",
      expectations: [{ name: "e", expression: "x" }],
      allowNulls: true,
    },
  }).map(([builder, options]) => (source) => plumbline[builder]({ source, ...options }))
    .concat(
      (source) => plumbline.rowCount({ source: [source, reference] }),
      // These two want one name.
      (source) => plumbline.uniqueness({ source, columns: ["a"] }).onViolation("warn"),
      (source) => plumbline.uniqueness({ filter: "live", source, columns: ["a"] }),
    )
    .filter(() => random.maybe(true));
}

function randomTable(random, source) {
  const action = () => random.maybe(random.pick(["fail", "warn", "drop"]));
  const settings = {
    onViolation: action(),
    tags: random.maybe(["silver"]),
    storeFailures: random.maybe(true),
  };
  const names = NAMES.filter((_, index) => index === 0 || random.maybe(true));
  const key = random.maybe(["id"]);
  const [columns, types, keyTests, tests] = [[], [], [], []];

  for (const name of names) {
    const { start, ...choices } = random.pick(kindsOfColumn(random));
    const rules = Object.entries({
      required: true,
      unique: true,
      references: "parents.id",
      ...choices,
    })
      .filter(() => random.maybe(true));
    const [onViolation, tags] = [action(), random.maybe(["pii"])];
    let declared = rules.reduce((each, [rule, value]) => each[rule](value), start);
    if (onViolation) declared = declared.onViolation(onViolation);
    if (tags) declared = declared.tags(...tags);
    columns.push([name, key?.includes(name) ? declared.key() : declared]);

    const { required, unique, references, values, pattern, min, max } = Object.fromEntries(rules);
    const { type = null } = start.toJSON();
    const allTags = [...settings.tags ?? [], ...tags ?? []];
    const own = {
      ...settings,
      source,
      onViolation: onViolation ?? settings.onViolation,
      tags: allTags,
    };
    const call = (builder, options) => plumbline[builder]({ ...own, ...options });
    types.push([name, onViolation ? null : type]);
    if (key?.includes(name)) {
      keyTests.push(
        call("uniqueness", { columns: key }),
        call("completeness", { requiredColumns: key }),
      );
    }
    tests.push(
      type && onViolation && call("hasColumns", { columns: { [name]: type } }),
      required && call("completeness", { requiredColumns: [name] }),
      unique && call("uniqueness", { columns: [name], allowNulls: true }),
      references &&
        call("referentialIntegrity", {
          reference: "parents",
          sourceColumns: [name],
          referenceColumns: ["id"],
        }),
      values && call("acceptedValues", { column: name, values }),
      pattern && call("matches", { column: name, pattern }),
      (min ?? max) !== undefined && call("range", { column: name, minValue: min, maxValue: max }),
    );
  }

  const expression = `note <> ${sqlString(random.text())}`;
  const others = otherTests(random);
  const withSettings = (test) => {
    const { on_violation, store_failures } = {
      on_violation: settings.onViolation,
      store_failures: settings.storeFailures,
      ...test.toJSON(),
    };
    return { ...test.toJSON(), on_violation, store_failures, tags: settings.tags };
  };
  return {
    declared: table(source, Object.fromEntries(columns), {
      ...settings,
      checks: { "is Sound": expression },
      tests: (handle) => others.map((test) => test(handle)),
    }),
    actions: [
      plumbline.hasColumns({ ...settings, source, columns: Object.fromEntries(types) }),
      ...keyTests,
      ...tests.filter(Boolean),
      plumbline.customExpectations({
        ...settings,
        source,
        expectations: [{ name: "is Sound", expression }],
      }),
      ...others.map((test) => withSettings(test(source))),
    ],
  };
}

export function randomFlowgroup(random, pipeline = "p") {
  const tables = ["${lake}.bronze.orders", "${lake}.silver.orders"]
    .map((name) => randomTable(random, name));
  const names = { pipeline, flowgroup: "f", layout: random.pick(["per_test", "per_table"]) };
  const actions = tables.flatMap(({ actions }) => actions)
    .map((test, index) => ({ ...test.toJSON?.() ?? test, name: `t${index}` }));
  return {
    declared: flowgroup({ ...names, tables: tables.map(({ declared }) => declared) }),
    plain: flowgroup({ ...names, actions }),
  };
}
