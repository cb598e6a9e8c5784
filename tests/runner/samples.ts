// Small data folders, and what Spark SQL finds in them.
import { parseYaml } from "../../mod.ts";
import { openDatabase } from "../../runner/duckdb/database.ts";
import { duckdbSession } from "../../runner/duckdb/session.ts";
import { text } from "../../runner/duckdb/sql.ts";
import { sparkType } from "../../runner/duckdb/types.ts";
import { sampleFileOf } from "../../runner/samples/sample_files.ts";
import { openSampleTables } from "../../runner/samples/sample_tables.ts";
import { rejects } from "../support/assert.ts";
import { Project } from "../support/project.ts";

/** `flowgroup` is the YAML of its `tables` or `actions`. */
export async function samplesIn(folder: string, flowgroup?: string) {
  const flowgroups = flowgroup ? parseYaml(`pipeline: p\nflowgroup: f\n${flowgroup}`) : [];
  const samples = await openSampleTables(folder, flowgroups);
  const session = duckdbSession(samples);
  const rows = async (sql: string) => (await session.query(sql)).rows;
  return {
    ...samples,
    rows,
    refuses: (sql: string, message: RegExp) => rejects(rows(sql), message),
    async types(table: string) {
      const { fields } = await samples.load(sampleFileOf(table, samples.files));
      return Object.fromEntries(fields.map(({ name, type }) => [name, sparkType(type)]));
    },
  };
}

type Content = string | Uint8Array | { parquet: string };

/** Each file is its content, or a DuckDB query whose rows it holds as Parquet. */
export async function samplesOf(files: Record<string, Content>, flowgroup?: string) {
  const folder = new Project(files);
  const queries = Object.entries(files).filter(([, content]) =>
    Object.hasOwn(Object(content), "parquet")
  );
  using database = queries.length > 0 ? await openDatabase([], [folder.root]) : undefined;
  for (const [name, content] of queries) {
    const { parquet } = content as { parquet: string };
    await database!.query(`COPY (${parquet}) TO ${text(folder.path(name))} (FORMAT parquet)`);
  }
  const samples = await samplesIn(folder.root, flowgroup);
  return {
    ...samples,
    path: folder.root,
    [Symbol.dispose]() {
      samples[Symbol.dispose]();
      folder[Symbol.dispose]();
    },
  };
}
