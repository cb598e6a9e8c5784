// The benchmarks' tables. Spark writes them once, and they are kept until their queries change.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { python } from "../spark/support/python.ts";
import { CACHE } from "./measure.ts";

async function folderOf(label, queries, format = "parquet") {
  const digest = createHash("sha256").update(JSON.stringify(queries)).digest("hex").slice(0, 8);
  const folder = join(CACHE, "data", `${label}-${format}-${digest}`);
  if (!existsSync(folder)) {
    await python("write_data", { queries, format, folder }, import.meta.dirname);
  }
  return folder;
}

/** For the single queries. About one row in 10,000 breaks each test. */
export function queryData(rows) {
  const orders = `SELECT
    if(id % 10000 = 1, id - 1, id) AS order_id,
    pmod(hash(id), 100010) AS customer_id,
    cast(if(id % 10000 = 2, -1, pmod(hash(id, 1), 99999) / 100) AS decimal(10, 2)) AS amount,
    pmod(hash(id, 2), 20) AS quantity,
    element_at(array('open', 'paid', 'sent'), pmod(hash(id, 3), 3) + 1) AS status,
    date_add(DATE '2024-01-01', pmod(hash(id, 4), 700)) AS day,
    if(id % 10000 = 3, NULL, concat('user', pmod(hash(id), 100010), '@example.com')) AS email,
    hex(xxhash64(id)) AS code,
    concat('Leave at door ', pmod(hash(id, 5), 5000)) AS note
  FROM range(${rows})`;
  const customers =
    "SELECT int(id) AS customer_id, concat('Customer ', id) AS name FROM range(100000)";
  return folderOf(`queries-${rows}`, { orders, orders_copy: orders, customers });
}

/** A whole number below `limit`, which depends on the row and on `seed`. */
const below = (limit, seed) => `pmod(xxhash64(id, '${seed}'), ${limit})`;
const oneIn = (rows, seed) => `${below(rows, `fault ${seed}`)} = 0`;
const oneOf = (values, seed) =>
  `element_at(array('${values.join("', '")}'), int(${below(values.length, seed)}) + 1)`;

/** The row's number, or now and then its neighbour's. No key comes thrice, so all tools count alike. */
const repeating = (rows, seed) => `if(id % 2 = 1 AND ${oneIn(rows / 2, seed)}, id - 1, id)`;
const sku = (number) => `concat('SKU-', lpad(${number}, 6, '0'))`;

/** For the suite: a shop, with integer and text keys. About half of its tests find violations. */
export function suiteData(orders, format) {
  const [customers, products] = [orders / 10, orders / 250].map(Math.ceil);
  // deno-fmt-ignore
  return folderOf(`suite-${orders}`, {
    orders: `SELECT
      1000000 + ${repeating(10_000, "id")} AS order_id,
      concat('ORD-', upper(left(md5(string(id)), 16))) AS order_ref,
      1 + ${below(customers, "customer")} + if(${oneIn(5000, "customer")}, ${customers}, 0) AS customer_id,
      ${sku(`if(${oneIn(20_000, "sku")}, 999999, ${below(products, "sku")})`)} AS sku,
      CASE WHEN ${oneIn(8000, "status")} THEN 'unknown' WHEN NOT ${oneIn(30_000, "no status")}
        THEN ${oneOf(["open", "paid", "paid", "shipped", "shipped", "returned"], "status")} END AS status,
      ${oneOf(["web", "web", "app", "store"], "channel")} AS channel,
      ${oneOf(["EUR", "EUR", "USD", "GBP"], "currency")} AS currency,
      int(1 + ${below(12, "quantity")}) AS quantity,
      cast(if(${oneIn(4000, "amount")}, -1, 1) * (20 + ${below(98_000, "amount")} / 100) AS decimal(12, 2)) AS amount,
      cast(if(${oneIn(4, "discount")}, ${below(2000, "discount")} / 100, 0) AS decimal(12, 2)) AS discount,
      timestamp_seconds(1704067200 + id * 63072000 DIV ${orders}) AS ordered_at,
      if(${oneIn(5, "unsent")}, NULL,
        date_add(date(ordered_at), if(${oneIn(6000, "early")}, -2, int(${below(7, "days")})))) AS shipped_on,
      if(${oneIn(3000, "postcode")}, NULL, concat('PC', lpad(${below(90_000, "postcode")}, 5, '0'))) AS postcode,
      if(${oneIn(3, "note")}, concat('Leave at door ', ${below(5000, "note")}), NULL) AS note
    FROM range(${orders})`,
    customers: `SELECT
      1 + id AS customer_id,
      concat('user', hex(xxhash64(${repeating(500, "email")})), if(id % 2 = 0 AND id % 900 = 8, ' at ', '@'), 'example.com') AS email,
      if(${oneIn(700, "name")}, NULL, concat('Customer ', hex(hash(id)))) AS name,
      if(${oneIn(900, "country")}, 'Germany', ${oneOf(["DE", "FR", "GB", "US", "NL", "ES"], "country")}) AS country,
      ${oneOf(["consumer", "consumer", "business"], "segment")} AS segment,
      int(if(${oneIn(800, "born")}, 1800, 1940 + ${below(65, "born")})) AS birth_year,
      date_add(DATE '2015-01-01', int(${below(3000, "joined")})) AS joined_on
    FROM range(${customers})`,
    products: `SELECT
      ${sku("id")} AS sku,
      concat('Product ', hex(hash(id))) AS title,
      if(${oneIn(400, "category")}, NULL, ${oneOf(["home", "garden", "toys", "books"], "category")}) AS category,
      cast(1 + ${below(50_000, "price")} / 100 AS decimal(12, 2)) AS price,
      cast(price * if(${oneIn(300, "cost")}, 1.2, 0.6) AS decimal(12, 2)) AS cost,
      double(${below(30_000, "weight")} / 1000) AS weight
    FROM range(${products})`,
  }, format);
}
