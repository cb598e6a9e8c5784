// Real Spark finds in sample files and cases what the embedded engine does.
import { parseYaml } from "../../mod.ts";
import { runCases } from "../../runner/cases/cases.ts";
import { sparkSession } from "../../runner/spark/session.ts";
import { Located } from "../../dsl/source/located.ts";
import { PARTITIONS } from "../runner/partitions.ts";
import { samplesOf } from "../runner/samples.ts";
import { deepEqual } from "../support/assert.ts";
import { REPOSITORY } from "../support/project.ts";
import { ENV } from "./support/python.ts";

for (const [name, value] of Object.entries(ENV)) Deno.env.set(name, value);

Deno.test("both engines give a file the same types and values", async () => {
  using one = await samplesOf({ "t.parquet": { parquet: "SELECT 1 AS id" } });
  const bytes = Deno.readFileSync(`${one.path}/t.parquet`);
  const partitioned = PARTITIONS.flatMap(({ folders }, i) =>
    folders.map((folder) => [`t${i}/k=${folder}/0.parquet`, bytes])
  );
  using data = await samplesOf({
    ...Object.fromEntries(partitioned),
    "by_spark.parquet": Deno.readFileSync(`${REPOSITORY}/tests/fixtures/parquet/by_spark.parquet`),
    "text.csv": "zip;amount;gap\n10115;2,5;\n",
  }, "tables: [{name: text, columns: {zip: string}}]");
  await using spark = await sparkSession(data);
  const columns = Object.keys(await data.types("by_spark"));
  const queries = [
    ...PARTITIONS.map((_, i) => `SELECT typeof(k), k FROM t${i} ORDER BY k`),
    `SELECT ${columns.map((name) => `typeof(${name})`)}, absent IS NULL, recent FROM by_spark`,
    "SELECT typeof(zip), amount, NOT gap, gap > DATE'2024-01-01', gap + 1 FROM text",
  ];
  for (const sql of queries) deepEqual((await spark.query(sql)).rows, await data.rows(sql), sql);
});

Deno.test("one Spark runs every case on its own rows and at its own time", async () => {
  const flowgroups = parseYaml(`pipeline: p
flowgroup: f
actions:
  - name: late
    type: test
    test_type: custom_sql
    sql: SELECT day FROM t LEFT JOIN s.u ON day = holiday WHERE day < current_date AND holiday IS NULL
    cases:
      - {name: a, now: 2020-01-02, given: {t: [{day: 2020-01-01}], u: []}, violations: 1}
      - {name: b, now: 2020-01-01, given: {t: [{day: 2020-01-01}], u: []}, violations: 0}
      - {name: c, given: {t: [{day: 2020-01-01}], u: [{holiday: 2020-01-01}]}, violations: 0}
      - {name: d, given: {u: []}, violations: 0}`);
  const [{ actions: [test] }] = flowgroups;
  const tests = [{ test, at: new Located(undefined, undefined) }];
  const results = await Array.fromAsync(runCases(tests, { flowgroups, open: sparkSession }));
  deepEqual(results.map(({ status, error }) => error ?? status), [
    "pass",
    "pass",
    "pass",
    "The test reads t, which the case does not give. An empty table is written [].",
  ]);
});
