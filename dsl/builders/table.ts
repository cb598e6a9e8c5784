/** A table or view whose columns are those of `Row`. */
export interface Table<Row> {
  /** Its name, which may hold tokens. */
  readonly name: string;
  /** Carries the row type for the compiler. Never set. */
  readonly "~row"?: Row;
}

/** A table handle, or a plain name, which opts out of column checks. */
export type Source<Row> = Table<Row> | string;

/** The row of a table that is given by name: it may have any column. */
export type AnyRow = Record<string, unknown>;

/** The name of a column of `Row`, or a path into one of its structs. */
export type Column<Row> = (keyof Row & string) | StructPath<Row>;

/** A dotted path to a field of a struct column. */
export type StructPath<Row> = {
  [Name in keyof Row & string]: NonNullable<Row[Name]> extends
    Date | readonly unknown[] | Uint8Array ? never
    : NonNullable<Row[Name]> extends object ? `${Name}.${Column<NonNullable<Row[Name]>>}`
    : never;
}[keyof Row & string];

/** One or more columns of `Row`. */
export type Columns<Row> = readonly [Column<Row>, ...Column<Row>[]];

/** One column of `Row` for each of `Key`. */
export type Matching<Key extends readonly unknown[], Row> = {
  readonly [Index in keyof Key]: Column<Row>;
};

/**
 * Names a table and its row type, so that its columns autocomplete and are checked.
 *
 * ```ts
 * import { table, uniqueness } from "@plumbline/plumbline";
 *
 * const orders = table<{ order_id: number; amount: number | null }>("${catalog}.silver.orders");
 * uniqueness({ source: orders, columns: ["order_id"] });
 * ```
 */
export function table<Row = AnyRow>(name: string): Table<Row> {
  return Object.freeze({ name });
}

export function tableName(source: Source<unknown>): string {
  return typeof source === "string" ? source : source?.name;
}
