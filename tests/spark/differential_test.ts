// The embedded engine gives Spark's result or none. DIFFERENTIAL_SEED tries other cases.
import { TEST_TYPES } from "../../dsl/model/schema.ts";
import { duckdbSession } from "../../runner/duckdb/session.ts";
import { openSampleTables } from "../../runner/samples/sample_tables.ts";
import { sparkSession } from "../../runner/spark/session.ts";
import { FUNCTIONS } from "../../runner/spark_sql/functions.ts";
import { AGGREGATES, FRAME_EDGES, RANKINGS } from "../../runner/spark_sql/functions/aggregates.ts";
import { HIGHER_ORDER } from "../../runner/spark_sql/functions/collections.ts";
import { deepEqual, ok } from "../support/assert.ts";
import { Random } from "../support/random.ts";
import {
  compareQueries,
  compareTests,
  compareValues,
  type Comparison,
} from "./differential/compare.ts";
import { randomTests } from "./differential/data_tests.ts";
import { fill, FORMS, SUMMARIES } from "./differential/expressions.ts";
import { IMPOSSIBLE, nestedQuery, QUERIES, statisticsQueries } from "./differential/queries.ts";
import { writeTables } from "./differential/tables.ts";

const SEED = Number(Deno.env.get("DIFFERENTIAL_SEED") ?? 1);

const times = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make);

Deno.test(`the engines agree on random tables, tests and expressions (seed ${SEED})`, async (t) => {
  const dataDir = Deno.makeTempDirSync();
  using cleanup = new DisposableStack();
  cleanup.defer(() => Deno.removeSync(dataDir, { recursive: true }));
  const random = new Random(SEED);
  await writeTables(dataDir, random);
  using samples = await openSampleTables(dataDir);
  await using spark = await sparkSession(samples);
  const engines = { embedded: duckdbSession(samples), spark };

  const covered: string[] = [];
  function judge({ answered, refused, wrong }: Comparison, share: number) {
    covered.push(...answered);
    deepEqual(wrong, []);
    ok(answered.length >= share * (answered.length + refused.length), refused.join("\n"));
  }
  const { chain, ...forms } = FORMS;
  const allForms = Object.values(forms).flat();

  await t.step("values and their types", async () => {
    const expressions = allForms.flatMap((form) => [0, 0, 1].map((n) => fill(form, random, n)));
    judge(await compareValues(engines, [...new Set(expressions)]), 0.9);
  });

  await t.step("deeply nested expressions", async () => {
    const expressions = times(80, () => fill(random.pick(allForms), random, 4, 0.8));
    judge(await compareValues(engines, expressions), 0.4);
  });

  await t.step("operators without brackets", async () => {
    judge(await compareValues(engines, times(1000, () => fill(random.pick(chain), random))), 0.05);
  });

  await t.step("aggregates", async () => {
    const summaries = SUMMARIES.flatMap((form) => times(2, () => fill(form, random, 0)));
    for (const table of ["tame", "wild"]) {
      judge(await compareValues(engines, [...new Set(summaries)], table), 0.7);
    }
  });

  await t.step("whole queries", async () => {
    const listed = QUERIES.map((form) => fill(form, random, 0));
    judge(
      await compareQueries(engines, [...listed, ...times(20, () => nestedQuery(random, 3))]),
      0.85,
    );
  });

  await t.step("what Parquet's statistics tell", async () => {
    const queries = ["wild", "wild_by_spark", "tame_by_spark"].flatMap(statisticsQueries);
    judge(await compareQueries(engines, queries), 1);
  });

  await t.step("verdicts and counts of every test type", async () => {
    const found = await compareTests(engines, randomTests(random, 4));
    judge(found, 0.7);
    deepEqual(TEST_TYPES.filter((type) => !found.answered.includes(type)), []);
  });

  await t.step("constants that Spark rejects, on a table without rows", async () => {
    judge(await compareQueries(engines, IMPOSSIBLE), 0);
  });

  await t.step("every function has a case", () => {
    const names = [FUNCTIONS, HIGHER_ORDER, AGGREGATES, RANKINGS, FRAME_EDGES]
      .flatMap((known) => [...known.keys()]).filter((name) => /^\w+$/.test(name));
    const words = new Set(covered.join(" ").toLowerCase().match(/\w+/g));
    deepEqual(names.filter((name) => !words.has(name)), []);
  });
});
