import { deepEqual, match } from "../support/assert.ts";
import { Project, succeeded } from "../support/project.ts";
import { python } from "./support/python.ts";

const view = (name, query) =>
  `@dp.materialized_view(name="${name}")\ndef ${name}():\n    return spark.sql("${query}")\n`;

/** The user's own source file. It loads after the tests, so only the graph can put it first. */
const TABLES = `from pyspark import pipelines as dp
from pyspark.sql import SparkSession
spark = SparkSession.active()
${view("customers", "VALUES (1, 'a'), (2, NULL) t(id, name)")}
${view("sales", "VALUES (1, 1, 5), (2, 9, -1), (3, 2, -2), (3, 2, 7) t(id, customer, amount)")}`;

const TESTS = `
pipeline: p
flowgroup: a
tables:
  - name: sales
    columns:
      customer: { references: customers.id, on_violation: warn }
    tests:
      - { name: sales_unique, test_type: uniqueness, columns: [id] }
      - { name: sales_amount, test_type: range, column: amount, min_value: 0, max_violations: 50%, store_failures: true }
  - name: customers
    key: id
    tests:
      - { name: customers_named, test_type: completeness, required_columns: [name], on_violation: warn }
  - name: silver.orders
    tests:
      - { name: orders_present, test_type: not_empty }
      - { name: orders_notes, test_type: accepted_values, column: note, values: [a, b], filter: id = 1 }
`;

Deno.test("Spark's own runner builds per_table output, after the tables that it reads", async () => {
  using project = new Project({ "pipelines/a.yaml": TESTS });
  succeeded(await project.generate());
  project.write({ "generated/dev/p/z.py": TABLES });
  const folder = project.path("generated/dev/p");
  const { result: { error, tables } } = await python("spark_pipelines", { folder });

  match(error, /EXPECTATION_VIOLATION .*sales_unique/);
  deepEqual(Object.assign({}, ...Object.values(tables).map(({ failed }) => failed)), {
    sales_unique: 1,
    sales_customer_references: 1,
    sales_amount: 2,
    customers_named: 1,
  });
  // A gate that passes stores its one row of counts.
  const gates = Object.entries(tables).filter(([name]) => name.endsWith("_gate"));
  deepEqual(gates.map(([, { rows }]) => rows.length), [0, 1, 1]);
  deepEqual(tables.sales_amount_failures.rows.map(({ amount }) => amount).sort(), [-1, -2]);
});
