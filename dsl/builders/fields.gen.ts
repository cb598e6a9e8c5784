// Generated from the model's schema by `deno task model`. Do not edit.
// deno-fmt-ignore-file
import type { Action, Amount, Token } from "./options.ts";
import type { AnyRow, CaseRow, Column, Columns, Source } from "./rows.ts";
import type { ListedValue, WithTokens } from "./values.ts";

/** Rows on which a test must find a known number of violations. */
export interface CaseOptions<Row = AnyRow> {
  /** What the case shows. */
  readonly name: string;
  /** The time that the clock shows. */
  readonly now?: string;
  /** The rows of each table that the test reads. */
  readonly given: Readonly<Record<string, readonly CaseRow<Row>[]>>;
  /** How many violations the test must find. */
  readonly violations: number | Token;
}

/** The options of every test. */
export interface TestOptions<Row = AnyRow> {
  /** The test's name, unique within its flowgroup. */
  readonly name?: string;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  readonly target?: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  readonly description?: string;
  /** What a violation does to the pipeline update. Default: fail. */
  readonly onViolation?: Action;
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  readonly storeFailures?: boolean | Token;
  /** The id under which results are reported. */
  readonly testId?: string | number | bigint;
  /** Labels for `--select` and `--exclude`. */
  readonly tags?: readonly string[];
  /** Tables that the test depends on. Changes no code. */
  readonly dependsOn?: readonly Source<unknown>[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  readonly cases?: readonly NoInfer<CaseOptions<Row>>[];
}

/** Two tables have the same number of rows. */
export interface RowCountFields<Row = AnyRow, Other = AnyRow> extends TestOptions<Row | Other> {
  /** The two tables or views to compare. */
  readonly source: readonly [Source<Row>, Source<Other>];
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The difference allowed: a count, or a share of the first table's rows. */
  readonly tolerance?: Amount;
}

/** No two rows share a key. */
export interface UniquenessFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The columns whose combined value must be unique. */
  readonly columns: NoInfer<Columns<Row>>;
  /** Whether keys with a NULL part are left out, and so may repeat. */
  readonly allowNulls?: boolean | Token;
}

/** Every foreign key has a parent row. */
export interface ReferentialIntegrityFields<Row = AnyRow, Other = AnyRow> extends TestOptions<Row | Other> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The table or view that holds the parent rows. */
  readonly reference: Source<Other>;
  /** The foreign key in `source`. */
  readonly sourceColumns: NoInfer<Columns<Row>>;
  /** The key in `reference`, in the same order. */
  readonly referenceColumns: NoInfer<Columns<Other>>;
  /** Whether a key with a NULL part passes. Default: true. */
  readonly allowNulls?: boolean | Token;
}

/** Required columns are never NULL. */
export interface CompletenessFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The columns that must not be NULL. */
  readonly requiredColumns: NoInfer<Columns<Row>>;
}

/** A column stays within inclusive bounds. */
export interface RangeFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The column to check. */
  readonly column: NoInfer<Column<Row>>;
  /** The lowest number, date or timestamp allowed. */
  readonly minValue?: string | number | bigint;
  /** The highest number, date or timestamp allowed. */
  readonly maxValue?: string | number | bigint;
  /** Whether NULL passes. Default: true. */
  readonly allowNulls?: boolean | Token;
}

/** Two tables have the same columns and types. */
export interface SchemaMatchFields<Row = AnyRow, Other = AnyRow> extends TestOptions<Row | Other> {
  /** The table to check, as `catalog.schema.table`. */
  readonly source: Source<Row>;
  /** The table with the expected schema, as `catalog.schema.table`. */
  readonly reference: Source<Other>;
}

/** Every row resolves against a lookup table. */
export interface AllLookupsFoundFields<Row = AnyRow, Other = AnyRow> extends TestOptions<Row | Other> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The table or view to look rows up in. */
  readonly lookupTable: Source<Other>;
  /** The key in `source`. */
  readonly lookupColumns: NoInfer<Columns<Row>>;
  /** The key in `lookupTable`, in the same order. */
  readonly lookupKeyColumns?: NoInfer<Columns<Other>>;
  /** The key in `lookupTable` or, with `lookupKeyColumns`, columns that must not be NULL. */
  readonly lookupResultColumns: NoInfer<Columns<Other>>;
  /** Whether a key with a NULL part passes. */
  readonly allowNulls?: boolean | Token;
}

/** A named condition that every row must meet. */
export interface ExpectationOptions {
  /** The expectation's name, unique within its test. */
  readonly name: string;
  /** A SQL condition. A row violates it unless it is true. */
  readonly expression: string;
  /** What a violation does. Default: as its test says. */
  readonly onViolation?: Action;
}

/** A query returns no rows, or only rows that meet the expectations. */
export interface CustomSqlFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view that the query reads. */
  readonly source?: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** One Spark SQL query. */
  readonly sql: string;
  /** The conditions that judge each row. Without them, every row violates. */
  readonly expectations?: readonly ExpectationOptions[];
  /** Whether an expression that is NULL passes. */
  readonly allowNulls?: boolean | Token;
}

/** Every row meets the expectations. */
export interface CustomExpectationsFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The conditions that judge each row. */
  readonly expectations: readonly ExpectationOptions[];
  /** Whether an expression that is NULL passes. */
  readonly allowNulls?: boolean | Token;
}

/** A column holds only the listed values. */
export interface AcceptedValuesFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The column to check. */
  readonly column: NoInfer<Column<Row>>;
  /** The values allowed. */
  readonly values: readonly ListedValue[];
  /** Whether NULL passes. Default: true. */
  readonly allowNulls?: boolean | Token;
}

/** A column matches a regular expression. */
export interface MatchesFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The column to check. */
  readonly column: NoInfer<Column<Row>>;
  /** A Java pattern. It may match any part of the value, so anchor it with `^` and `$`. */
  readonly pattern: string | RegExp | WithTokens;
  /** Whether NULL passes. Default: true. */
  readonly allowNulls?: boolean | Token;
}

/** A table has at least one row. */
export interface NotEmptyFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
}

/** A table has a recent row. */
export interface FreshnessFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** A column of dates or timestamps, which may be held as text. */
  readonly column: NoInfer<Column<Row>>;
  /** How old its latest value may be, such as `2 hours`. */
  readonly maxAge: string;
  /** Columns whose groups are each judged by themselves. */
  readonly groupBy?: NoInfer<Columns<Row>>;
}

/** An aggregate stays within inclusive bounds. */
export interface AggregateFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** A SQL aggregate, such as `avg(amount)`. */
  readonly aggregate: string;
  /** The lowest number, date or timestamp allowed. */
  readonly minValue?: string | number | bigint;
  /** The highest number, date or timestamp allowed. */
  readonly maxValue?: string | number | bigint;
  /** Columns whose groups are each judged by themselves. */
  readonly groupBy?: NoInfer<Columns<Row>>;
}

/** An aggregate agrees between two tables. */
export interface ReconcilesFields<Row = AnyRow, Other = AnyRow> extends TestOptions<Row | Other> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** A SQL aggregate over `source`, such as `sum(amount)`. */
  readonly aggregate: string;
  /** The table or view to compare with. */
  readonly reference: Source<Other>;
  /** A SQL condition on the rows of `reference`. */
  readonly referenceFilter?: string;
  /** The aggregate over `reference`. Default: the same. */
  readonly referenceAggregate?: string;
  /** The difference allowed: a number, in days for dates, or a share of the source's value. Default: 0. */
  readonly tolerance?: string | number | bigint;
  /** Columns whose groups are each judged by themselves. */
  readonly groupBy?: NoInfer<Columns<Row>>;
}

/** Two tables hold the same rows, as often. */
export interface SameRowsFields<Row = AnyRow, Other = AnyRow> extends TestOptions<Row | Other> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** The table or view to compare with. */
  readonly reference: Source<Other>;
  /** A SQL condition on the rows of `reference`. */
  readonly referenceFilter?: string;
  /** The columns to compare. Default: all, which both tables must have in one order. */
  readonly columns?: NoInfer<Columns<Row>>;
}

/** No period starts inside an earlier one. */
export interface NoOverlapFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
  /** Where a period starts. It includes its start. */
  readonly startColumn: NoInfer<Column<Row>>;
  /** Where it ends. It excludes its end, and NULL is open. */
  readonly endColumn: NoInfer<Column<Row>>;
  /** Columns whose groups are each judged by themselves. */
  readonly groupBy?: NoInfer<Columns<Row>>;
}

/** A table has these columns, with these types. */
export interface HasColumnsFields<Row = AnyRow> extends TestOptions<Row> {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
  /** The columns, each with its type, or null for any. */
  readonly columns: NoInfer<Columns<Row>>;
}
