// The nine test types. The schema repeats each rule that these types state.
import { build, type TestBuilder } from "./builder.ts";
import type {
  Amount,
  Bound,
  ExpectationOptions,
  NullableOptions,
  RowOptions,
  TestOptions,
} from "./options.ts";
import type { AnyRow, Column, Columns, Matching, Source } from "./table.ts";

/** The options of {@link rowCount}. */
export interface RowCountOptions extends TestOptions {
  /** The two tables or views to compare. */
  readonly source: readonly [Source<unknown>, Source<unknown>];
  /** A SQL condition: only rows that meet it are counted, in both tables. */
  readonly filter?: string;
  /** The difference allowed: a count, or a share of the first table's rows. Default: 0. */
  readonly tolerance?: Amount;
}

/** Two tables have the same number of rows. */
export function rowCount(options: RowCountOptions): TestBuilder {
  return build("row_count", options);
}

/** The options of {@link uniqueness}. */
export interface UniquenessOptions<Row> extends NullableOptions<Row> {
  /** The columns whose combined value must be unique. */
  readonly columns: NoInfer<Columns<Row>>;
}

/**
 * No two rows share a key. NULLs count as equal, unless `allowNulls` leaves them out.
 *
 * ```ts
 * import { uniqueness } from "@plumbline/plumbline";
 *
 * uniqueness({ source: "silver.orders", columns: ["order_id"] }).onViolation("warn");
 * ```
 */
export function uniqueness<Row = AnyRow>(options: UniquenessOptions<Row>): TestBuilder {
  return build("uniqueness", options);
}

/** The options of {@link referentialIntegrity}. */
export interface ReferentialIntegrityOptions<Row, Parent, Key extends Columns<Row>>
  extends NullableOptions<Row> {
  /** The table or view that holds the parent rows. */
  readonly reference: Source<Parent>;
  /** The foreign key in `source`. */
  readonly sourceColumns: Key;
  /** The key in `reference`, in the same order. */
  readonly referenceColumns: NoInfer<Matching<Key, Parent>>;
}

/** Every foreign key has a parent row. By default a key with a NULL part passes. */
export function referentialIntegrity<
  Row = AnyRow,
  Parent = AnyRow,
  const Key extends Columns<Row> = Columns<Row>,
>(
  options: ReferentialIntegrityOptions<Row, Parent, Key>,
): TestBuilder {
  return build("referential_integrity", options);
}

/** The options of {@link completeness}. */
export interface CompletenessOptions<Row> extends RowOptions<Row> {
  /** The columns that must not be NULL. */
  readonly requiredColumns: NoInfer<Columns<Row>>;
}

/** Required columns are never NULL. */
export function completeness<Row = AnyRow>(options: CompletenessOptions<Row>): TestBuilder {
  return build("completeness", options);
}

/** The options of {@link range}. */
export interface RangeOptions<Row> extends NullableOptions<Row> {
  /** The column to check. */
  readonly column: NoInfer<Column<Row>>;
  /** The lowest value allowed. */
  readonly minValue?: Bound;
  /** The highest value allowed. */
  readonly maxValue?: Bound;
}

/** A range has a `minValue`, a `maxValue` or both. */
export type AtLeastOneBound = { readonly minValue: Bound } | { readonly maxValue: Bound };

/**
 * A column stays within inclusive bounds. By default NULL passes.
 *
 * ```ts
 * import { range } from "@plumbline/plumbline";
 *
 * range({ source: "orders", column: "amount", minValue: 0n, maxValue: "1000000000000000.01" });
 * range({ source: "orders", column: "ordered_on", maxValue: "current_date()" });
 * ```
 */
export function range<Row = AnyRow>(options: RangeOptions<Row> & AtLeastOneBound): TestBuilder {
  return build("range", options);
}

/** The options of {@link schemaMatch}. */
export interface SchemaMatchOptions extends TestOptions {
  /** The table to check, as `catalog.schema.table`. */
  readonly source: Source<unknown>;
  /** The table with the expected schema, as `catalog.schema.table`. */
  readonly reference: Source<unknown>;
}

/** Two tables have the same columns and types. */
export function schemaMatch(options: SchemaMatchOptions): TestBuilder {
  return build("schema_match", options);
}

/** The options of {@link allLookupsFound}. */
export interface AllLookupsFoundOptions<Row, Lookup, Key extends Columns<Row>, LookupKey>
  extends NullableOptions<Row> {
  /** The table or view to look rows up in. */
  readonly lookupTable: Source<Lookup>;
  /** The key in `source`. */
  readonly lookupColumns: Key;
  /** The key in `lookupTable`, in the same order. */
  readonly lookupKeyColumns?: LookupKey;
  /** The key in `lookupTable` or, beside `lookupKeyColumns`, its columns that must not be NULL. */
  readonly lookupResultColumns: NoInfer<
    [LookupKey] extends [undefined] ? Matching<Key, Lookup> : Columns<Lookup>
  >;
}

/** Every row resolves against a lookup table. By default a key with a NULL part fails. */
export function allLookupsFound<
  Row = AnyRow,
  Lookup = AnyRow,
  const Key extends Columns<Row> = Columns<Row>,
  const LookupKey extends Matching<Key, Lookup> | undefined = undefined,
>(options: AllLookupsFoundOptions<Row, Lookup, Key, LookupKey>): TestBuilder {
  return build("all_lookups_found", options);
}

/** The options of {@link customSql}. */
export interface CustomSqlOptions extends Partial<RowOptions<unknown>> {
  /** One Spark SQL query. */
  readonly sql: string;
  /** The conditions that judge each row. Without them, every row violates. */
  readonly expectations?: readonly ExpectationOptions[];
}

/** A query returns no rows, or only rows that meet the expectations. */
export function customSql(options: CustomSqlOptions): TestBuilder {
  return build("custom_sql", options);
}

/** The options of {@link customExpectations}. */
export interface CustomExpectationsOptions extends RowOptions<unknown> {
  /** The conditions that judge each row. */
  readonly expectations: readonly ExpectationOptions[];
}

/** Every row meets the expectations. */
export function customExpectations(options: CustomExpectationsOptions): TestBuilder {
  return build("custom_expectations", options);
}
