// Answers Spark SQL from sample files, in an embedded DuckDB.
import { MissingTable, refuseSharedFile, sampleFileOf } from "../samples/sample_files.ts";
import type { SampleTables } from "../samples/sample_tables.ts";
import type { Rows, Session } from "../session.ts";
import { shown } from "../spark_sql/printing.ts";
import { prepare, type Translated } from "../spark_sql/translate.ts";
import type { Relation } from "./types.ts";

/** The caller disposes of the samples. */
export function duckdbSession(samples: SampleTables): Session {
  return {
    // While DuckDB runs one query, the next is translated and planned.
    concurrency: 2,
    async query(sparkSql: string): Promise<Rows> {
      const { sql, fields, constants } = await translated(sparkSql, samples);
      if (constants.length > 0) await samples.database.query(`SELECT ${[...new Set(constants)]}`);
      const names = fields.map((_, i) => `c${i}`);
      const texts = fields.map(({ type }, i) => shown({ sql: names[i], type }));
      const { rows } = await samples.database.query<(string | null)[]>(
        `SELECT ${texts} FROM ${sql} AS result(${names})`,
      );
      return { columns: fields.map(({ name }) => name), rows };
    },
    [Symbol.asyncDispose]: () => Promise.resolve(),
  };
}

/** Translating needs the types of the columns, so it waits for the files that the query reads. */
async function translated(
  sql: string,
  samples: SampleTables,
): Promise<Translated> {
  const { tables, translate } = prepare(sql);
  const loaded = new Map<string, Relation | Error>();
  for (const name of tables) {
    try {
      loaded.set(name, await samples.load(sampleFileOf(name, samples.files)));
    } catch (error) {
      // Held back, because the name may turn out to be one that WITH defines.
      loaded.set(name, error as Error);
    }
  }
  const used = new Set<string>();
  function table(name: string): Relation {
    const found = loaded.get(name)!;
    if (found instanceof Error) throw found;
    used.add(name);
    return found;
  }
  const rows = translate({
    table,
    fieldsIfAny: (name) => loaded.get(name) instanceof MissingTable ? [] : table(name).fields,
  });
  refuseSharedFile([...used], samples.files);
  return rows;
}
