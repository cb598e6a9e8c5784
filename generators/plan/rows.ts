// The rows that a check reads, and the names of their columns.
import { canonicalType } from "../../dsl/model/column_types.ts";
import type { TableShape } from "../../dsl/model/flowgroup.ts";
import { claimName, nameKey, nameParts, sparkIdentifier, sparkName } from "../../dsl/sql/names.ts";
import { codeOf } from "../../dsl/sql/lexer.ts";
import { escapeVariables, parenthesized } from "../../dsl/sql/text.ts";

export interface Rows {
  /** What follows FROM. */
  readonly from: string;
  /** What follows WHERE, in parentheses. */
  readonly filter?: string;
}

/** An expression, with its type where a declaration gives one. */
export interface Operand {
  readonly sql: string;
  readonly type?: string;
}

/** Finds the declaration of a table. */
export type Shapes = (table: string) => TableShape | undefined;

const SHAPES = new WeakMap<readonly TableShape[], ReadonlyMap<string, TableShape>>();

export function shapesOf(tables: readonly TableShape[] | undefined): Shapes {
  if (!tables) return () => undefined;
  const byName = SHAPES.getOrInsertComputed(
    tables,
    () => new Map(tables.map((shape) => [nameKey(shape.name), shape])),
  );
  return (table) => byName.get(nameKey(table));
}

const TYPES = new WeakMap<TableShape, ReadonlyMap<string, string | null>>();

/** A table keeps its name, so that the user's SQL may use it. */
export class TableRows implements Rows {
  readonly from: string;
  readonly filter?: string;
  readonly qualifier: string;
  private readonly shape?: TableShape;

  constructor({ source, filter }: { source: string; filter?: string }, shapes: Shapes) {
    this.from = sparkName(source);
    this.filter = filter && userSql(filter);
    this.qualifier = this.from.includes("`")
      ? sparkIdentifier(nameParts(source).at(-1)!)
      : this.from.slice(this.from.lastIndexOf(".") + 1);
    this.shape = shapes(source);
  }

  /** The declared columns that identify a row. */
  get key(): readonly string[] {
    return this.shape?.key ?? [];
  }

  /** Unqualified, a missing column such as `user` would resolve to a function, and pass. */
  column(name: string, qualifier: string = this.qualifier): Operand {
    return { sql: `${qualifier}.${sparkName(name)}`, type: this.typeOf(name) };
  }

  private typeOf(column: string): string | undefined {
    if (!this.shape) return undefined;
    const types = TYPES.getOrInsertComputed(
      this.shape,
      ({ columns }) =>
        new Map(Object.entries(columns).map(([name, type]) => [nameKey(name), type])),
    );
    const type = types.get(nameKey(column));
    return type ? canonicalType(type) : undefined;
  }
}

/** A user's condition, aggregate or query, safe to stand inside other SQL. */
export function userSql(sql: string): string {
  return parenthesized(escapeVariables(sql));
}

/** The FROM and WHERE clauses for the rows that also meet `conditions`. */
export function clausesOf({ from, filter }: Rows, ...conditions: string[]): string {
  const all = (filter ? [filter, ...conditions] : conditions).filter((each) => each !== "true");
  if (all.length === 0) return `FROM ${from}`;
  // Spark reads `FROM t WHERE (name)` as the table alias WHERE, with a list of column names.
  if (all.length === 1 && all[0] === filter && isOneWord(filter)) all.push("true");
  const guarded = all.map((each) => all.length > 1 && each !== filter ? `(${each})` : each);
  return `FROM ${from}\nWHERE ${guarded.join("\n  AND ")}`;
}

function isOneWord(filter: string): boolean {
  return !/^[\w ().]+[<=>]/.test(filter) && codeOf(filter).length === 3;
}

/** Each of `columns` once, with a name that Delta can store and that is not yet `taken`. */
export function outputsOf(columns: readonly string[], taken: Set<string>): Map<string, string> {
  const outputs = new Map<string, string>();
  const seen = new Set<string>();
  for (const column of columns) {
    if (seen.size === seen.add(nameKey(column)).size) continue;
    const word = /^\w+$/.test(column)
      ? column
      : nameParts(column).map(({ text }) => text).join("_").replace(/[^\p{L}\p{N}_]+/gu, "_");
    outputs.set(column, sparkName(claimName(word, taken)));
  }
  return outputs;
}

/** The items of a select list that give `outputs`. */
export function selected(rows: TableRows, outputs: ReadonlyMap<string, string>): string[] {
  return [...outputs].map(([column, name]) => {
    const { sql } = rows.column(column);
    return name === column ? sql : `${sql} AS ${name}`;
  });
}
