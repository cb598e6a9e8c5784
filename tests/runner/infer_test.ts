import { readYaml } from "../../dsl/source/yaml.ts";
import { inferFromSamples } from "../../runner/infer/from_samples.ts";
import { duckdbSession } from "../../runner/duckdb/session.ts";
import { openSampleTables } from "../../runner/samples/sample_tables.ts";
import { deepEqual, equal, match, ok, rejects } from "../support/assert.ts";
import { deno, Project, REPOSITORY, succeeded, task } from "../support/project.ts";
import { CATALOG_FILES, onCatalogFiles, SALES_TABLES } from "./catalog.ts";
import { samplesOf } from "./samples.ts";
import { WarehouseServer } from "./warehouse_server.ts";

async function infer(files) {
  using data = await samplesOf(files);
  const tables = await inferFromSamples(data.path, () => {});
  return Object.fromEntries(tables.map(({ name, ...table }) => [name, table]));
}

function typeCheck(project, file) {
  return deno(["check", `--config=${REPOSITORY}/deno.json`, project.path(file)]).then(succeeded);
}

Deno.test("infer suggests types, keys, sets of values, bounds and references", async () => {
  const tables = await infer({
    "customers.csv": "id,name,balance,note\n1,Ada,5,\n2,,0,\n",
    "lines.csv": "order_id,line,qty,sku\n1,1,1,A\n1,2,2,B\n2,1,3,A\n2,2,4,B\n",
    "orders.csv": `order_id,customer_id,sku,status,day,due_date,discount_pct
1,2,A,open,2024-03-01,2024-04-01,5
2,2,Z,paid,2024-03-02,2024-04-01,0
3,1,Y,paid,2024-03-02,2024-04-01,0
4,1,X,paid,2024-03-02,2024-04-01,0
`,
    "products.csv": "sku,launch\nA,2999-01-01\nB,2020-01-01\n",
    "readings.parquet": {
      parquet: `SELECT i % 2 site, i // 2 % 2 probe, TIMESTAMP '2024-01-01' + to_hours(i // 4) seen,
        i - 1 "value" FROM range(8) r(i)`,
    },
  });
  deepEqual(Object.entries(tables).map(([name, { key }]) => `${name}: ${key}`), [
    "customers: id",
    "orders: order_id",
    "products: sku",
    "lines: order_id,line",
    "readings: site,probe,seen",
  ]);
  const [text, whole] = ["string", "bigint"].map((type) => ({ type, required: true }));
  deepEqual(tables.customers.columns, {
    id: { type: "bigint" },
    name: { type: "string" },
    balance: whole,
    note: {},
  });
  deepEqual(tables.orders.columns, {
    order_id: { type: "bigint" },
    customer_id: { ...whole, references: "customers.id" },
    sku: text,
    status: { ...text, values: ["open", "paid"] },
    day: { type: "date", required: true, max: "current_date()" },
    due_date: { type: "date", required: true },
    discount_pct: { ...whole, min: 0, max: 100 },
  });
  deepEqual(tables.lines.columns.qty, { ...whole, min: 0 });
  deepEqual(tables.lines.columns.sku, { ...text, references: "products.sku" });
  deepEqual(tables.products.columns.launch, { type: "date", required: true });
  deepEqual(tables.readings.columns.seen, { type: "timestamp_ntz", max: "current_timestamp()" });
  deepEqual(tables.readings.columns.value, whole);
});

Deno.test("what infer writes compiles and passes, for any names and values", async () => {
  const odd = ["${x}", "it's {y}", "007", "null "].flatMap((value) => [value, value]);
  using data = await samplesOf({
    "2024 Sales-Ü.csv": 'Ticket No.,a`b,"say ""hi""",${x},{y},__proto__\n1,2,3,4,5,6\n',
    "class.jsonl": '{"home": {"zip.code": "1", "rooms": [{"m2": 1}]}, " pad ": 2, "none": []}',
    "注文.csv": "番号,数\n1,2\n",
    "顧客.csv": "番号,数\n1,2\n",
    "labels.jsonl": odd.map((label) => JSON.stringify({ label, at: { zip: "1" } })).join("\n"),
    "staff.csv": "id,boss_staff_id\n1,\n2,1\n",
    "a.b.c.d.csv": "id\n1\n",
    "{env}.csv": "id\n1\n",
    "empty.csv": "id\n",
    "odd.parquet": { parquet: "SELECT MAP {1: 2} m, 'x'::BLOB b, 'NaN'::DOUBLE d, 1::UBIGINT u" },
  });
  const names = [];
  for (const format of ["typescript", "yaml"]) {
    using project = new Project({ "lhp.yaml": "name: p\n" });
    const { err } = succeeded(await project.task("infer", "--data", data.path, "--format", format));
    for (const name of ["${x}", "{y}", "a.b.c.d.csv", "{env}"]) ok(err.includes(name), err);
    const { out } = succeeded(await project.task("run", "--data", data.path, "--format", "json"));
    names.push(JSON.parse(out).tests.map(({ name }) => name));
    if (format === "yaml") continue;
    project.write({
      "own.ts": `import { completeness } from "@plumbline/plumbline";
        import "./pipelines/inferred.ts";
        import { labelsTable } from "./pipelines/_tables.ts";
        completeness({ source: labelsTable, requiredColumns: ["at.zip"] });
        // @ts-expect-error There is no such column.
        completeness({ source: labelsTable, requiredColumns: ["lable"] });`,
    });
    await typeCheck(project, "own.ts");
  }
  deepEqual(names[0], names[1]);
  ok(["labels_label_values", "staff_boss_staff_id_references"].every((n) => names[0].includes(n)));
});

Deno.test("infer refuses a folder with a broken file or without data", async () => {
  await rejects(infer({ "t.csv": "a,b\n1,2\n3,4,5\n" }), /Cannot read t\.csv/);
  await rejects(infer({}), /no sample data/);
});

Deno.test("infer declares a schema's tables from the catalog", async () => {
  using project = new Project({ ...CATALOG_FILES, "lhp.yaml": "name: p\n" });
  using samples = await openSampleTables(project.path("data"));
  const session = duckdbSession(samples);
  await using server = await WarehouseServer.start((sql) => session.query(onCatalogFiles(sql)));
  server.rowsPerChunk = 5;
  const inferFrom = (...args) =>
    task(["infer", "--project", project.root, ...args], { env: server.env });

  const { err } = succeeded(await inferFrom("Dev-Lake.Sales", "--format", "yaml"));
  match(err, /"\$\{x\}"[^]*orders_owner/);
  const [{ value }] = readYaml(project.read("pipelines/inferred_sales.yaml"), "");
  deepEqual(value.tables, SALES_TABLES);
  ok((await project.list()).some(({ name }) => name === "lines_sku_references"));

  const [absent, notUnity] = [await inferFrom("dev-lake.none"), await inferFrom("hive.sales")];
  match(absent.err, /has no table that you may see/);
  match(notUnity.err, /must be a catalog of Unity Catalog/);
  equal(absent.code + notUnity.code, 2);
});
