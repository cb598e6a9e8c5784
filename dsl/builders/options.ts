// The options that several builders share.
import type { Source } from "./table.ts";

/** Text with a `${token}` or `%{variable}`, which is resolved before validation. */
export type Token = `${string}{${string}}${string}`;

/** What a violation does: fail the update, only record it, or drop the row from the test's table. */
export type Action = "fail" | "warn" | "drop" | Token;

/** A count of rows, or a share of them such as `"0.5%"`. */
export type Amount = number | `${number}%` | Token;

/** A number, exact decimal text, a date, a timestamp, `current_date()` or `current_timestamp()`. */
export type Bound = number | bigint | string;

/** The options of every test. Each also has a chain method. */
export interface TestOptions {
  /** Unique within the flowgroup. Default: derived from the type, table and columns. */
  readonly name?: string;
  /** Default: `"fail"`. */
  readonly onViolation?: Action;
  /** The table that holds the violations. Default: `tmp_test_<name>`. */
  readonly target?: string;
  /** The table's comment. */
  readonly description?: string;
  /** The id under which results are reported. */
  readonly testId?: string | number;
  /** Labels for `--select` and `--exclude`. */
  readonly tags?: readonly string[];
  /** Tables that the test depends on. Changes no code. */
  readonly dependsOn?: readonly Source<unknown>[];
}

/** The options of a test that reads one table. */
export interface SourceOptions<Row> extends TestOptions {
  /** The table or view to check. */
  readonly source: Source<Row>;
  /** A SQL condition: only source rows that meet it are checked. */
  readonly filter?: string;
}

/** The options of a test that judges each row. */
export interface RowOptions<Row> extends SourceOptions<Row> {
  /** The test passes up to and including this many violations. */
  readonly maxViolations?: Amount;
  /** A level below `maxViolations` above which the test only warns. */
  readonly warnAbove?: Amount;
}

/** The options of a test for which NULL is a choice. */
export interface NullableOptions<Row> extends RowOptions<Row> {
  /** Whether NULL, or a key with a NULL part, passes. */
  readonly allowNulls?: boolean | Token;
}

/** A named condition that every row must meet. */
export interface ExpectationOptions {
  /** Unique within the test. */
  readonly name: string;
  /** A SQL condition. A row violates it unless it is true. */
  readonly expression: string;
  /** Default: the test's `onViolation`. */
  readonly onViolation?: Action;
}
