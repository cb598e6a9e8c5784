// The tests and data that a new project starts with.
import { PACKAGE } from "./origin.ts";

export const SAMPLE: Record<string, string> = {
  "substitutions/dev.yaml": "dev:\n  catalog: dev\n",
  "substitutions/prod.yaml": "prod:\n  catalog: prod\n",

  "pipelines/orders.yaml": `# yaml-language-server: $schema=../plumbline.schema.json
pipeline: data_quality
flowgroup: orders

# Declare a table once, and its tests follow.
tables:
  - name: \${catalog}.silver.orders
    key: order_id
    columns:
      order_id: bigint
      customer_id: { type: bigint, required: true }
      amount: { type: "decimal(12,2)", min: 0 }

# Or write out a test in full.
actions:
  # data/orders.csv breaks this one on purpose.
  - name: orders_have_a_customer
    type: test
    test_type: referential_integrity
    source: \${catalog}.silver.orders
    reference: \${catalog}.silver.customers
    source_columns: [customer_id]
    reference_columns: [customer_id]
    on_violation: warn
    # "deno task run --cases" shows that the test finds what it should.
    cases:
      - name: an order without a customer
        given: { orders: [{ customer_id: 9 }], customers: [{ customer_id: 1 }] }
        violations: 1
      - name: an order with one
        given: { orders: [{ customer_id: 1 }], customers: [{ customer_id: 1 }] }
        violations: 0
`,

  "pipelines/customers.ts": `import { column, flowgroup, table } from "${PACKAGE}";

// The same kind of declaration in TypeScript, where it also gives the row's type.
const customers = table("\${catalog}.silver.customers", {
  customer_id: column.bigint().key(),
  email: column.string().required(),
});

export default flowgroup({
  pipeline: "data_quality",
  flowgroup: "customers",
  tables: [customers],
});
`,

  "data/customers.csv": "customer_id,email\n1,one@example.com\n2,two@example.com\n",
  "data/orders.csv": "order_id,customer_id,amount\n101,1,19.90\n102,2,5.00\n103,9,42.50\n",
};
