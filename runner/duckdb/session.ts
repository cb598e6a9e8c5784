// Answers Spark SQL from sample files, in an embedded DuckDB.
import { refuseSharedFile, sampleFileOf } from "../samples/sample_files.ts";
import type { SampleTables } from "../samples/sample_tables.ts";
import type { Rows, Session } from "../session.ts";
import { tablesIn, translateQuery } from "../spark_sql/translate.ts";

/** Disposing of the session disposes of the samples. */
export function duckdbSession(samples: SampleTables): Session {
  return {
    concurrency: 1,
    async query(sql: string): Promise<Rows> {
      const names = [...new Set(tablesIn(sql, "query"))];
      refuseSharedFile(names, samples.files);
      const tables = new Map();
      for (const name of names) {
        try {
          tables.set(name, await samples.load(sampleFileOf(name, samples.files)));
        } catch (error) {
          tables.set(name, error);
        }
      }
      const translated = translateQuery(sql, (name) => {
        if (tables.get(name) instanceof Error) throw tables.get(name);
        return tables.get(name);
      });
      const { rows } = await samples.database.query<(string | null)[]>(
        `SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ${translated.sql}`,
      );
      return { columns: translated.fields.map(({ name }) => name), rows };
    },
    [Symbol.asyncDispose]: () => Promise.resolve(samples[Symbol.dispose]()),
  };
}
