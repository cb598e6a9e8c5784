// JSON: an array of objects, or one object after another.

import { identifier, text } from "../duckdb/sql.ts";
import type { SqlType } from "../duckdb/types.ts";
import { converted, elementsOf, memberOf } from "./conversions.ts";
import { withDeclared } from "./declared_columns.ts";
import { checkNames, type Column, type Reading, type Source } from "./reading.ts";
import { literalPath } from "./sample_files.ts";
import { HEAD_ROWS, type TextColumn, type TextRow, typedColumns } from "./text_columns.ts";

/** What `json_group_structure` finds: a type's name, or an array or object of such. */
type Shape = string | Shape[] | { [key: string]: Shape };

/** A key of the objects in some rows, and its value there as SQL. */
interface Member {
  readonly name: string;
  readonly shape: Shape;
  readonly value: string;
  readonly declared?: SqlType;
}

/** Everything up to the next number outside a string, and that number. */
const NEXT_NUMBER = String.raw`((?:"(?:[^"\\]|\\.)*"|[^"\dNI-])*)(-?\d[\d.eE+-]*|NaN|-?Infinity)`;

export async function readJson(source: Source): Promise<Reading> {
  const { file, staging, database, declared } = source;
  const stage = async (format: string): Promise<string | null> =>
    (await database.query<TextRow>(`
      CREATE OR REPLACE TABLE ${staging} AS SELECT json
        FROM read_json_objects(${text(literalPath(file.path))}, format = '${format}');
      SELECT json_group_structure(json) FROM ${staging}`)).rows[0][0];
  let found = await stage("auto");
  // DuckDB does not see an array behind a byte order mark.
  if (found?.startsWith("[")) found = await stage("array");
  if (found === null) {
    if (declared.size === 0) {
      throw new Error("it has no row to tell its columns. Declare the table");
    }
    const columns = [...declared.values()]
      .map(({ name, type = "void" }) => ({ name, type, value: "NULL" }));
    return { from: staging, columns };
  }
  const shape: Shape = JSON.parse(found);
  if (!shape || typeof shape === "string" || Array.isArray(shape)) {
    throw new Error("it must hold JSON objects with at least one key: one a line, or in an array");
  }
  const names = Object.keys(shape);
  checkNames(names);

  // Numbers go in quotes, or the parser would round them. The added 0 ends the last match.
  const exact = `regexp_replace('[' || json || ',0]', ${text(NEXT_NUMBER)}, '\\1"\\2"', 'g')`;
  const asText = JSON.stringify(Object.fromEntries(names.map((name) => [name, "VARCHAR"])));
  await database.query(`CREATE OR REPLACE TABLE ${staging} AS
    SELECT unnest(json_transform(${exact}::JSON -> 0, ${text(asText)})) FROM ${staging}`);

  const members = names.map((name): Member => {
    const type = declared.get(name.toLowerCase())?.type;
    return { name, shape: shape[name], value: identifier(name), declared: type };
  });
  return { from: staging, columns: await columnsOf(members, staging, source) };
}

async function columnsOf(
  members: readonly Member[],
  from: string,
  source: Source,
): Promise<Column[]> {
  const plain = members.filter(({ shape, declared }) => declared || typeof shape === "string");
  const { rows } = await source.database.query<TextRow>(
    `SELECT ${[...plain.map(({ value }) => value), "NULL"]} FROM ${from} LIMIT ${HEAD_ROWS}`,
  );
  const texts = plain.map((member, i): TextColumn => ({
    ...member,
    head: rows.map((row) => row[i]),
    // "JSON" stands for a mix of kinds.
    written: member.shape === "VARCHAR" || member.shape === "JSON" ? "quoted" : "unquoted",
  }));
  const typed = await typedColumns(texts, from, source);
  return await Array.fromAsync(members, async (member) => {
    if (plain.includes(member)) return typed[plain.indexOf(member)];
    // Uses and declarations go by the names of columns, not of what is nested in them.
    const inner: Source = { ...source, uses: () => new Set(), declared: new Map() };
    const { name, value } = member;
    const column = source.declared.get(name.toLowerCase());
    const type = withDeclared(await nestedType(member, from, inner), column);
    return { name, type, value: converted(value, type, { declaredFor: column && name }) };
  });
}

async function nestedType(
  { name, shape, value }: Member,
  from: string,
  source: Source,
): Promise<SqlType> {
  if (Array.isArray(shape)) {
    const elements = `(SELECT unnest(${elementsOf(value)}) AS v FROM ${from})`;
    const [{ type }] = await columnsOf([{ name, shape: shape[0], value: "v" }], elements, source);
    return { kind: "array", element: type };
  }
  const members = Object.entries(shape)
    .map(([name, shape]) => ({ name, shape, value: memberOf(value, name) }));
  const columns = await columnsOf(members, from, source);
  return { kind: "struct", fields: columns.map(({ name, type }) => ({ name, type })) };
}
