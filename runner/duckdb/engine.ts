// Runs tests on sample files, in an embedded DuckDB.
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { tablesOf, userSqlOf } from "../../dsl/model/reads.ts";
import { type Plan, planTest } from "../../generators/plan/plan.ts";
import { SAMPLE_SIZE } from "../../generators/plan/check.ts";
import type { Engine, Measurement, Outcome } from "../engine.ts";
import { refuseSharedFile, sampleFileOf } from "../samples/sample_files.ts";
import type { Database } from "./database.ts";
import { duckdbDialect } from "./dialect.ts";
import { openSampleTables, type SampleTables } from "../samples/sample_tables.ts";
import type { Relation } from "./types.ts";

export { exportParquet } from "../samples/sample_tables.ts";

export function duckdbEngine(dataDir: string): Engine {
  return async function* (tests: readonly DataTest[]): AsyncIterable<Outcome> {
    using samples = await openSampleTables(dataDir);
    for (const test of tests) yield await runTest(test, samples);
  };
}

export async function runTest(test: DataTest, samples: SampleTables): Promise<Outcome> {
  try {
    return await measure(await planOn(samples, test), test, samples.database);
  } catch (error) {
    return { error: (error as Error).message };
  }
}

/** Planning needs the types of the columns, so it waits for the files that the test reads. */
async function planOn(samples: SampleTables, test: DataTest): Promise<Plan> {
  const userSql = userSqlOf(test);
  const translator = userSql.length > 0 ? await import("../spark_sql/translate.ts") : undefined;
  const inSql = userSql.flatMap((sql) =>
    translator!.tablesIn(sql, "sql" in test && sql === test.sql ? "query" : "condition")
  );

  const loaded = new Map<string, Relation | Error>();
  for (const name of new Set([...tablesOf(test), ...inSql])) {
    try {
      loaded.set(name, await samples.load(sampleFileOf(name, samples.files)));
    } catch (error) {
      // Held back, because the name may turn out to be one that WITH defines.
      loaded.set(name, error as Error);
    }
  }
  const used: string[] = [];
  function table(name: string): Relation {
    const found = loaded.get(name)!;
    if (found instanceof Error) throw found;
    used.push(name);
    return found;
  }
  const plan = planTest(test, duckdbDialect(table, translator));
  refuseSharedFile(used, samples.files);
  return plan;
}

async function measure(plan: Plan, test: DataTest, database: Database): Promise<Measurement> {
  const breaches = plan.expectations.map(({ condition }) => `NOT (${condition})`);
  const counts = ["true", breaches.join(" OR "), ...breaches]
    .map((condition) => `count(*) FILTER (${condition})`);
  // A pipeline stores every column of the user's query, so one that cannot be computed is an error.
  if (test.test_type === "custom_sql") counts.push("max(hash(*COLUMNS(*)))");
  const { rows: [totals] } = await database.query(
    `SELECT ${counts} FROM (${plan.query}) AS judged`,
  );
  const [rows, broken, ...failures] = totals.map(Number);
  const failed = Object.fromEntries(plan.expectations.map(({ name }, i) => [name, failures[i]]));
  if (broken === 0) return { rows, broken, failed };

  const sample = await database.query<(string | null)[]>(
    `SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (${plan.offenders}) LIMIT ${SAMPLE_SIZE}`,
  );
  return { rows, broken, failed, sample: { columns: sample.names, rows: sample.rows } };
}
