// The rows that a case gives, as a table.
import { textsOf } from "../../dsl/model/kinds.ts";
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { userSqlOf } from "../../dsl/model/reads.ts";
import { nearMiss, quoted, unknown } from "../../dsl/source/diagnostic.ts";
import { codeOf } from "../../dsl/sql/lexer.ts";
import { nameParts } from "../../dsl/sql/names.ts";
import { text } from "../duckdb/sql.ts";
import type { Field, SqlType } from "../duckdb/types.ts";
import type { Use, Uses } from "../samples/column_uses.ts";
import { converted, isCastable } from "../samples/conversions.ts";
import { type Declared, withDeclared } from "../samples/declared_columns.ts";
import { guessType } from "../samples/guesses.ts";
import { checkNames, type Reading } from "../samples/reading.ts";

type Row = Readonly<Record<string, unknown>>;

export interface Given {
  readonly rows: readonly Row[];
  readonly declared: Declared;
  /** The names in the test that may be this table's columns. */
  readonly named: readonly string[];
  readonly uses: Uses;
}

export function readGiven({ rows, declared, named, uses }: Given): Reading {
  for (const row of rows) checkNames(Object.keys(row));
  const declaredNames = [...declared.values()].map(({ name }) => name);
  const known = distinct([...declaredNames, ...named]);
  refuseUnknown(rows, known, declaredNames);
  // An empty table has whichever columns the test needs.
  const names = rows.length > 0
    ? distinct([...declaredNames, ...rows.flatMap(Object.keys)])
    : known;
  if (names.length === 0) names.push("_");

  const columns = names.map((name, i) => {
    const cells = rows.map((row) => cellOf(row, name));
    const column = declared.get(name.toLowerCase());
    const type = column?.type ?? withDeclared(typeOf(name, cells, uses(name)), column);
    for (const cell of cells) refuseUnknownMembers(cell, type);
    // Planning the checks of a conversion would take most of a case's time.
    const texts = cells.map(asText).filter((cell) => cell !== null);
    if (texts.length === 0) return { name, type, value: "NULL" };
    if (texts.every((cell) => isCastable(String(cell), type))) {
      return { name, type, value: `c${i}` };
    }
    return { name, type, value: converted(`c${i}`, type, { declaredFor: column && name }) };
  });
  const tuples = (rows.length > 0 ? rows : [{}])
    .map((row) => `(${names.map((name) => literalOf(cellOf(row, name)))})`);
  const from = `(VALUES ${tuples}) AS t(${names.map((_, i) => `c${i}`)}) LIMIT ${rows.length}`;
  return { from, columns };
}

/** A misspelt column would leave the right one NULL, and the count might still come out right. */
function refuseUnknown(rows: readonly Row[], known: string[], declared: string[]): void {
  for (const row of rows) {
    const absent = known.filter((name) => !has(Object.keys(row), name));
    for (const name of Object.keys(row).filter((name) => !has(known, name))) {
      if (declared.length > 0) throw new Error(unknown("column", name, declared));
      const isStray = name.length > 3 && !rows.every((other) => has(Object.keys(other), name));
      if (isStray && nearMiss(name, absent)) throw new Error(unknown("column", name, absent));
    }
  }
}

function refuseUnknownMembers(cell: unknown, type: SqlType): void {
  if (typeof type === "string" || !isNested(cell)) {
    if (isNested(cell)) throw new Error(`${JSON.stringify(asText(cell))} is no ${type}.`);
    return;
  }
  for (const [key, value] of Object.entries(cell)) {
    if (type.kind === "array") refuseUnknownMembers(value, type.element);
    if (type.kind === "map") refuseUnknownMembers(value, type.value);
    if (type.kind !== "struct") continue;
    const member = type.fields.find(({ name }) => name === key);
    if (!member) throw new Error(unknown("field", key, type.fields.map(({ name }) => name)));
    refuseUnknownMembers(value, member.type);
  }
}

function typeOf(name: string, cells: readonly unknown[], uses: ReadonlySet<Use>): SqlType {
  const values = cells.filter((cell) => cell !== null && cell !== undefined);
  if (!values.some(isNested)) {
    // YAML gives `1.50` as text, to keep its spelling. It gives `1.5` as text only if in quotes.
    const isQuoted = (value: unknown): boolean =>
      typeof value === "string" && ["true", "false", String(Number(value))].includes(value);
    const isNumber = (value: unknown): boolean => typeof value === "number";
    const written = values.some(isQuoted)
      ? "quoted"
      : values.every(isNumber)
      ? "unquoted"
      : undefined;
    return guessType(values.map((value) => asText(value) as string), { uses, written });
  }
  if (values.every(Array.isArray)) {
    return { kind: "array", element: typeOf(name, values.flat(), uses) };
  }
  if (!values.every(isNested) || values.some(Array.isArray)) {
    throw new Error(`The column ${quoted(name)} mixes lists, mappings and plain values.`);
  }
  const fields = [...new Set(values.flatMap(Object.keys))].map((name): Field => ({
    name,
    type: typeOf(name, values.map((value) => value[name]), uses),
  }));
  return { kind: "struct", fields };
}

function isNested(value: unknown): value is Row {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

/** The same value, with text in place of each number, boolean and date. */
function asText(value: unknown): unknown {
  if (value === null || value === undefined) return null;
  if (Array.isArray(value)) return value.map(asText);
  if (!isNested(value)) return value instanceof Date ? value.toISOString() : String(value);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, asText(member)]));
}

function literalOf(cell: unknown): string {
  const value = asText(cell);
  if (value === null) return "NULL::VARCHAR";
  return text(typeof value === "string" ? value : JSON.stringify(value));
}

function cellOf(row: Row, column: string): unknown {
  return Object.entries(row).find(([name]) => has([column], name))?.[1];
}

function has(names: readonly string[], name: string): boolean {
  return names.some((other) => other.toLowerCase() === name.toLowerCase());
}

function distinct(names: readonly string[]): string[] {
  return names.filter((name, i) => !has(names.slice(0, i), name));
}

/**
 * The names in a test that may be the columns of one table. In SQL, a bare name that another
 * table has (`taken`) is that table's.
 */
export function columnsNamedIn(test: DataTest, taken: readonly string[]): string[] {
  const inSql = userSqlOf(test).map(codeOf).flatMap((code) =>
    code.flatMap(({ kind, text }, i) => {
      const [before, after] = [code[i - 1]?.text.toLowerCase(), code[i + 1]?.text];
      const isName = kind === "quotedName" || kind === "word" && !/^current_/i.test(text);
      if (!isName || after === "(" || after === ".") return [];
      const [{ text: name }] = nameParts(text);
      const isAlias = code.some((other, at) =>
        other.text === text && /^as$/i.test(code[at - 1]?.text)
      );
      return before === "." || !isAlias && !has(taken, name) ? [name] : [];
    })
  );
  const inFields = textsOf(test, ({ holds }) => holds === "column");
  return [...inFields.map((name) => nameParts(name)[0].text), ...inSql];
}
