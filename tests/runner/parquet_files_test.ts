import { join } from "node:path";
import { parquetForSpark } from "../../runner/samples/sample_tables.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { REPOSITORY } from "../support/project.ts";
import { PARTITIONS } from "./partitions.ts";
import { samplesIn, samplesOf } from "./samples.ts";

/** Written by Spark 4.1, with `datetimeRebaseModeInWrite` set to LEGACY. */
const BY_SPARK = join(REPOSITORY, "tests/fixtures/parquet");
const ONE_ROW = { parquet: "SELECT 1 AS id" };

Deno.test("statistics neither hide a NaN nor make one up", async () => {
  using data = await samplesOf({
    "t.parquet": { parquet: "SELECT unnest([1, 5]::DOUBLE[]) x, 2::FLOAT f, {x: 3::DOUBLE} s" },
    "nan.parquet": { parquet: "SELECT unnest(['1', 'NaN']::DOUBLE[]) x" },
  });
  for (const [measure, value] of [["max(x)", "5"], ["max(f)", "2"], ["max(s.x)", "3"]]) {
    deepEqual(await data.rows(`SELECT ${measure} = ${value} FROM t`), [["true"]]);
  }
  deepEqual(await data.rows("SELECT count(*) FROM nan WHERE x > 5"), [["1"]]);
});

Deno.test("a column that only Spark can compute with stops only the queries that do", async () => {
  using data = await samplesIn(BY_SPARK);
  deepEqual(await data.types("by_spark"), {
    id: "int",
    name: "string collate UTF8_LCASE",
    home: "struct<name:string collate UNICODE_CI,at:timestamp>",
    tags: "array<string collate UTF8_LCASE>",
    payload: "variant",
    json_null: "variant",
    absent: "variant",
    span: "interval day",
    early: "date",
    recent: "date",
  });
  deepEqual(
    await data.rows(
      "SELECT id, year(home.at), payload IS NULL, absent IS NULL, recent FROM by_spark",
    ),
    [["1", "2024", "false", "true", "2024-02-29"]],
  );
  const refusals = {
    "name = 'A'": /collate/,
    "home.name = 'A'": /collate/,
    "tags[0] = 'A'": /collate/,
    "length(payload) > 0": /variant/,
    "span > 0": /interval/,
    "json_null IS NULL": /VARIANT null/,
    "day(early) = 1": /Julian/,
  };
  for (const [condition, message] of Object.entries(refusals)) {
    await data.refuses(`SELECT id FROM by_spark WHERE ${condition}`, message);
  }
});

Deno.test("partition values have Spark's types, unless others are declared", async () => {
  using one = await samplesOf({ "t.parquet": ONE_ROW });
  const bytes = Deno.readFileSync(join(one.path, "t.parquet"));
  const files = PARTITIONS.flatMap(({ folders }, i) =>
    folders.map((folder) => [`t${i}/k=${folder}/0.parquet`, bytes])
  );
  using data = await samplesOf(
    { ...Object.fromEntries(files), "zips/k=007/0.parquet": bytes, "odd/k=1d/0.parquet": bytes },
    "tables: [{name: zips, columns: {k: string}}]",
  );
  for (const [i, { folders, type, values }] of PARTITIONS.entries()) {
    const rows = await data.rows(`SELECT typeof(k), k FROM t${i} ORDER BY k`);
    deepEqual(rows, values.map((value) => [type, value]), String(folders));
  }
  deepEqual(await data.rows("SELECT * FROM zips"), [["1", "007"]]);
  await data.refuses("SELECT 1 FROM odd WHERE k = '1d'", /unusual partition values/);
});

Deno.test("a folder is one table only if its files agree", async () => {
  using data = await samplesOf({
    "env=dev/t/_SUCCESS": "",
    "env=dev/t/shop=a/.0.parquet.crc": "",
    "env=dev/t/shop=a/0.parquet": ONE_ROW,
    "mixed/a.parquet": ONE_ROW,
    "mixed/b.parquet": { parquet: "SELECT 1.4 AS id" },
    "uneven/a=1/0.parquet": ONE_ROW,
    "uneven/b=1/0.parquet": ONE_ROW,
    "delta/_delta_log/0.json": "",
    "delta/a.parquet": ONE_ROW,
  });
  await data.refuses("SELECT * FROM mixed", /differ in their columns or types/);
  await data.refuses("SELECT * FROM uneven", /differ in their key=value folders/);
  await data.refuses("SELECT * FROM delta", /Delta table keeps deleted rows/);
  using beneath = await samplesIn(join(data.path, "env=dev"));
  deepEqual(await beneath.types("t"), { id: "int", shop: "string" });
});

Deno.test("Spark gets Parquet as it is, and other files converted", async () => {
  using data = await samplesOf({
    "exotic.parquet": { parquet: "SELECT TIMESTAMP_NS '2024-03-01' AS moment, uuid() AS id" },
    "plain.parquet": ONE_ROW,
    "text.csv": "id,amount,gap\n007,1.50,\n",
  });
  const [exotic, plain, text] = await Promise.all(
    data.files.map((file) => parquetForSpark(data, file)),
  );
  equal(plain.path, join(data.path, "plain.parquet"));
  deepEqual(text.untyped, ["gap"]);
  using copies = await samplesOf({
    "exotic.parquet": Deno.readFileSync(exotic.path),
    "text.parquet": Deno.readFileSync(text.path),
  });
  deepEqual(await copies.types("exotic"), { moment: "timestamp_ntz", id: "string" });
  deepEqual(await copies.types("text"), { id: "string", amount: "decimal(18,2)", gap: "int" });
});
