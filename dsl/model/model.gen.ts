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
  | CustomExpectationsTest;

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
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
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
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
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
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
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
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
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
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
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
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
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
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
}

/** A named condition that every row must meet. */
export interface Expectation {
  /** The expectation's name, unique within its test. */
  name: string;
  /** A SQL condition. A row violates it unless it is true. */
  expression: string;
  /** What a violation does to the pipeline update. */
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
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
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
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  target: string;
  /** The table's comment. Default: `Test: <test_type>`. */
  description: string;
  /** What a violation does to the pipeline update. */
  on_violation: "fail" | "warn" | "drop";
  /** The id under which results are reported. */
  test_id?: string;
  /** Labels for `--select` and `--exclude`. */
  tags?: string[];
  /** Tables that the test depends on. Changes no code. */
  depends_on?: string[];
}
