// The tests and data that a new project starts with.
import { PACKAGE } from "./origin.ts";

export const SAMPLE: Record<string, string> = {
  "substitutions/dev.yaml": "dev:\n  catalog: dev\n",
  "substitutions/prod.yaml": "prod:\n  catalog: prod\n",

  "pipelines/orders.yaml": `# yaml-language-server: $schema=../plumbline.schema.json
pipeline: data_quality
flowgroup: orders
actions:
  - name: order_id_is_unique
    type: test
    test_type: uniqueness
    source: \${catalog}.silver.orders
    columns: [order_id]

  # data/orders.csv breaks this one on purpose.
  - name: orders_have_a_customer
    type: test
    test_type: referential_integrity
    source: \${catalog}.silver.orders
    reference: \${catalog}.silver.customers
    source_columns: [customer_id]
    reference_columns: [customer_id]
    on_violation: warn
`,

  "pipelines/customers.ts": `import {
  completeness,
  flowgroup,
  table,
  uniqueness,
} from "${PACKAGE}";

const customers = table<{ customer_id: number; email: string }>(
  "\${catalog}.silver.customers",
);

export default flowgroup({
  pipeline: "data_quality",
  flowgroup: "customers",
  actions: [
    uniqueness({ source: customers, columns: ["customer_id"] }),
    completeness({ source: customers, requiredColumns: ["email"] })
      .onViolation("warn"),
  ],
});
`,

  "data/customers.csv": "customer_id,email\n1,one@example.com\n2,two@example.com\n",
  "data/orders.csv": "order_id,customer_id,amount\n101,1,19.90\n102,2,5.00\n103,9,42.50\n",
};
