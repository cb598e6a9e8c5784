// The fields that several test types have.
import { defaulted, ofReference, optional, required, z } from "./field.ts";
import * as field from "./fields.ts";

export const name = required(field.text, "The test's name, unique within its flowgroup.");
export const type = required(z.literal("test"), "Marks the action as a test.");

const on_violation = defaulted(
  field.action,
  "fail",
  "What a violation does to the pipeline update.",
);

const cases = field.entriesOf(
  "Case",
  "Rows on which a test must find a known number of violations.",
  {
    name: required(field.text, "What the case shows."),
    now: optional(field.moment, "The time that the clock shows."),
    given: required(field.rowsByTable, "The rows of each table that the test reads."),
    violations: required(field.count, "How many violations the test must find."),
  },
);

export const everyTest = {
  target: defaulted(
    field.newTable,
    "",
    "The table that holds the violations. Default: `tmp_test_<name>`.",
  ),
  description: defaulted(field.text, "", "The table's comment. Default: `Test: <test_type>`."),
  on_violation,
  store_failures: optional(
    field.flag,
    "Whether the violating rows are published, as the table `<name>_failures`.",
  ),
  test_id: optional(field.id, "The id under which results are reported."),
  tags: optional(field.listOf(field.text), "Labels for `--select` and `--exclude`."),
  depends_on: optional(field.unreadTables, "Tables that the test depends on. Changes no code."),
  cases: optional(
    cases,
    "Rows on which the test proves itself, for `run --cases`. Changes no code.",
  ),
};

export const source = required(field.table, "The table or view to check.");
export const filter = optional(
  field.condition,
  "A SQL condition: only source rows that meet it are checked.",
);

export const limits = {
  max_violations: optional(
    field.amount,
    "The violations allowed: a count, or a share of the checked rows such as `0.5%`.",
  ),
  warn_above: optional(
    field.amount,
    "A level below `max_violations` above which the test only warns.",
  ),
};

export const rows = { source, filter, ...limits };

export const column = required(field.column, "The column to check.");
export const allow_nulls = defaulted(field.flag, true, "Whether NULL passes.");
export const group_by = optional(
  field.columns,
  "Columns whose groups are each judged by themselves.",
);

export const bounds = {
  min_value: optional(field.bound, "The lowest number, date or timestamp allowed."),
  max_value: optional(field.bound, "The highest number, date or timestamp allowed."),
};

export const comparison = {
  reference: required(field.table, "The table or view to compare with."),
  reference_filter: optional(
    ofReference(field.condition),
    "A SQL condition on the rows of `reference`.",
  ),
};

export const expectations = field.entriesOf(
  "Expectation",
  "A named condition that every row must meet.",
  {
    name: required(field.text, "The expectation's name, unique within its test."),
    expression: required(field.condition, "A SQL condition. A row violates it unless it is true."),
    on_violation: defaulted(
      field.action,
      "fail",
      "What a violation does. Default: as its test says.",
    ),
  },
);

export const nullExpressions = defaulted(
  field.flag,
  false,
  "Whether an expression that is NULL passes.",
);
