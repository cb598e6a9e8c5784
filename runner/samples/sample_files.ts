// Which file in the data folder stands for which table.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { DefinitionError, quoted, suggestion } from "../../dsl/source/diagnostic.ts";
import { nameKey, nameParts } from "../../dsl/sql/names.ts";

export interface SampleFile {
  /** The name of the file or folder, as messages show it. */
  readonly name: string;
  /** That name without its extension: a table's full name, or its last parts. */
  readonly table: string;
  readonly format: "parquet" | "csv" | "tsv" | "jsonl";
  readonly path: string;
  /** The files that hold the rows: `path` itself, or what is in that folder. */
  readonly parts: readonly string[];
}

const FORMATS: ReadonlyMap<string, SampleFile["format"]> = new Map([
  ["parquet", "parquet"],
  ["csv", "csv"],
  ["tsv", "tsv"],
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["json", "jsonl"],
]);

export class MissingTable extends Error {}

export function findSampleFiles(dataDir: string): SampleFile[] {
  if (!existsSync(dataDir) || !Deno.statSync(dataDir).isDirectory) {
    throw new DefinitionError(
      `There is no sample data folder ${quoted(dataDir)}. Create it, or name another with --data`,
    );
  }
  return visibleNames(dataDir).flatMap((name): SampleFile[] => {
    const path = resolve(dataDir, name);
    if (Deno.statSync(path).isDirectory) {
      const parts = filesUnder(path);
      if (!parts.some(isParquet)) return [];
      return [{ name, table: name.replace(/\.parquet$/i, ""), format: "parquet", path, parts }];
    }
    const [, table, extension = ""] = name.match(/^(.+)\.(\w+)$/) ?? [];
    const format = FORMATS.get(extension.toLowerCase());
    return format ? [{ name, table, format, path, parts: [path] }] : [];
  });
}

export function isParquet(path: string): boolean {
  return /\.parquet$/i.test(path);
}

/** Leaves out dot files, and links that lead nowhere. */
function visibleNames(folder: string): string[] {
  return [...Deno.readDirSync(folder)].map(({ name }) => name)
    .filter((name) => !name.startsWith(".") && existsSync(join(folder, name))).sort();
}

/** Like Spark, passes over `_SUCCESS` and its kind. */
function filesUnder(folder: string): string[] {
  return visibleNames(folder).filter((name) => !/^_[^=]*$/.test(name)).flatMap((name) => {
    const path = join(folder, name);
    return Deno.statSync(path).isDirectory ? filesUnder(path) : [path];
  });
}

/** The file that spells out the most of the table's name. */
export function sampleFileOf(table: string, files: readonly SampleFile[]): SampleFile {
  const parts = nameParts(table).map(({ text }) => text);
  const spellings = parts.map((_, start) => parts.slice(start).join("."));
  for (const spelling of spellings) {
    const matches = files.filter((file) => folded(file.table) === folded(spelling));
    if (matches.length === 1) return matches[0];
    if (matches.length > 1) {
      const names = matches.map(({ name }) => name).join(" and ");
      throw new Error(`The table ${table} is ambiguous: it matches ${names}. Keep one of them`);
    }
  }
  const hint = suggestion(parts.at(-1) ?? table, files.map((file) => file.table));
  const choices = spellings.toReversed().map((name) => `${name}.csv`).join(" or ");
  throw new MissingTable(
    `There is no sample data for the table ${table}. Add ${choices} to the data folder; .tsv, .jsonl and .parquet serve too. ${hint}`
      .trimEnd(),
  );
}

/** macOS stores the accents in file names as separate characters. */
function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/** A test that compared `bronze.orders` with `silver.orders` through one file would always pass. */
export function refuseSharedFile(tables: readonly string[], files: readonly SampleFile[]): void {
  const claims = new Map<SampleFile, string>();
  for (const table of tables) {
    let file: SampleFile;
    try {
      file = sampleFileOf(table, files);
    } catch {
      continue; // Reported where the table is read.
    }
    const other = claims.get(file) ?? table;
    if (nameKey(other) !== nameKey(table)) {
      throw new Error(
        `${file.name} is ambiguous: it matches both ${other} and ${table}. ` +
          "Give each table a file with more of its name",
      );
    }
    claims.set(file, table);
  }
}
