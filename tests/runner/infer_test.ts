import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseFlowgroups } from "../../mod.ts";
import { duckdbEngine } from "../../runner/duckdb/engine.ts";
import { inferDefinitions } from "../../runner/infer/infer.ts";
import { deepEqual, equal, ok, rejects } from "../support/assert.ts";
import { dataFolder } from "./sample_data.ts";

/** Infers from `files`, and checks that the result type-checks and passes on them. */
async function infer(files: Parameters<typeof dataFolder>[0]) {
  using data = await dataFolder(files);
  const modules = await inferDefinitions(data.path);
  const library = JSON.stringify(import.meta.resolve("../../mod.ts"));
  using project = await dataFolder(Object.fromEntries(
    modules.map((
      { path, text },
    ) => [path, text.replace('"@plumbline/plumbline"', library)]),
  ));
  const entry = join(project.path, "inferred.ts");
  const check = await new Deno.Command(Deno.execPath(), { args: ["check", "--no-lock", entry] })
    .output();
  ok(check.success, new TextDecoder().decode(check.stderr));

  const [{ actions }] = parseFlowgroups([(await import(pathToFileURL(entry).href)).default]);
  for await (const outcome of duckdbEngine(data.path)(actions)) {
    equal("error" in outcome ? outcome.error : outcome.broken, 0);
  }
  return { tables: modules[0].text, names: actions.map(({ name }) => name) };
}

Deno.test("infer suggests keys, required columns, ranges and foreign keys", async () => {
  const { tables, names } = await infer({
    "customers.csv": "id,name\n1,Ada\n2,\n",
    "products.csv": "sku,price\nA,2.50\nB,-1\n",
    "orders.csv": "order_id,customer_id,sku,day\n1,2,A,2024-03-01\n2,2,Z,2024-03-02\n",
    "lines.csv": "order_id,line_no\n1,1\n1,2\n2,1\n",
  });
  ok(
    tables.includes('customersTable = table<{\n  id: number;\n  name: string | null;\n}>("'),
  );
  deepEqual(names, [
    "customers_key",
    "customers_required",
    "lines_key",
    "lines_required",
    "lines_order_id_in_orders",
    "orders_key",
    "orders_required",
    "orders_day_range",
    "orders_customer_id_in_customers",
    "products_key",
    "products_required",
    "products_price_range",
  ]);
});

Deno.test("infer copes with any file and column names", async () => {
  const { names } = await infer({
    "2024 Sales-Ü.csv": 'Ticket No.,a`b,"say ""hi""",${x},{y},__proto__,\n1,2,3,4,5,6,7\n',
    "class.jsonl": '{"home": {"zip.code": "1", "rooms": [{"m2": 1}]}, " pad ": 2}',
    "注文.csv": "番号,数\n1,2\n",
    "顧客.csv": "番号,数\n1,2\n",
    "a.b.c.d.csv": "id\n1\n",
    "{env}.csv": "id\n1\n",
    "empty.csv": "id\n",
    "odd.parquet": { parquet: "SELECT MAP {1: 2} m, 'x'::BLOB b, 'NaN'::DOUBLE d, 1::UBIGINT u" },
  });
  equal(names.filter((name) => /required/.test(name)).length, 5);
});

Deno.test("infer refuses a folder with a broken file or without data", async () => {
  await rejects(infer({ "t.csv": "a,b\n1,2\n3\n" }), /Cannot read t\.csv/);
  await rejects(infer({}), /no sample data/);
});
