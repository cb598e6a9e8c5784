import type { Database } from "../duckdb/database.ts";
import { identifier } from "../duckdb/sql.ts";
import { type Field, isNested, isNumber, type Relation } from "../duckdb/types.ts";

/** A text column with more values than about this many has none listed. */
const FEW = 15;

export interface ColumnProfile extends Field {
  /** How many of its values are not NULL. */
  readonly filled: number;
  /** Roughly how many of them differ. */
  readonly distinct: number;
  /** Its least and greatest value, if it holds numbers. */
  readonly extent?: readonly [number, number];
  /** Its values in order, if it holds few texts. */
  readonly values?: readonly string[];
}

export interface TableProfile {
  readonly rows: number;
  readonly columns: readonly ColumnProfile[];
}

export async function profile(
  { sql, fields }: Relation,
  database: Database,
): Promise<TableProfile> {
  async function aggregated(measures: string[]): Promise<unknown[]> {
    return (await database.query(`SELECT ${["count(*)", ...measures]} FROM ${sql}`)).rows[0];
  }

  const [rows, ...figures] = await aggregated(fields.map(({ name, type }) => {
    const column = identifier(name);
    const distinct = isNested(type) ? "0" : `approx_count_distinct(${column})`;
    const extent = isNumber(type) ? `, min(${column}), max(${column})` : "";
    return `[count(${column})::DOUBLE, ${distinct}${extent}]`;
  }));
  const columns = fields.map((field, i): ColumnProfile => {
    const [filled, distinct, min, max] = (figures[i] as unknown[]).map(Number);
    const extent = filled > 0 && min !== undefined ? [min, max] as const : undefined;
    return { ...field, filled, distinct, extent };
  });

  const [, ...lists] = await aggregated(
    columns.map(({ name, type, distinct }) =>
      type === "string" && distinct <= FEW ? `map_keys(histogram(${identifier(name)}))` : "NULL"
    ),
  );
  return {
    rows: Number(rows),
    columns: columns.map((column, i) => ({ ...column, values: lists[i] as string[] ?? undefined })),
  };
}
