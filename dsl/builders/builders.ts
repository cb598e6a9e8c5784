// One function for each test type. The schema repeats each rule that these types state, other
// than those about a column's name and type.
import { build, expectationNames, schemaAndTable, tagOf, type TestBuilder } from "./builder.ts";
import type * as Of from "./fields.gen.ts";
import type { FittingBound, FittingKey, ForColumn, TimeColumn, ValueOf } from "./fit.ts";
import type { Amount, Bound, Refined, Token } from "./options.ts";
import type { AnyRow, Column, Columns, Known, KnownSource, Matching, Source } from "./rows.ts";

/** The options of {@link rowCount}. */
export type RowCountOptions<Row = AnyRow, Other = AnyRow> = Of.RowCountFields<Row, Other>;

/** Two tables have the same number of rows. */
export function rowCount<Row = AnyRow, Other = AnyRow>(
  options: RowCountOptions<Row, Other>,
): TestBuilder {
  return build("row_count", options);
}

/** The options of {@link uniqueness}. */
export type UniquenessOptions<Row> = Of.UniquenessFields<Row>;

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
export type ReferentialIntegrityOptions<
  Row,
  Parent,
  Key extends Columns<Known<Row>>,
  ParentKey = Matching<Key, Known<Parent>>,
> = Refined<Of.ReferentialIntegrityFields<Known<Row>, Known<Parent>>, {
  source: KnownSource<Row>;
  reference: KnownSource<Parent>;
  sourceColumns: Key;
  referenceColumns: FittingKey<Row, Key, Parent, ParentKey>;
}>;

/** Every foreign key has a parent row. By default a key with a NULL part passes. */
export function referentialIntegrity<
  Row = AnyRow,
  Parent = AnyRow,
  const Key extends Columns<Known<Row>> = Columns<Known<Row>>,
  const ParentKey extends Matching<Key, Known<Parent>> = Matching<Key, Known<Parent>>,
>(options: ReferentialIntegrityOptions<Row, Parent, Key, ParentKey>): TestBuilder {
  return build("referential_integrity", options);
}

/** The options of {@link completeness}. */
export type CompletenessOptions<Row> = Of.CompletenessFields<Row>;

/** Required columns are never NULL. */
export function completeness<Row = AnyRow>(options: CompletenessOptions<Row>): TestBuilder {
  return build("completeness", options);
}

/** The options of {@link range}. */
export type RangeOptions<Row, Name = Column<Known<Row>>, Min = string, Max = string> = Refined<
  Of.RangeFields<Known<Row>>,
  {
    source: KnownSource<Row>;
    column: Name;
    minValue: FittingBound<Row, Name, Min>;
    maxValue: FittingBound<Row, Name, Max>;
  }
>;

/** There is a `minValue`, a `maxValue` or both. */
export type AtLeastOneBound = { readonly minValue: NonNullable<unknown> } | {
  readonly maxValue: NonNullable<unknown>;
};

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
export function range<
  Row = AnyRow,
  Name extends Column<Known<Row>> = Column<Known<Row>>,
  const Min extends Bound = Bound,
  const Max extends Bound = Bound,
>(options: RangeOptions<Row, Name, Min, Max> & AtLeastOneBound): TestBuilder {
  return build("range", options);
}

/** The options of {@link schemaMatch}. */
export type SchemaMatchOptions<Row = AnyRow, Other = AnyRow> = Of.SchemaMatchFields<Row, Other>;

/** Two tables have the same columns and types. */
export function schemaMatch<Row = AnyRow, Other = AnyRow>(
  options: SchemaMatchOptions<Row, Other>,
): TestBuilder {
  return build("schema_match", options);
}

/** The options of {@link allLookupsFound}. */
export type AllLookupsFoundOptions<
  Row,
  Lookup,
  Key extends Columns<Known<Row>>,
  LookupKey,
  Results = Columns<Known<Lookup>>,
> = Refined<Of.AllLookupsFoundFields<Known<Row>, Known<Lookup>>, {
  source: KnownSource<Row>;
  lookupTable: KnownSource<Lookup>;
  lookupColumns: Key;
  lookupKeyColumns: FittingKey<Row, Key, Lookup, LookupKey>;
  lookupResultColumns: [LookupKey] extends [undefined]
    ? Results extends Matching<Key, Known<Lookup>> ? FittingKey<Row, Key, Lookup, Results>
    : Matching<Key, Known<Lookup>>
    : Results;
}>;

/** Every row resolves against a lookup table. By default a key with a NULL part fails. */
export function allLookupsFound<
  Row = AnyRow,
  Lookup = AnyRow,
  const Key extends Columns<Known<Row>> = Columns<Known<Row>>,
  const LookupKey extends Matching<Key, Known<Lookup>> | undefined = undefined,
  const Results extends Columns<Known<Lookup>> = Columns<Known<Lookup>>,
>(options: AllLookupsFoundOptions<Row, Lookup, Key, LookupKey, Results>): TestBuilder {
  return build("all_lookups_found", options);
}

/** The options of {@link customSql}. Its query may read any table, so its cases may give any. */
export type CustomSqlOptions = Refined<Of.CustomSqlFields, { source: Source<unknown> }>;

/** A query returns no rows, or only rows that meet the expectations. */
export function customSql(options: CustomSqlOptions): TestBuilder {
  return build("custom_sql", options, (fields) => {
    const names = expectationNames(fields);
    return [
      schemaAndTable(fields.source),
      names,
      tagOf(!names.length && fields.sql || fields.filter),
    ];
  });
}

/** The options of {@link customExpectations}. */
export type CustomExpectationsOptions<Row = AnyRow> = Of.CustomExpectationsFields<Row>;

/** Every row meets the expectations. */
export function customExpectations<Row = AnyRow>(
  options: CustomExpectationsOptions<Row>,
): TestBuilder {
  return build("custom_expectations", options);
}

/** The options of {@link acceptedValues}. */
export type AcceptedValuesOptions<Row, Name> = Refined<Of.AcceptedValuesFields<Row>, {
  column: Name;
  values: readonly NoInfer<ValueOf<Row, Name> | ForColumn<Name>>[];
}>;

/**
 * A column holds only the listed values. By default NULL passes.
 *
 * ```ts
 * import { acceptedValues } from "@plumbline/plumbline";
 *
 * acceptedValues({ source: "orders", column: "status", values: ["open", "won't ship"] });
 * ```
 */
export function acceptedValues<Row = AnyRow, Name extends Column<Row> = Column<Row>>(
  options: AcceptedValuesOptions<Row, Name>,
): TestBuilder {
  return build("accepted_values", options);
}

/** The options of {@link matches}. */
export type MatchesOptions<Row> = Of.MatchesFields<Row>;

/**
 * A column matches a regular expression. By default NULL passes.
 *
 * ```ts
 * import { matches } from "@plumbline/plumbline";
 *
 * matches({ source: "products", column: "sku", pattern: /^[A-Z]{3}-\d{6}$/ });
 * ```
 */
export function matches<Row = AnyRow>(options: MatchesOptions<Row>): TestBuilder {
  return build("matches", options);
}

/** The options of {@link notEmpty}. */
export type NotEmptyOptions<Row = AnyRow> = Of.NotEmptyFields<Row>;

/** A table has at least one row. */
export function notEmpty<Row = AnyRow>(options: NotEmptyOptions<Row>): TestBuilder {
  return build("not_empty", options);
}

/** The options of {@link freshness}. */
export type FreshnessOptions<Row, Name = Column<Known<Row>>> = Refined<
  Of.FreshnessFields<Known<Row>>,
  {
    source: KnownSource<Row>;
    column: TimeColumn<Row, Name>;
    maxAge: `${number} ${"minute" | "hour" | "day"}${"s" | ""}` | Token;
  }
>;

/**
 * A table has a recent row. An empty table fails.
 *
 * ```ts
 * import { freshness } from "@plumbline/plumbline";
 *
 * freshness({ source: "orders", column: "loaded_at", maxAge: "2 hours" });
 * ```
 */
export function freshness<Row = AnyRow, Name extends Column<Known<Row>> = Column<Known<Row>>>(
  options: FreshnessOptions<Row, Name>,
): TestBuilder {
  return build("freshness", options);
}

/** The options of {@link aggregate}. */
export type AggregateOptions<Row = AnyRow> = Of.AggregateFields<Row> & AtLeastOneBound;

/** An aggregate stays within inclusive bounds. NULL and NaN violate. */
export function aggregate<Row = AnyRow>(options: AggregateOptions<Row>): TestBuilder {
  return build("aggregate", options);
}

/** The options of {@link reconciles}. */
export type ReconcilesOptions<Row = AnyRow, Other = AnyRow> = Refined<
  Of.ReconcilesFields<Row, Other>,
  { tolerance: Amount | `${number}` }
>;

/**
 * An aggregate agrees between two tables. It fails where either side is NULL.
 *
 * ```ts
 * import { reconciles } from "@plumbline/plumbline";
 *
 * reconciles({ source: "orders", reference: "ledger", aggregate: "sum(amount)", tolerance: 0.01 });
 * ```
 */
export function reconciles<Row = AnyRow, Other = AnyRow>(
  options: ReconcilesOptions<Row, Other>,
): TestBuilder {
  return build("reconciles", options, (fields) => [
    schemaAndTable(fields.source),
    schemaAndTable(fields.reference).at(-1),
    fields.aggregate,
    fields.group_by,
    tagOf(fields.filter),
  ]);
}

/** The options of {@link sameRows}. */
export type SameRowsOptions<Row = AnyRow, Other = AnyRow> = Of.SameRowsFields<Row, Other>;

/** Two tables hold the same rows, as often. NULLs count as equal. */
export function sameRows<Row = AnyRow, Other = AnyRow>(
  options: SameRowsOptions<Row, Other>,
): TestBuilder {
  return build("same_rows", options);
}

/** The options of {@link noOverlap}. */
export type NoOverlapOptions<Row = AnyRow> = Of.NoOverlapFields<Row>;

/** No period starts inside an earlier one of its group. */
export function noOverlap<Row = AnyRow>(options: NoOverlapOptions<Row>): TestBuilder {
  return build("no_overlap", options);
}

/** The options of {@link hasColumns}. */
export type HasColumnsOptions<Row = AnyRow> = Refined<Of.HasColumnsFields<Row>, {
  columns: NoInfer<Columns<Row> | { readonly [Name in Column<Row>]?: string | null }>;
}>;

/** A table has these columns: a list of names, or each name with its Spark type. */
export function hasColumns<Row = AnyRow>(options: HasColumnsOptions<Row>): TestBuilder {
  return build("has_columns", options);
}
