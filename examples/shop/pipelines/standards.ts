import {
  acceptedValues,
  type Columns,
  completeness,
  flowgroup,
  matches,
  notEmpty,
  type Table,
  type TestBuilder,
  uniqueness,
} from "@plumbline/plumbline";
import { customers, orders, products } from "./_silver.ts";

/** What every silver table must meet. A column that the table lacks does not compile. */
function standardTests<Row>(
  source: Table<Row>,
  key: Columns<Row>,
  required: Columns<Row>,
): TestBuilder[] {
  return [
    notEmpty({ source }),
    uniqueness({ source, columns: key }).tags("keys"),
    completeness({ source, requiredColumns: [...key, ...required] }),
  ];
}

export default flowgroup({
  pipeline: "shop_quality",
  flowgroup: "standards",
  actions: [
    ...standardTests(customers, ["customer_id"], ["email"]),
    ...standardTests(products, ["sku"], ["title"]),
    ...standardTests(orders, ["order_id"], ["amount"]),
    acceptedValues({ source: customers, column: "country", values: ["DE", "FR", "GB"] }),
    matches({ source: products, column: "sku", pattern: /^[A-Z]{3}-\d{3}$/ }).onViolation("warn"),
  ],
});
