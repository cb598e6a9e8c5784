import type { Database } from "../duckdb/database.ts";
import { identifier } from "../duckdb/sql.ts";
import { type Field, isNumber, type Relation } from "../duckdb/types.ts";

export interface ColumnProfile extends Field {
  /** How many of its values are not NULL. */
  readonly filled: number;
  /** Its least and greatest value, if it holds numbers. */
  readonly extent?: readonly [number, number];
}

export interface TableProfile {
  readonly rows: number;
  readonly columns: readonly ColumnProfile[];
}

export async function profile(
  { sql, fields }: Relation,
  database: Database,
): Promise<TableProfile> {
  const measures = fields.map(({ name, type }) => {
    const column = identifier(name);
    const extent = isNumber(type) ? `, min(${column}), max(${column})` : "";
    return `[count(${column})::DOUBLE${extent}]`;
  });
  const { rows: [[rows, ...columns]] } = await database.query<[string, ...unknown[][]]>(
    `SELECT count(*), ${measures} FROM ${sql}`,
  );
  return {
    rows: Number(rows),
    columns: fields.map((field, i) => {
      const [filled, min, max] = columns[i].map(Number);
      return { ...field, filled, extent: filled > 0 && min !== undefined ? [min, max] : undefined };
    }),
  };
}
