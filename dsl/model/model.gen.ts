// Generated from schema.ts by `deno task model`. Do not edit.

/** A validated test of any type. */
export type DataTest =
  | RowCountTest
  | UniquenessTest
  | ReferentialIntegrityTest
  | CompletenessTest
  | RangeTest
  | SchemaMatchTest
  | AllLookupsFoundTest
  | CustomSqlTest
  | CustomExpectationsTest
  | AcceptedValuesTest
  | MatchesTest
  | NotEmptyTest
  | FreshnessTest
  | AggregateTest
  | ReconcilesTest
  | SameRowsTest
  | NoOverlapTest
  | HasColumnsTest;

/** Rows on which a test must find a known number of violations. */
export interface Case {
  /** What the case shows. */
  name: string;
  /** The time that the clock shows. */
  now?: string;
  /** The rows of each table that the test reads. */
  given: Record<string, Record<string, unknown>[]>;
  /** How many violations the test must find. */
  violations: number;
}

/** Two tables have the same number of rows. */
export interface RowCountTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** Two tables have the same number of rows. */
  test_type: "row_count";
  /** The two tables or views to compare. */
  source: [string, string];
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The difference allowed: a count, or a share of the first table's rows. */
  tolerance: number | string;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** No two rows share a key. */
export interface UniquenessTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** No two rows share a key. */
  test_type: "uniqueness";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The columns whose combined value must be unique. */
  columns: string[];
  /** Whether keys with a NULL part are left out, and so may repeat. */
  allow_nulls: boolean;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** Every foreign key has a parent row. */
export interface ReferentialIntegrityTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** Every foreign key has a parent row. */
  test_type: "referential_integrity";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The table or view that holds the parent rows. */
  reference: string;
  /** The foreign key in `source`. */
  source_columns: string[];
  /** The key in `reference`, in the same order. */
  reference_columns: string[];
  /** Whether a key with a NULL part passes. */
  allow_nulls: boolean;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** Required columns are never NULL. */
export interface CompletenessTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** Required columns are never NULL. */
  test_type: "completeness";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The columns that must not be NULL. */
  required_columns: string[];
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** A column stays within inclusive bounds. */
export interface RangeTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** A column stays within inclusive bounds. */
  test_type: "range";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The column to check. */
  column: string;
  /** The lowest number, date or timestamp allowed. */
  min_value?: string;
  /** The highest number, date or timestamp allowed. */
  max_value?: string;
  /** Whether NULL passes. */
  allow_nulls: boolean;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** Two tables have the same columns and types. */
export interface SchemaMatchTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** Two tables have the same columns and types. */
  test_type: "schema_match";
  /** The table to check, as `catalog.schema.table`. */
  source: string;
  /** The table with the expected schema, as `catalog.schema.table`. */
  reference: string;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** Every row resolves against a lookup table. */
export interface AllLookupsFoundTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** Every row resolves against a lookup table. */
  test_type: "all_lookups_found";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The table or view to look rows up in. */
  lookup_table: string;
  /** The key in `source`. */
  lookup_columns: string[];
  /** The key in `lookup_table`, in the same order. */
  lookup_key_columns?: string[];
  /** The key in `lookup_table` or, with `lookup_key_columns`, columns that must not be NULL. */
  lookup_result_columns: string[];
  /** Whether a key with a NULL part passes. */
  allow_nulls: boolean;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** A named condition that every row must meet. */
export interface Expectation {
  /** The expectation's name, unique within its test. */
  name: string;
  /** A SQL condition. A row violates it unless it is true. */
  expression: string;
  /** What a violation does. Default: as its test says. */
  on_violation: "fail" | "warn" | "drop";
}

/** A query returns no rows, or only rows that meet the expectations. */
export interface CustomSqlTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** A query returns no rows, or only rows that meet the expectations. */
  test_type: "custom_sql";
  /** The table or view that the query reads. */
  source?: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** One Spark SQL query. */
  sql: string;
  /** The conditions that judge each row. Without them, every row violates. */
  expectations?: Expectation[];
  /** Whether an expression that is NULL passes. */
  allow_nulls: boolean;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** Every row meets the expectations. */
export interface CustomExpectationsTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** Every row meets the expectations. */
  test_type: "custom_expectations";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The conditions that judge each row. */
  expectations: Expectation[];
  /** Whether an expression that is NULL passes. */
  allow_nulls: boolean;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** A listed number that keeps its spelling, such as `1.50`. */
export interface SpeltNumber {
  /** Its digits. */
  number: string;
}

/** A column holds only the listed values. */
export interface AcceptedValuesTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** A column holds only the listed values. */
  test_type: "accepted_values";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The column to check. */
  column: string;
  /** The values allowed. */
  values: (string | number | boolean | SpeltNumber)[];
  /** Whether NULL passes. */
  allow_nulls: boolean;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** A column matches a regular expression. */
export interface MatchesTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** A column matches a regular expression. */
  test_type: "matches";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The column to check. */
  column: string;
  /** A Java pattern. It may match any part of the value, so anchor it with `^` and `$`. */
  pattern: string;
  /** Whether NULL passes. */
  allow_nulls: boolean;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** A table has at least one row. */
export interface NotEmptyTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** A table has at least one row. */
  test_type: "not_empty";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** A table has a recent row. */
export interface FreshnessTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** A table has a recent row. */
  test_type: "freshness";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** A column of dates or timestamps, which may be held as text. */
  column: string;
  /** How old its latest value may be, such as `2 hours`. */
  max_age: string;
  /** Columns whose groups are each judged by themselves. */
  group_by?: string[];
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** An aggregate stays within inclusive bounds. */
export interface AggregateTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** An aggregate stays within inclusive bounds. */
  test_type: "aggregate";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** A SQL aggregate, such as `avg(amount)`. */
  aggregate: string;
  /** The lowest number, date or timestamp allowed. */
  min_value?: string;
  /** The highest number, date or timestamp allowed. */
  max_value?: string;
  /** Columns whose groups are each judged by themselves. */
  group_by?: string[];
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** An aggregate agrees between two tables. */
export interface ReconcilesTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** An aggregate agrees between two tables. */
  test_type: "reconciles";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** A SQL aggregate over `source`, such as `sum(amount)`. */
  aggregate: string;
  /** The table or view to compare with. */
  reference: string;
  /** A SQL condition on the rows of `reference`. */
  reference_filter?: string;
  /** The aggregate over `reference`. Default: the same. */
  reference_aggregate?: string;
  /** The difference allowed: a number, in days for dates, or a share of the source's value. */
  tolerance: string;
  /** Columns whose groups are each judged by themselves. */
  group_by?: string[];
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** Two tables hold the same rows, as often. */
export interface SameRowsTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** Two tables hold the same rows, as often. */
  test_type: "same_rows";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** The table or view to compare with. */
  reference: string;
  /** A SQL condition on the rows of `reference`. */
  reference_filter?: string;
  /** The columns to compare. Default: all, which both tables must have in one order. */
  columns?: string[];
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** No period starts inside an earlier one. */
export interface NoOverlapTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** No period starts inside an earlier one. */
  test_type: "no_overlap";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The violations allowed: a count, or a share of the checked rows such as `0.5%`. */
  max_violations?: number | string;
  /** A level below `max_violations` above which the test only warns. */
  warn_above?: number | string;
  /** Where a period starts. It includes its start. */
  start_column: string;
  /** Where it ends. It excludes its end, and NULL is open. */
  end_column: string;
  /** Columns whose groups are each judged by themselves. */
  group_by?: string[];
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}

/** A table has these columns, with these types. */
export interface HasColumnsTest {
  /** The test's name, unique within its flowgroup. */
  name: string;
  /** Marks the action as a test. */
  type: "test";
  /** A table has these columns, with these types. */
  test_type: "has_columns";
  /** The table or view to check. */
  source: string;
  /** A SQL condition: only source rows that meet it are checked. */
  filter?: string;
  /** The columns, each with its type, or null for any. */
  columns: Record<string, string | null>;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** Whether the violating rows are published, as the table `<name>_failures`. */
  store_failures?: boolean;
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
  /** Rows on which the test proves itself, for `run --cases`. Changes no code. */
  cases?: Case[];
}
