// Which file in the data folder stands for which table.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { DefinitionError, quoted, suggestion } from "../../dsl/source/diagnostic.ts";
import { nameKey, nameParts } from "../../dsl/sql/names.ts";

type Format = "parquet" | "csv" | "tsv" | "json";

export interface SampleFile {
  /** The name of the file or folder, as messages show it. */
  readonly name: string;
  /** That name without its extension: a table's full name, or its last parts. */
  readonly table: string;
  /** Absent for what cannot be read, but would otherwise leave its table to a worse match. */
  readonly format?: Format;
  readonly path: string;
  /** The files that hold the rows: `path` itself, or what is in that folder. */
  readonly parts: readonly string[];
}

const READABLE = /^(.+)\.(?:(parquet)|(csv|tsv|json|jsonl|ndjson)(?:\.gz)?)$/is;
/** One extension, or two as in `.csv.zip`. */
const EXTENSION = /(\.(parquet|csv|tsv|json|jsonl|ndjson))?\.\w+$/i;

export class MissingTable extends Error {}

export function findSampleFiles(dataDir: string): SampleFile[] {
  if (!isFolder(dataDir)) {
    throw new DefinitionError(
      `There is no sample data folder ${quoted(dataDir)}. Create it, or name another with --data`,
    );
  }
  const entries = visibleNames(dataDir).map((name) => entryOf(name, resolve(dataDir, name)));
  const tables = entries.filter(({ format }) => format).map(({ table }) => folded(table));
  return entries.filter(({ format, table }) =>
    format ||
    !tables.includes(folded(table)) && tables.some((other) => folded(table).endsWith(`.${other}`))
  );
}

function entryOf(name: string, path: string): SampleFile {
  const [, table, parquet, other] = name.match(READABLE) ?? [];
  if (isFolder(path)) {
    const parts = filesUnder(path);
    const format = parts.some(isParquet) ? "parquet" : undefined;
    return { name, table: table ?? name, format, path, parts };
  }
  const format = (parquet ?? other)?.toLowerCase().replace(/.*json.*/, "json") as
    | Format
    | undefined;
  return { name, table: table ?? name.replace(EXTENSION, ""), format, path, parts: [path] };
}

/** A link that leads nowhere counts as a file, so that reading it fails. */
function isFolder(path: string): boolean {
  return existsSync(path) && Deno.statSync(path).isDirectory;
}

/** DuckDB takes every path for a pattern. This is the one that matches only `path`. */
export function literalPath(path: string): string {
  return path.replace(/[[*?]/g, "[$&]");
}

export function isParquet(path: string): boolean {
  return /\.parquet$/i.test(path);
}

function visibleNames(folder: string): string[] {
  return [...Deno.readDirSync(folder)].map(({ name }) => name)
    .filter((name) => !name.startsWith(".")).sort();
}

/** Like Spark, passes over `_SUCCESS` and its kind. */
function filesUnder(folder: string): string[] {
  return visibleNames(folder).filter((name) => !/^_[^=]*$/.test(name)).flatMap((name) => {
    const path = join(folder, name);
    return isFolder(path) ? filesUnder(path) : [path];
  });
}

/** The file that spells out the most of the table's name. */
export function sampleFileOf(table: string, files: readonly SampleFile[]): SampleFile {
  const matches = bestMatches(table, files);
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    const names = matches.map(({ name }) => name).join(" and ");
    throw new Error(`The table ${table} is ambiguous: it matches ${names}. Keep one of them`);
  }
  const spellings = spellingsOf(table).toReversed();
  const hint = suggestion(spellings[0] ?? table, files.map((file) => file.table));
  const choices = spellings.map((name) => `${name}.csv`).join(" or ");
  throw new MissingTable(
    `There is no sample data for the table ${table}. Add ${choices} to the data folder; .tsv, .json and .parquet serve too. ${hint}`
      .trimEnd(),
  );
}

/** The table that a `MissingTable` names. Only its message comes back from an engine. */
export function missingTableIn(message: string): string | undefined {
  return message.match(/There is no sample data for the table (.+?)\. Add /s)?.[1];
}

/** The file of a table, if it has exactly one. Any other is an error where it is read. */
export function soleFileOf(table: string, files: readonly SampleFile[]): SampleFile | undefined {
  const [file, other] = bestMatches(table, files);
  return other ? undefined : file;
}

function bestMatches(table: string, files: readonly SampleFile[]): SampleFile[] {
  return spellingsOf(table).map(folded)
    .map((spelling) => files.filter((file) => folded(file.table) === spelling))
    .find((matches) => matches.length > 0) ?? [];
}

/** From the full name to its last part. */
function spellingsOf(table: string): string[] {
  const parts = nameParts(table).map(({ text }) => text);
  return parts.map((_, start) => parts.slice(start).join("."));
}

/** macOS stores the accents in file names as separate characters. */
function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/** A test that compared `bronze.orders` with `silver.orders` through one file would always pass. */
export function refuseSharedFile(tables: readonly string[], files: readonly SampleFile[]): void {
  const claims = new Map<SampleFile, string>();
  for (const table of tables) {
    const file = soleFileOf(table, files);
    if (!file) continue;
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
