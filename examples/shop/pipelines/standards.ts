// Declared tables in TypeScript, where the columns give the row type too.
import { column, flowgroup, notEmpty, type Table, table } from "@plumbline/plumbline";

/** What every dimension must meet. */
const standard = {
  tags: ["dimensions"],
  tests: (source: Table<unknown>) => [notEmpty({ source })],
};

const customers = table("${silver}.customers", {
  customer_id: column.bigint().key(),
  email: column.string().required().unique(),
  country: column.string().values(["DE", "FR", "GB"]),
}, standard);

const products = table("${silver}.products", {
  sku: column.string().key().pattern(/^[A-Z]{3}-\d{3}$/),
  price: column.decimal(8, 2).required().min(0),
}, standard);

export default flowgroup({
  pipeline: "shop_quality",
  flowgroup: "standards",
  tables: [customers, products],
});
