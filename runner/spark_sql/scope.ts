// Names are resolved here, by Spark's rules. DuckDB would take a missing column for a whole row
// or a function.
import { storageError } from "../result_columns.ts";
import { quoted, suggestion } from "../../dsl/source/diagnostic.ts";
import { sparkIdentifier } from "../../dsl/sql/names.ts";
import { text } from "../duckdb/sql.ts";
import { type Field, structFields } from "../duckdb/types.ts";
import type { Star } from "./parser/tree.ts";
import { refuse } from "./refusal.ts";
import { refuseTypes, type TypedSql } from "./value.ts";

/** A column, where a query can name it. */
export interface Attribute extends TypedSql, Field {
  /** The table's alias, or the parts of its name. */
  readonly qualifier: readonly string[];
  /** One side's copy of a USING column, which only a qualified name reaches. */
  readonly isHidden?: boolean;
}

/** The columns that a name may mean, in groups from the nearest to the farthest. */
export type Scope = readonly (readonly Attribute[])[];

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** A dotted name as Spark SQL. */
export function dottedName(path: readonly string[]): string {
  return path.map((text) => sparkIdentifier({ text, isQuoted: false })).join(".");
}

export function refuseRepeatedNames(names: readonly string[]): void {
  const error = storageError(names);
  if (error) throw error;
}

function columnsUnder(
  qualifier: readonly string[],
  columns: readonly Attribute[],
): Attribute[] {
  if (qualifier.length === 0) return columns.filter(({ isHidden }) => !isHidden);
  return columns.filter((column) =>
    sameName(column.qualifier.slice(-qualifier.length).join("\0"), qualifier.join("\0"))
  );
}

/** `path` is a column's name, with any qualifier before it and any struct fields after it. */
export function resolve(path: readonly string[], scope: Scope): TypedSql {
  for (const columns of scope) {
    for (let at = path.length - 1; at >= 0; at--) {
      const namesakes = columns.filter(({ name }) => sameName(name, path[at]));
      const found = columnsUnder(path.slice(0, at), namesakes);
      if (found.length > 1) throw new Error(`The column ${quoted(path.join("."))} is ambiguous`);
      if (found.length === 0) continue;
      const [{ sql, type }] = found;
      return path.slice(at + 1).reduce<TypedSql>(fieldOf, { sql, type });
    }
  }
  const ofTable = path.length > 1 ? columnsUnder(path.slice(0, 1), scope.flat()) : [];
  throw missing("column", path, ofTable.length > 0 ? ofTable : scope.flat());
}

export function fieldOf(struct: TypedSql, name: string): TypedSql {
  const { sql, type } = struct;
  if (type === "void") return struct;
  if (typeof type === "object" && type.kind === "map" && type.key === "string") {
    return { sql: `map_extract_value(${sql}, ${text(name)})`, type: type.value };
  }
  if (typeof type === "string" || type.kind !== "struct") refuseTypes(`.${name}`, [struct]);
  const field = type.fields.find((field) => sameName(field.name, name));
  if (!field) throw missing("field", [name], type.fields);
  return { sql: `struct_extract(${sql}, ${text(field.name)})`, type: field.type };
}

/** The columns or fields that a `*` stands for. */
export function expandStar(
  { qualifier, except }: Star,
  columns: readonly Attribute[],
): Attribute[] {
  let chosen = columnsUnder(qualifier, columns);
  if (chosen.length === 0) {
    const struct = qualifier.length > 0 ? resolve(qualifier, [columns]) : refuse("* without FROM");
    chosen = structFields(struct.type).map(({ name }) => ({
      ...fieldOf(struct, name),
      name,
      qualifier: [],
    }));
    if (chosen.length === 0) refuseTypes(".*", [struct]);
  }
  const dropped = except.map((path) => resolve(path, [chosen]).sql);
  const kept = chosen.filter(({ sql }) => !dropped.includes(sql));
  if (kept.length !== chosen.length - dropped.length) refuse("EXCEPT of a field inside a struct");
  return kept.map((column) => ({ ...column, isHidden: false }));
}

function missing(what: string, path: readonly string[], fields: readonly Field[]): Error {
  const names = [...new Set(fields.map(({ name }) => name))];
  const others = names.filter((name) => !sameName(name, path.at(-1)!));
  const hint = suggestion(path.at(-1)!, others, `The ${what}s are: ${names.join(", ") || "none"}`);
  return new Error(`There is no ${what} ${quoted(path.join("."))}. ${hint}`);
}
