// The differential test checks these rules against Spark itself.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as plumbline from "../../mod.ts";
import { openSampleTables } from "../../runner/samples/sample_tables.ts";
import { text } from "../../runner/duckdb/sql.ts";
import { deepEqual, ok, rejects } from "../support/assert.ts";
import { dataFolder } from "./sample_data.ts";

const raw = String.raw;
const FILES = {
  "t.jsonl": '{"id": 1, "code": "010", "price": 10.00, "tags": ["a", "b"], "day": "2024-01-31"}',
};

Deno.test("SQL that DuckDB would read differently means what it means on Spark", async () => {
  using data = await dataFolder(FILES);
  const results = {
    "tags[0]": "a",
    "cast(1.9 AS int)": "1",
    "concat(code, NULL)": null,
    '"code"': "code",
    [raw`'it\'s\t\d'`]: "it's\td",
    "price / 3": "3.333333",
    "7 div 2": "3",
    "code = 10": "true",
    "round(1.005D, 2)": "1.01",
    "cast(9.9159e1 AS decimal(4, 2))": "99.16",
    "substring(code, 0, 2)": "01",
    "day + INTERVAL 1 MONTH": "2024-02-29",
    "datediff(day, '2024-01-01')": "30",
    "timestampdiff(HOUR, '2024-01-01 10:59:00', '2024-01-01 11:01:00')": "0",
    "dayofweek(day)": "4",
    [raw`'a\n' RLIKE '^a$'`]: "true",
    [raw`'ab' LIKE 'a\_'`]: "false",
    "id - 1 = 0 OR price / (id - 1) > 1": "true",
  };
  for (const [expression, result] of Object.entries(results)) {
    deepEqual(await data.rows(`SELECT ${expression} AS v FROM t`), [[result]], expression);
  }
  const sorted = await data.rows("SELECT * FROM VALUES (1), (NULL) AS v(n) ORDER BY n");
  deepEqual(sorted, [[null], ["1"]]);
});

Deno.test("what is an error on Spark is an error here", async () => {
  using data = await dataFolder(FILES);
  const errors = {
    "price / 0": /Division by zero/,
    "2147483647 + int(id) > 0": /Overflow/,
    "'1.5' > id": /Cannot cast "1\.5" to bigint/,
    "cast(id * 1000 AS tinyint) > 0": /out of range/,
    "tags[2]": /index outside its array/,
    "t": /no column "t"/,
    "prize": /no column "prize"\. Did you mean "price"/,
  };
  for (const [expression, message] of Object.entries(errors)) {
    await data.refuses(`SELECT ${expression} AS v FROM t`, message);
  }
  const missing = plumbline.completeness({ source: "t", requiredColumns: ["user"] });
  await data.refuses(missing, /no column "user"/);
});

Deno.test("what is not known to agree is refused by name", async () => {
  using data = await dataFolder(FILES);
  const refusals = {
    "SELECT soundex(code) FROM t": "the function soundex",
    "SELECT date_format(day, 'G') FROM t": "the time format",
    "SELECT code RLIKE '(?=0)' FROM t": "the regular expression",
    "SELECT upper('straße')": "upper of a letter such as ß",
    "SELECT try_cast('2024' AS date)": "a cast of unusually written text to date",
    "SELECT 1 IN (SELECT NULL)": "IN .* with a NULL",
  };
  for (const [sql, construct] of Object.entries(refusals)) {
    await data.refuses(sql, new RegExp(`for ${construct}.*Use --engine spark`));
  }
});

Deno.test("the helpers run", async () => {
  using data = await dataFolder({ ...FILES, "u.csv": "name,price\nchef's {x},10.01\n" });
  const outcomes = await data.run(
    plumbline.acceptedValues({ source: "u", column: "name", values: ["chef's {x}"] }),
    plumbline.matches({ source: "t", column: "code", pattern: /^\d{3}$/ }),
    plumbline.notEmpty({ source: "t" }),
    plumbline.reconciles({ source: "t", reference: "u", aggregate: "sum(price)", tolerance: 0.01 }),
    plumbline.reconciles({ source: "t", reference: "u", aggregate: "sum(price)" }),
    plumbline.freshness({ source: "t", column: "day", maxAge: "2 hours" }),
  );
  deepEqual(outcomes.map((each) => "error" in each ? each : each.broken), [
    0,
    0,
    0,
    0,
    1,
    1,
  ]);
});

Deno.test("SQL reads only the sample data, and writes nothing", async () => {
  using data = await dataFolder(FILES);
  using elsewhere = await dataFolder({ "private.csv": "a\n1\n" });
  const [secret, copy] = ["private.csv", "copy.csv"].map((name) => join(elsewhere.path, name));
  await data.refuses(`SELECT * FROM read_csv(${plumbline.sqlValue(secret)})`, /read_csv in FROM/);
  await data.refuses(`SELECT * FROM csv.\`${secret}\``, /no sample data/);

  using samples = await openSampleTables(data.path);
  const { query } = samples.database;
  await rejects(query(`FROM read_csv(${text(secret)})`), /disabled by configuration/);
  await rejects(query(`COPY (SELECT 1) TO ${text(copy)}`), /disabled by configuration/);
  await rejects(
    query("SET enable_external_access = true"),
    /locked|while database is running/,
  );
  ok(!existsSync(copy));
});
