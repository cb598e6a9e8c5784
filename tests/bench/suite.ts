// Forty everyday tests on the tables of `suiteData`, as each tool would have them written.
import { writeYaml } from "../../dsl/source/yaml.ts";
import { SETTINGS } from "./projects.ts";

const TABLES = {
  orders: {
    required: "order_id order_ref customer_id sku status quantity amount ordered_at postcode",
    unique: "order_id order_ref",
    references: { customer_id: "customers", sku: "products" },
    range: { quantity: [1, 100], amount: [0, 10_000], discount: [0, 50] },
    values: {
      status: ["open", "paid", "shipped", "returned"],
      channel: ["web", "app", "store"],
      currency: ["EUR", "USD", "GBP"],
    },
    pattern: { order_ref: "^ORD-[0-9A-F]+$" },
    rule: {
      discount: "discount <= amount",
      shipped_on: "shipped_on IS NULL OR shipped_on >= CAST(ordered_at AS DATE)",
    },
  },
  customers: {
    required: "customer_id email name country",
    unique: "customer_id email",
    range: { birth_year: [1900, 2020] },
    values: { segment: ["consumer", "business"] },
    pattern: { email: "^[^@ ]+@[^@ ]+[.][a-z]+$", country: "^[A-Z][A-Z]$" },
  },
  products: {
    required: "sku title category price",
    unique: "sku",
    range: { price: [0, 1000], weight: [0, 25] },
    rule: { cost: "cost <= price" },
  },
};

export const SUITE = Object.entries(TABLES).flatMap(([table, kinds]) =>
  Object.entries(kinds).flatMap(([kind, columns]) =>
    (columns.split?.(" ").map((column) => [column]) ?? Object.entries(columns)).map((
      [column, detail],
    ) => ({ name: `${table}_${column}_${kind}`, table, kind, column, detail }))
  )
);

const inSpark = (table) => `spark_catalog.default.${table}`;

const condition = (expression) => ({
  test_type: "custom_expectations",
  expectations: [{ name: "holds", expression, on_violation: "fail" }],
});

const ACTIONS = {
  required: (column) => ({ test_type: "completeness", required_columns: [column] }),
  unique: (column) => ({ test_type: "uniqueness", columns: [column] }),
  references: (column, parent) => ({
    test_type: "referential_integrity",
    reference: inSpark(parent),
    source_columns: [column],
    reference_columns: [column],
  }),
  range: (column, [min_value, max_value]) => ({ test_type: "range", column, min_value, max_value }),
  values: (column, values) => ({ test_type: "accepted_values", column, values }),
  pattern: (column, pattern) => ({ test_type: "matches", column, pattern }),
  rule: (_, expression) => condition(expression),
};

const LHP_ACTIONS = {
  ...ACTIONS,
  values: (column, values) =>
    condition(`${column} IS NULL OR ${column} IN ('${values.join("', '")}')`),
  pattern: (column, pattern) => condition(`${column} IS NULL OR ${column} RLIKE '${pattern}'`),
};

function flowgroupProject(forms, fields) {
  const actions = SUITE.map(({ name, table, kind, column, detail }) => (
    { name, type: "test", source: inSpark(table), ...forms[kind](column, detail) }
  ));
  const flowgroup = { pipeline: "p", flowgroup: "f", ...fields, actions };
  return { ...SETTINGS, "pipelines/f.yaml": writeYaml([flowgroup]) };
}

export const suiteProject = (layout) => flowgroupProject(ACTIONS, layout && { layout });
export const lhpSuite = () => flowgroupProject(LHP_ACTIONS);

/** Each table's tests, with `form` of each grouped by column. */
function byColumn(table, form) {
  const tests = SUITE.filter((test) => test.table === table);
  return [...Map.groupBy(tests, ({ column }) => column)].map((
    [name, own],
  ) => [name, own.map(form)]);
}

const SODA_CHECKS = {
  required: () => ["missing"],
  unique: () => ["duplicate"],
  references: (column, parent) => [
    "invalid",
    { valid_reference_data: { dataset: `shop/main/${parent}`, column } },
  ],
  range: (_, [valid_min, valid_max]) => ["invalid", { valid_min, valid_max }],
  values: (_, valid_values) => ["invalid", { valid_values }],
  pattern: (_, regex) => ["invalid", { valid_format: { name: "pattern", regex } }],
  rule: (_, expression) => ["failed_rows", { expression: `NOT (${expression})` }],
};

/** A contract for each table. `soda_suite.py` verifies them. */
export function sodaSuite() {
  const check = ({ name, kind, column, detail }) => {
    const [type, settings] = SODA_CHECKS[kind](column, detail);
    return { [type]: { name, qualifier: name, ...settings } };
  };
  const contracts = Object.keys(TABLES).map((table) => [`contracts/${table}.yaml`, {
    dataset: `shop/main/${table}`,
    columns: byColumn(table, check).map(([name, checks]) => ({ name, checks })),
  }]);
  const source = { type: "duckdb", name: "shop", connection: { database: "shop.duckdb" } };
  return { "source.yaml": source, ...Object.fromEntries(contracts) };
}

const holds = (expression) => ["holds", { arguments: { expression } }];

const DBT_TESTS = {
  required: () => ["not_null"],
  unique: () => ["unique"],
  references: (field, parent) => [
    "relationships",
    { arguments: { to: `source('shop', '${parent}')`, field } },
  ],
  range: (column, [min, max]) => holds(`${column} BETWEEN ${min} AND ${max}`),
  // By default dbt counts the wrong values, not their rows.
  values: (_, values) => [
    "accepted_values",
    { arguments: { values }, config: { fail_calc: "coalesce(sum(n_records), 0)::bigint" } },
  ],
  pattern: (column, pattern) => holds(`regexp_matches(${column}, '${pattern}')`),
  rule: (_, expression) => holds(expression),
};

export function dbtSuite(data) {
  const test = ({ name, kind, column, detail }) => {
    const [type, settings] = DBT_TESTS[kind](column, detail);
    return { [type]: { name, ...settings } };
  };
  const tables = Object.keys(TABLES).map((name) => ({
    name,
    config: { meta: { external_location: `read_parquet('${data}/${name}/*.parquet')` } },
    columns: byColumn(name, test).map(([name, data_tests]) => ({ name, data_tests })),
  }));
  return {
    "dbt_project.yml": { name: "shop", profile: "shop" },
    "profiles.yml": {
      shop: {
        target: "dev",
        outputs: { dev: { type: "duckdb", threads: navigator.hardwareConcurrency } },
      },
    },
    "models/sources.yml": { version: 2, sources: [{ name: "shop", tables }] },
    "macros/holds.sql": `{% test holds(model, column_name, expression) %}
      SELECT 1 FROM {{ model }} WHERE NOT ({{ expression }})
    {% endtest %}`,
  };
}
