import { join } from "node:path";
import { completeness, range, rowCount, schemaMatch, uniqueness } from "../../mod.ts";
import { exportParquet } from "../../runner/duckdb/engine.ts";
import { openSampleTables } from "../../runner/samples/sample_tables.ts";
import { sparkType } from "../../runner/duckdb/types.ts";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { dataFolder } from "./sample_data.ts";

/** The column types of the only table in a folder. */
async function typesIn(dataDir: string) {
  using samples = await openSampleTables(dataDir);
  const { fields } = await samples.load(samples.files[0]);
  return Object.fromEntries(fields.map(({ name, type }) => [name, sparkType(type)]));
}

Deno.test("a table is the file that spells most of its name, in any letter case", async () => {
  using data = await dataFolder({
    "Orders.CSV": "layer\nany\n",
    "silver.orders.tsv": "layer\nsilver\n",
    "dev-lake.gold.orders.jsonl": '{"layer": "gold"}\n',
  });
  deepEqual(await data.rows("SELECT * FROM main.bronze.orders"), [["any"]]);
  deepEqual(await data.rows("SELECT * FROM main.SILVER.orders"), [["silver"]]);
  deepEqual(await data.rows("SELECT * FROM `dev-lake`.gold.orders"), [["gold"]]);
});

Deno.test("a missing or ambiguous table is an error that names the files", async () => {
  using data = await dataFolder({
    "a.csv": "x\n1\n",
    "A.jsonl": '{"x": 1}',
    "orders.csv": "x\n1\n",
  });
  await data.refuses("SELECT * FROM a", /ambiguous: it matches A\.jsonl and a\.csv/);
  await data.refuses(
    "SELECT * FROM c.s.order",
    /Add order\.csv or s\.order\.csv or c\.s\.order\.csv .* Did you mean "orders"/,
  );
});

Deno.test("one file never stands for both tables of a comparison", async () => {
  using data = await dataFolder({ "orders.csv": "x\n1\n" });
  const [source, reference] = ["c.bronze.orders", "c.silver.orders"];
  const message = /orders\.csv is ambiguous: it matches both c\.bronze\.orders and c\.silver/;
  await data.refuses(rowCount({ source: [source, reference] }), message);
  await data.refuses(schemaMatch({ source, reference }), message);
});

Deno.test("a CSV column gets a type only if no value changes", async () => {
  const columns = {
    zeros: ["string", "007", "7"],
    code: ["string", "12E3", "1E5"],
    phone: ["string", "+4930", "+4940"],
    either_order: ["string", "01/02/2024", "03/04/2024"],
    no_day: ["string", "2024-02-30", "2024-02-01"],
    too_long: ["string", "1".repeat(39), "1"],
    empty: ["string", "", '""'],
    count: ["bigint", "9007199254740993", "-1"],
    long_key: ["decimal(38,0)", "12345678901234567890123", "1"],
    amount: ["decimal(18,2)", "1000000000000000.01", "2.5"],
    measured: ["double", "1.5e-7", "NaN"],
    flag: ["boolean", "TRUE", "false"],
    day: ["date", "2024-02-29", ""],
    moment: ["timestamp", "2024-03-01T01:00:00+02:00", "2024-03-01 10:30"],
  };
  const cells = (row: number) => Object.values(columns).map((column) => column[row]);
  using data = await dataFolder({ "t.csv": [Object.keys(columns), cells(1), cells(2)].join("\n") });
  deepEqual(Object.values(await typesIn(data.path)), cells(0));
  deepEqual(await data.rows("SELECT zeros, count, amount, empty, string(moment) FROM t"), [
    ["007", "9007199254740993", "1000000000000000.01", null, "2024-02-29 23:00:00"],
    ["7", "-1", "2.50", null, "2024-03-01 10:30:00"],
  ]);
});

Deno.test("a late value decides a column's type too", async () => {
  const keys = Array.from({ length: 50_000 }, (_, i) => i);
  using data = await dataFolder({ "t.csv": ["id", ...keys, "007"].join("\n") });
  equal((await data.measure(uniqueness({ source: "t", columns: ["id"] }))).broken, 0);
});

Deno.test("JSON Lines keeps every digit, and quoted numbers stay text", async () => {
  using data = await dataFolder({
    "t.jsonl": String.raw`{"id": "1", "amount": 1000000000000000.01, "note": "a \"1\" -2"}
      {"id": "2", "home": {"since": "2024-02-29", "floors": [1, -2]}, "size": 1e3, "note": 3}`,
  });
  deepEqual(await typesIn(data.path), {
    id: "string",
    amount: "decimal(18,2)",
    note: "string",
    home: "struct<since:date,floors:array<bigint>>",
    size: "double",
  });
  deepEqual(await data.rows("SELECT amount, note, home.floors[1] FROM t"), [
    ["1000000000000000.01", 'a "1" -2', null],
    [null, "3", "-2"],
  ]);
});

Deno.test("the header shows which separator a file uses", async () => {
  for (const separator of [",", ";", "\t", "|", ", "]) {
    using data = await dataFolder({
      "t.csv": ["a/b/c", "007/1.5/", "x/2.5/y"].join("\n").replaceAll("/", separator),
    });
    deepEqual(await data.rows("SELECT a, b + 1, c FROM t ORDER BY a"), [["007", "2.5", null], [
      "x",
      "3.5",
      "y",
    ]]);
  }
});

Deno.test("a broken file is an error that says why, and stops only its own tests", async () => {
  const faults: Record<string, [string, RegExp]> = {
    "short.csv": ["a,b\n1,2\n3\n", /Line: 3.*Columns: 2 Found: 1/],
    "long.csv": ["a,b\n1,2\n3,4,5\n", /Line: 3.*Columns: 2 Found: 3/],
    "unclosed.csv": ['a,b\n1,"2\n3,4\n', /unterminated quote/],
    "twice.csv": ["a,A\n1,2\n", /two columns named "a"/],
    "nothing.csv": ["", /it is empty/],
    "cut.jsonl": ['{"a": 1}\n{"a": ', /Malformed JSON/],
    "array.json": ['[{"a": 1}]', /one JSON object a line/],
    "text.parquet": ["a,b\n1,2\n3,4\n5,6\n", /Parquet|magic/],
  };
  const files = Object.entries(faults).map(([name, [content]]) => [name, content]);
  using data = await dataFolder({ ...Object.fromEntries(files), "sound.csv": "a\n1\n" });
  const outcomes = await data.run(
    ...[...Object.keys(faults), "sound.csv"].map((name) =>
      completeness({ source: name.split(".")[0], requiredColumns: ["a"] })
    ),
  );
  for (const [i, [name, [, reason]]] of Object.entries(faults).entries()) {
    const { error } = outcomes[i] as { error: string };
    ok(error.startsWith(`Cannot read ${name}: `), error);
    match(error, reason);
  }
  deepEqual(outcomes.at(-1), {
    rows: 0,
    broken: 0,
    failed: { required_fields_complete: 0 },
  });
});

Deno.test("a file is parsed once, however many tests read it", async () => {
  using data = await dataFolder({ "t.csv": "a\n1\n" });
  using samples = await openSampleTables(data.path);
  await samples.load(samples.files[0]);
  Deno.removeSync(join(data.path, "t.csv"));
  const { sql } = await samples.load(samples.files[0]);
  deepEqual((await samples.database.query(`FROM ${sql}`)).rows, [["1"]]);
});

Deno.test("a folder of Parquet is one table, with its partition columns", async () => {
  using data = await dataFolder({
    "t/_SUCCESS": "",
    "t/shop=007/.part-0.parquet.crc": "",
    "t/shop=007/part-0.parquet": { parquet: "SELECT 1 AS id" },
    "t/shop=7/part-0.parquet": { parquet: "SELECT 2 AS id" },
    "mixed/a.parquet": { parquet: "SELECT 1 AS id" },
    "mixed/b.parquet": { parquet: "SELECT 1.4 AS id" },
    "delta/_delta_log/0.json": "",
    "delta/a.parquet": { parquet: "SELECT 1 AS id" },
  });
  deepEqual(await data.rows("SELECT * FROM t ORDER BY id"), [["1", "007"], ["2", "7"]]);
  await data.refuses("SELECT * FROM mixed", /differ in their columns or types/);
  await data.refuses("SELECT * FROM delta", /Delta table keeps deleted rows/);
});

Deno.test("a folder above the data is no partition", async () => {
  using data = await dataFolder({ "env=dev/t/shop=a/0.parquet": { parquet: "SELECT 1 AS id" } });
  deepEqual(await typesIn(join(data.path, "env=dev")), { id: "int", shop: "string" });
});

Deno.test("NaN in Parquet is out of range", async () => {
  using data = await dataFolder({
    "t.parquet": { parquet: "SELECT unnest(['1', 'NaN']::DOUBLE[]) x" },
  });
  equal((await data.measure(range({ source: "t", column: "x", maxValue: 5 }))).broken, 1);
});

Deno.test("Spark gets Parquet as it is, and other files converted", async () => {
  using data = await dataFolder({
    "plain.parquet": { parquet: "SELECT 1 AS id" },
    "exotic.parquet": { parquet: "SELECT TIMESTAMP_NS '2024-03-01' AS moment, uuid() AS id" },
    "text.csv": "id,amount\n007,1.50\n",
  });
  const converted = async (name: string) => {
    using scratch = await dataFolder({});
    const exported = await exportParquet(data.path, [name, "absent"], scratch.path);
    match((exported.absent as { error: string }).error, /no sample data/);
    return await typesIn(scratch.path);
  };
  deepEqual(await converted("c.s.`text`"), { id: "string", amount: "decimal(18,2)" });
  deepEqual(await converted("exotic"), { moment: "timestamp_ntz", id: "string" });
  deepEqual(await exportParquet(data.path, ["plain"], data.path), {
    plain: { path: join(data.path, "plain.parquet") },
  });
});
