// Small data folders, and what the embedded engine makes of them.
import { dirname, join } from "node:path";
import { customSql, flowgroup, parseFlowgroups, type TestBuilder } from "../../mod.ts";
import { openDatabase } from "../../runner/duckdb/database.ts";
import { duckdbEngine } from "../../runner/duckdb/engine.ts";
import { text } from "../../runner/duckdb/sql.ts";
import { rejects } from "../support/assert.ts";

/** Each file is its text, or a DuckDB query whose rows it holds as Parquet. */
export async function dataFolder(files: Record<string, string | { parquet: string }>) {
  const path = Deno.makeTempDirSync();
  using database = await openDatabase([], [path]);
  for (const [name, content] of Object.entries(files)) {
    const file = join(path, name);
    Deno.mkdirSync(dirname(file), { recursive: true });
    if (typeof content === "string") Deno.writeTextFileSync(file, content);
    else await database.query(`COPY (${content.parquet}) TO ${text(file)} (FORMAT parquet)`);
  }

  function run(...builders: TestBuilder[]) {
    const actions = builders.map((builder, i) => builder.name(`test_${i}`));
    const [parsed] = parseFlowgroups([flowgroup({ pipeline: "p", flowgroup: "f", actions })]);
    return Array.fromAsync(duckdbEngine(path)(parsed.actions));
  }

  async function measure(test: TestBuilder | string) {
    const [outcome] = await run(typeof test === "string" ? customSql({ sql: test }) : test);
    if ("error" in outcome) throw new Error(outcome.error);
    return outcome;
  }

  return {
    path,
    run,
    measure,
    /** The first few rows of a Spark query, as text. */
    rows: async (sql: string) => (await measure(sql)).sample?.rows ?? [],
    refuses: (test: TestBuilder | string, message: RegExp) => rejects(measure(test), message),
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}
