// What the compiler knows of a table's columns.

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

/** The row type of a table handle. */
export type RowOf<Handle extends Table<unknown>> = NonNullable<Handle["~row"]>;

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
 * A source from which `Row` is inferred as its known columns. In a user's generic function those
 * are the constraint's or none, so the checks on a column's type are not left undecided.
 */
export type KnownSource<Row> =
  | string
  | {
    readonly name: string;
    readonly "~row"?: { [Name in keyof Row]: Row[Name] } | NonNullable<unknown> | null;
  };

/** `Row`, or any row if none of its columns is known. */
export type Known<Row> = Row & ([keyof Row] extends [never] ? AnyRow : unknown);

/** The type of the column or struct field `Name`. */
export type TypeAt<Row, Name> = string extends keyof Known<Row> ? unknown
  : Name extends keyof Row ? Row[Name]
  : Name extends `${infer Struct extends keyof Row & string}.${infer Field}`
    ? TypeAt<NonNullable<Row[Struct]>, Field>
  : unknown;

/** A row of a case. It may break any rule, so each column may be NULL or hold an unlisted value. */
export type CaseRow<Row> = { readonly [Name in keyof Row]?: CaseValue<Row[Name]> | null };

/** How a case may write a value of type `T`. */
export type CaseValue<T> = unknown extends T ? unknown
  : T extends number | bigint ? number | bigint | `${number}`
  : T extends Date ? Date | string
  : T extends string | Uint8Array ? string
  : T extends boolean ? boolean
  : CaseRow<T>;
