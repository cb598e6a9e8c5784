// JSON: an array of objects, or one object after another.

import { identifier, text } from "../duckdb/sql.ts";
import type { Field, SqlType } from "../duckdb/types.ts";
import { converted, elementsOf, memberOf } from "./conversions.ts";
import { checkNames, type Reading, type Source } from "./reading.ts";
import { literalPath } from "./sample_files.ts";
import { guessTypes, HEAD_ROWS, type TextRow } from "./text_columns.ts";

/** What `json_group_structure` finds: a type's name, or an array or object of such. */
type Shape = string | Shape[] | { [key: string]: Shape };

/** A key of the objects in some rows, and its value there as SQL. */
interface Member {
  readonly name: string;
  readonly shape: Shape;
  readonly value: string;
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

  const members = names.map((name) => ({ name, shape: shape[name], value: identifier(name) }));
  const typeOf = (name: string): SqlType | undefined => declared.get(name.toLowerCase())?.type;
  const guessed = await fieldsOf(members.filter(({ name }) => !typeOf(name)), staging, source);
  const columns = members.map(({ name, value }) => {
    const type = typeOf(name) ?? guessed.find((field) => field.name === name)!.type;
    return { name, type, value: converted(value, type, { declaredFor: typeOf(name) && name }) };
  });
  return { from: staging, columns };
}

async function fieldsOf(
  members: readonly Member[],
  rows: string,
  source: Source,
): Promise<Field[]> {
  const scalars = members.filter(({ shape }) => typeof shape === "string");
  const columns = scalars.map(({ name, shape, value }) => {
    // "JSON" stands for a mix of kinds.
    const written = shape === "VARCHAR" || shape === "JSON" ? "quoted" : "unquoted";
    return { value, hints: { uses: source.uses(name), written } } as const;
  });
  const { rows: head } = await source.database.query<TextRow>(
    `SELECT ${[...scalars.map(({ value }) => value), "NULL"]} FROM ${rows} LIMIT ${HEAD_ROWS}`,
  );
  const types = await guessTypes(rows, columns, head, source.database);
  return await Array.fromAsync(members, async (member) => ({
    name: member.name,
    type: types[scalars.indexOf(member)] ?? await nestedType(member, rows, source),
  }));
}

async function nestedType(
  { name, shape, value }: Member,
  rows: string,
  source: Source,
): Promise<SqlType> {
  if (Array.isArray(shape)) {
    const elements = `(SELECT unnest(${elementsOf(value)}) AS v FROM ${rows})`;
    const [{ type }] = await fieldsOf([{ name, shape: shape[0], value: "v" }], elements, source);
    return { kind: "array", element: type };
  }
  const members = Object.entries(shape)
    .map(([name, shape]) => ({ name, shape, value: memberOf(value, name) }));
  return { kind: "struct", fields: await fieldsOf(members, rows, source) };
}
