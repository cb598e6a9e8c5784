// Splits CSV and TSV into rows of text. DuckDB detects the dialect, but then reads strictly: left to
// itself, it passes over the rows that do not fit.
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { quoted } from "../../dsl/source/diagnostic.ts";
import { text } from "../duckdb/sql.ts";
import type { Source } from "./reading.ts";
import { literalPath } from "./sample_files.ts";
import type { TextRow } from "./text_columns.ts";

export interface Cells {
  /** The columns of the staging table, whose first row is the header. */
  readonly columns: readonly string[];
  readonly delimiter: string;
  /** A line above the header that was left out, and might have been the header itself. */
  readonly title?: string;
}

interface Header {
  /** How many lines stand above it. */
  readonly skip: number;
  readonly line: string;
  /** That line without what is in quotes. */
  readonly outline: string;
  readonly title?: string;
  readonly preferred?: string;
}

const COMMON = `header = false, quote = '"', comment = '', hive_partitioning = false`;
const BLANK = /^[\s,;|]*$/;

/** A cell in quotes, for each way to escape a quote, or else a line ending. */
const CELL_OR_ENDING = {
  '"': /(?<=^|[,;|\t])((?:"[^"]*")+)|\r\n?/gm,
  "\\": /(?<=^|[,;|\t])("[^"\\]*(?:\\.[^"\\]*)*")|\r\n?/gms,
};

export async function stageCells(source: Source): Promise<Cells> {
  const { path } = source.file;
  const cells = await stage(literalPath(path), source).catch(() => undefined);
  if (cells) return cells;

  // DuckDB cannot read mixed line endings without loss, and misses an escape that shows only late.
  const bytes = Deno.readFileSync(path);
  const content = utf8(/\.gz$/i.test(path) ? gunzipSync(bytes) : bytes);
  const copy = join(source.database.scratch, `${source.staging}.csv`);
  const stageCopy = (escape: keyof typeof CELL_OR_ENDING): Promise<Cells> => {
    Deno.writeTextFileSync(
      copy,
      content.replace(CELL_OR_ENDING[escape], (_, cell) => cell ?? "\n"),
    );
    return stage(literalPath(copy), source, escape);
  };
  return await stageCopy('"').catch((error) => {
    if (!content.includes('\\"')) throw error;
    return stageCopy("\\");
  });
}

function utf8(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    throw new Error('its encoding is not UTF-8. Save it again as "CSV UTF-8"', { cause });
  }
}

/** Where the table starts, and the separator that comes before any other. */
async function findHeader(path: string, { database }: Source): Promise<Header> {
  const { rows } = await database.query<TextRow>(`
    FROM read_csv(${text(path)}, auto_detect = false, header = false, columns = {line: 'VARCHAR'},
      delim = '', quote = '', escape = '', strict_mode = false, ignore_errors = true,
      hive_partitioning = false) LIMIT 20`);
  const written = rows.map(([line]) => line ?? "");
  const stated = written[0]?.match(/^"?sep=(.)/i)?.[1];
  const lines = written.join("\n").replace(/"[^"]*("|$)/g, "x").split("\n")
    .map((line, i) => stated && i === 0 || BLANK.test(line) ? "" : line);
  const first = lines.findIndex((line) => line !== "");
  if (first < 0) throw new Error("it is empty, and needs at least a line of column names");

  // A title has one cell, and every line beneath it has more.
  const wide = lines.findIndex((line) => /[,;|\t]\s*[^\s,;|]/.test(line));
  const hasTitle = wide > first && lines.slice(wide).every((line) => /^$|[,;|\t]/.test(line));
  const skip = hasTitle ? wide : first;
  // A comma may also be a decimal mark, so it yields to a separator that every line has.
  const preferred = stated ??
    ["\t", ";"].find((mark) => lines.slice(skip).every((line) => !line || line.includes(mark)));
  const title = hasTitle ? written[first] : undefined;
  return { skip, line: written[skip], outline: lines[skip], title, preferred };
}

async function stage(path: string, source: Source, escape?: string): Promise<Cells> {
  const { database, staging, file } = source;
  const { skip, line: names, outline, title, preferred } = await findHeader(path, source);
  const { rows: [[sniffed, sniffedEscape]] } = await database.query<string[]>(`
    SELECT Delimiter, Escape FROM sniff_csv(${text(path)}, ${COMMON},
      ${preferred ? `delim = ${text(preferred)},` : ""} skip = ${skip}, all_varchar = true,
      ignore_errors = true)`)
    // Reading the file names the line that is at fault.
    .catch(() => ({ rows: [[preferred ?? ",", '"']] }));
  // Any broken file is sound as one column, so a separator counts only if the header has it.
  const delimiter = [sniffed, ...",;\t|"].find((mark) => outline.includes(mark)) ??
    (file.format === "tsv" ? "\t" : ",");
  const columns = outline.split(delimiter).map((_, i) => `c${i}`);
  // In one column, DuckDB drops the empty lines itself, and what is left was written as "".
  const hasContent = columns.length === 1
    ? "c0 IS NULL OR c0 = '' OR trim(c0) <> ''"
    : `CASE ${columns.map((cell) => `WHEN ${cell} IS NULL OR ${cell} >= '!' THEN true`).join(" ")}
      ELSE trim(concat(${columns})) <> '' END`;
  const { rows: [fault] } = await database.query<string[]>(`
    DROP TABLE IF EXISTS reject_errors; DROP TABLE IF EXISTS reject_scans;
    CREATE OR REPLACE TABLE ${staging} AS SELECT nullif(COLUMNS(*), '')
    FROM read_csv(${text(path)}, ${COMMON},
      auto_detect = false, columns = {${columns.map((name) => `${name}: 'VARCHAR'`)}},
      delim = ${text(delimiter)}, escape = '${
    escape ?? (sniffedEscape === "\\" ? "\\" : '"')
  }', skip = ${skip},
      nullstr = ['null', 'NULL'], allow_quoted_nulls = false, store_rejects = true)
    WHERE ${hasContent};
    SELECT line, csv_line, error_type FROM reject_errors
    WHERE NOT regexp_matches(csv_line, ${text(BLANK.source)}) ORDER BY line LIMIT 1`);
  if (!fault) return { columns, delimiter, title };

  const [line, content, kind] = fault;
  const header = `the ${columns.length} of the header, ${quoted(names)}`;
  const cause = {
    "MISSING COLUMNS": `has fewer columns than ${header}. Complete it, or delete any title`,
    "TOO MANY COLUMNS": `has more columns than ${header}. Put a value that holds ` +
      `${quoted(delimiter)} in quotes, or delete any title`,
    "UNQUOTED VALUE": "has an unterminated quote, or text after a closing one",
    "LINE SIZE OVER MAXIMUM": "is longer than 2 MB",
  }[kind] ?? `is broken (${kind.toLowerCase()})`;
  throw new Error(`line ${line}, ${quoted(content.trim())}, ${cause}`);
}
