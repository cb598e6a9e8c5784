// CSV, TSV and JSON Lines. DuckDB parses every value as text, and a column gets another type only
// if all its values are written in a way that leaves no doubt. DuckDB's own guesses would round
// long decimals and pick an order for 01/02/2024.
import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import type { SampleFile } from "./sample_files.ts";
import type { Database } from "../duckdb/database.ts";
import { identifier, matches, text } from "../duckdb/sql.ts";
import { decimal, type Field, type Relation, type SqlType } from "../duckdb/types.ts";

const INTEGER = String.raw`0|-?[1-9]\d*`;
const FIXED = String.raw`-?(0|[1-9]\d*)(\.\d+)?`;
// 12E3 is more likely a key than a number.
const FLOATING = String.raw`${FIXED}([eE][+-]\d+)?|-?\d\.\d+[eE]\d+|NaN|-?Infinity|-?inf`;
const DAY = String.raw`\d{4}-\d\d-\d\d`;
const TIME = String.raw`[T ]([01]\d|2[0-3]):\d\d(:\d\d(\.\d{1,6}0*)?(Z|[+-]\d\d(:?\d\d)?)?)?`;

/** The types that a column may get, best first, with what each of its values `v` must satisfy. */
const READINGS = {
  boolean: "lower(v) IN ('true', 'false')",
  bigint: `${matches("v", INTEGER)} AND try_cast(v AS BIGINT) IS NOT NULL`,
  decimal: matches("v", FIXED),
  double: `${matches("v", FLOATING)} AND NOT regexp_matches(v, '[1-9](\\.?\\d){17}')`,
  date: `${matches("v", DAY)} AND try_cast(v AS DATE) IS NOT NULL`,
  timestamp: `${matches("v", `${DAY}(${TIME})?`)} AND try_cast(v AS TIMESTAMP) IS NOT NULL`,
};

type Reading = keyof typeof READINGS;
const ALL_READINGS = Object.keys(READINGS) as Reading[];

/** `values` is a query for one text column, `v`. */
async function typeOfText(
  values: string,
  readings: readonly Reading[],
  database: Database,
): Promise<SqlType> {
  const filled = `(${values}) WHERE v IS NOT NULL`;
  // The first value rules out most readings, and spares them a pass over the rest.
  const { rows: [first] } = await database.query<boolean[]>(
    `SELECT ${readings.map((reading) => READINGS[reading])} FROM (FROM ${filled} LIMIT 1)`,
  );
  for (const reading of readings.filter((_, i) => first?.[i])) {
    const misfits = await database.query(`FROM ${filled} AND NOT (${READINGS[reading]}) LIMIT 1`);
    if (misfits.rows.length > 0) continue;
    if (reading !== "decimal") return reading;
    const { rows: [[whole, scale]] } = await database.query<number[]>(`
      SELECT max(length(ltrim(split_part(v, '.', 1), '-0')))::INT,
        max(length(split_part(v, '.', 2)))::INT FROM ${filled}`);
    const precision = [18, DECIMAL_DIGITS].find((digits) => whole + scale <= digits);
    if (precision) return decimal(precision, scale);
  }
  return "string";
}

/** Parses the file into the table `scratch`. The relation's columns are still text. */
export async function readDelimited(
  file: SampleFile,
  scratch: string,
  database: Database,
  otherDelimiter?: string,
): Promise<Relation> {
  const delimiter = otherDelimiter ?? (file.format === "tsv" ? "\t" : ",");
  const reader = (options: string): string =>
    `read_csv(${text(file.path)}, delim = '${delimiter}', quote = '"',
      escape = '"', comment = '', skip = 0, header = false, hive_partitioning = false, ${options})`;
  const { names, rows: [first] } = await database.query<string[]>(
    `FROM ${reader("all_varchar = true, ignore_errors = true")} LIMIT 1`,
  ).catch((cause: Error) => {
    if (!cause.message.includes("sniffing")) throw cause;
    throw new Error("it has an unterminated quote or mixed line endings, or is not UTF-8", {
      cause,
    });
  });
  // Spreadsheets in many countries save with semicolons, and the header then reads as one name.
  const [other] = first?.length === 1 && first[0]?.match(/[;,\t|]/) || [];
  if (other && other !== delimiter && !otherDelimiter) {
    return readDelimited(file, scratch, database, other);
  }
  // The header is read as a row, so that DuckDB renames no column and checks its width too.
  const columns = names.map((name) => `${name}: 'VARCHAR'`);
  await database.query(
    `CREATE TABLE ${scratch} AS FROM ${reader(`auto_detect = false, columns = {${columns}}`)}`,
  );
  const { rows: [header] } = await database.query<(string | null)[]>(`FROM ${scratch} LIMIT 1`);
  if (!header) throw new Error("it is empty, and needs at least a line of column names");

  // A header typed as "id, name" shows that such a space belongs to the separator.
  const isSpaced = header.length > 1 && header.slice(1).every((name) => name?.startsWith(" "));
  const cells = names.map((name, i) =>
    isSpaced && i > 0 ? `nullif(ltrim(${name}), '') AS ${name}` : name
  );
  const sql = `(SELECT ${cells} FROM ${scratch} WHERE rowid > 0)`;
  const fields: Field[] = [];
  for (const [i, column] of names.entries()) {
    const type = await typeOfText(`SELECT ${column} AS v FROM ${sql}`, ALL_READINGS, database);
    fields.push({ name: header[i]?.trim() || `_c${i}`, type });
  }
  return { sql, fields };
}

/** What `json_group_structure` finds: a type's name, or an array or object of such. */
type Shape = string | Shape[] | { [key: string]: Shape };

/** Everything up to the next number outside a string, and that number. */
const NEXT_NUMBER = String.raw`((?:"(?:[^"\\]|\\.)*"|[^"\dNI-])*)(-?\d[\d.eE+-]*|NaN|-?Infinity)`;

/** Parses the file into the table `scratch`. The relation's innermost values are still text. */
export async function readJsonLines(
  file: SampleFile,
  scratch: string,
  database: Database,
): Promise<Relation> {
  await database.query(
    `CREATE TABLE ${scratch} AS SELECT json FROM read_ndjson_objects(${text(file.path)})`,
  );
  const { rows: [[found]] } = await database.query<string[]>(
    `SELECT json_group_structure(json) FROM ${scratch}`,
  );
  const shape: Shape = JSON.parse(found);
  if (!shape || typeof shape === "string" || Array.isArray(shape)) {
    throw new Error("it must hold one JSON object a line, and at least one key");
  }
  // Numbers go in quotes, or the parser would round them. The added 0 ends the last match.
  const exact = `regexp_replace('[' || json || ',0]', ${text(NEXT_NUMBER)}, '\\1"\\2"', 'g')`;
  const asText = JSON.stringify(shape, (_, part) => typeof part === "string" ? "VARCHAR" : part);
  await database.query(`CREATE OR REPLACE TABLE ${scratch} AS
    SELECT json_transform(${exact}::JSON -> 0, ${text(asText)}) AS v FROM ${scratch}`);
  const fields = await fieldsOf(shape, `FROM ${scratch}`, database);
  return { sql: `(SELECT v.* FROM ${scratch})`, fields };
}

async function fieldsOf(
  shapes: Record<string, Shape>,
  objects: string,
  database: Database,
): Promise<Field[]> {
  const fields: Field[] = [];
  for (const [name, shape] of Object.entries(shapes)) {
    const values = `SELECT v.${identifier(name)} AS v FROM (${objects})`;
    fields.push({ name, type: await typeOfJson(shape, values, database) });
  }
  return fields;
}

async function typeOfJson(shape: Shape, values: string, database: Database): Promise<SqlType> {
  if (Array.isArray(shape)) {
    const elements = `SELECT unnest(v) AS v FROM (${values})`;
    return { kind: "array", element: await typeOfJson(shape[0], elements, database) };
  }
  if (typeof shape === "object") {
    return { kind: "struct", fields: await fieldsOf(shape, values, database) };
  }
  // What the file puts in quotes is never a number. "JSON" stands for a mix of kinds.
  const isQuoted = shape === "VARCHAR" || shape === "JSON";
  const type = await typeOfText(values, isQuoted ? ["date", "timestamp"] : ALL_READINGS, database);
  return shape === "DOUBLE" && type === "string" ? "double" : type;
}
