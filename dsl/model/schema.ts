// The one definition of a test. `model.gen.ts` and the editors' JSON Schema are derived from it.
import * as common from "./common_fields.ts";
import { allow_nulls, column, filter, group_by, rows, source } from "./common_fields.ts";
import { defaulted, described, ofReference, optional, required, z } from "./field.ts";
import * as field from "./fields.ts";
import { allHold, between, key, listed, spelling, typed, within } from "./phrases.ts";
import * as rule from "./rules.ts";

type Fields<Shape extends z.core.$ZodShape> = z.output<z.ZodMiniObject<Shape>>;

export interface TestType<Shape extends z.core.$ZodShape = z.core.$ZodShape, Test = never> {
  readonly summary: string;
  /** Its own fields, beside those of every test. */
  readonly fields: Shape;
  readonly rules?: readonly rule.Rule<Test>[];
  /** What a test of it demands, as `list` and reports say it. */
  readonly words: (test: Test) => string;
}

function testType<Shape extends z.core.$ZodShape>(
  definition: TestType<Shape, NoInfer<Fields<Shape>>>,
): TestType<Shape> {
  return definition;
}

export const testTypes = {
  row_count: testType({
    summary: "Two tables have the same number of rows.",
    fields: {
      source: required(field.twoTables, "The two tables or views to compare."),
      filter,
      tolerance: defaulted(
        field.amount,
        0,
        "The difference allowed: a count, or a share of the first table's rows.",
      ),
    },
    rules: [rule.sourcesDiffer],
    words: ({ source, tolerance }) =>
      `${source[0]} has as many rows as ${source[1]}${within(tolerance)}`,
  }),

  uniqueness: testType({
    summary: "No two rows share a key.",
    fields: {
      ...rows,
      columns: required(field.columns, "The columns whose combined value must be unique."),
      allow_nulls: defaulted(
        field.flag,
        false,
        "Whether keys with a NULL part are left out, and so may repeat.",
      ),
    },
    words: ({ columns }) => `${key(columns)} is unique`,
  }),

  referential_integrity: testType({
    summary: "Every foreign key has a parent row.",
    fields: {
      ...rows,
      reference: required(field.table, "The table or view that holds the parent rows."),
      source_columns: required(field.columns, "The foreign key in `source`."),
      reference_columns: required(
        ofReference(field.columns),
        "The key in `reference`, in the same order.",
      ),
      allow_nulls: defaulted(field.flag, true, "Whether a key with a NULL part passes."),
    },
    rules: [rule.foreignKeysPair],
    words: ({ source_columns, reference, reference_columns }) =>
      `${key(source_columns)} is found in ${reference}.${key(reference_columns)}`,
  }),

  completeness: testType({
    summary: "Required columns are never NULL.",
    fields: {
      ...rows,
      required_columns: required(field.columns, "The columns that must not be NULL."),
    },
    words: ({ required_columns: columns }) =>
      `${listed(columns)} ${columns.length > 1 ? "are" : "is"} never NULL`,
  }),

  range: testType({
    summary: "A column stays within inclusive bounds.",
    fields: { ...rows, column, ...common.bounds, allow_nulls },
    rules: [rule.boundsAscend],
    words: (test) => `${test.column} is ${between(test)}`,
  }),

  schema_match: testType({
    summary: "Two tables have the same columns and types.",
    fields: {
      source: required(field.threePartTable, "The table to check, as `catalog.schema.table`."),
      reference: required(
        field.threePartTable,
        "The table with the expected schema, as `catalog.schema.table`.",
      ),
    },
    rules: [rule.sidesDiffer],
    words: ({ reference }) => `the columns and types are those of ${reference}`,
  }),

  all_lookups_found: testType({
    summary: "Every row resolves against a lookup table.",
    fields: {
      ...rows,
      lookup_table: required(field.table, "The table or view to look rows up in."),
      lookup_columns: required(field.columns, "The key in `source`."),
      lookup_key_columns: optional(
        ofReference(field.columns),
        "The key in `lookup_table`, in the same order.",
      ),
      lookup_result_columns: required(
        ofReference(field.columns),
        "The key in `lookup_table` or, with `lookup_key_columns`, columns that must not be NULL.",
      ),
      allow_nulls: defaulted(field.flag, false, "Whether a key with a NULL part passes."),
    },
    rules: [rule.lookupKeysPair],
    words: (test) => `${key(test.lookup_columns)} is found in ${test.lookup_table}`,
  }),

  custom_sql: testType({
    summary: "A query returns no rows, or only rows that meet the expectations.",
    fields: {
      ...rows,
      source: optional(field.table, "The table or view that the query reads."),
      sql: required(field.query, "One Spark SQL query."),
      expectations: optional(
        common.expectations,
        "The conditions that judge each row. Without them, every row violates.",
      ),
      allow_nulls: common.nullExpressions,
    },
    rules: [rule.expectationNamesDiffer, rule.sharesHaveRows, rule.nullsHaveExpectations],
    words: ({ expectations }) =>
      expectations ? `the query's rows have ${allHold(expectations)}` : "the query returns no row",
  }),

  custom_expectations: testType({
    summary: "Every row meets the expectations.",
    fields: {
      ...rows,
      expectations: required(common.expectations, "The conditions that judge each row."),
      allow_nulls: common.nullExpressions,
    },
    rules: [rule.expectationNamesDiffer],
    words: ({ expectations }) => allHold(expectations),
  }),

  accepted_values: testType({
    summary: "A column holds only the listed values.",
    fields: { ...rows, column, values: required(field.values, "The values allowed."), allow_nulls },
    words: ({ column, values }) => `${column} is ${listed(values.map(spelling), "or")}`,
  }),

  matches: testType({
    summary: "A column matches a regular expression.",
    fields: {
      ...rows,
      column,
      pattern: required(
        field.pattern,
        "A Java pattern. It may match any part of the value, so anchor it with `^` and `$`.",
      ),
      allow_nulls,
    },
    words: ({ column, pattern }) => `${column} matches ${pattern}`,
  }),

  not_empty: testType({
    summary: "A table has at least one row.",
    fields: { source, filter },
    words: () => "there is a row",
  }),

  freshness: testType({
    summary: "A table has a recent row.",
    fields: {
      source,
      filter,
      column: required(field.column, "A column of dates or timestamps, which may be held as text."),
      max_age: required(field.duration, "How old its latest value may be, such as `2 hours`."),
      group_by,
    },
    words: ({ column, max_age }) => `the latest ${column} is at most ${max_age} old`,
  }),

  aggregate: testType({
    summary: "An aggregate stays within inclusive bounds.",
    fields: {
      source,
      filter,
      aggregate: required(field.condition, "A SQL aggregate, such as `avg(amount)`."),
      ...common.bounds,
      group_by,
    },
    rules: [rule.boundsAscend],
    words: (test) => `${test.aggregate} is ${between(test)}`,
  }),

  reconciles: testType({
    summary: "An aggregate agrees between two tables.",
    fields: {
      source,
      filter,
      aggregate: required(field.condition, "A SQL aggregate over `source`, such as `sum(amount)`."),
      ...common.comparison,
      reference_aggregate: optional(
        ofReference(field.condition),
        "The aggregate over `reference`. Default: the same.",
      ),
      tolerance: defaulted(
        field.difference,
        "0",
        "The difference allowed: a number, in days for dates, or a share of the source's value.",
      ),
      group_by,
    },
    rules: [rule.sidesDiffer],
    words: ({ aggregate, reference, reference_aggregate = "that", tolerance }) =>
      `${aggregate} equals ${reference_aggregate} of ${reference}${within(tolerance)}`,
  }),

  same_rows: testType({
    summary: "Two tables hold the same rows, as often.",
    fields: {
      ...rows,
      ...common.comparison,
      columns: optional(
        field.columns,
        "The columns to compare. Default: all, which both tables must have in one order.",
      ),
    },
    rules: [rule.sidesDiffer],
    words: ({ columns, reference }) =>
      `the rows${columns ? ` of ${key(columns)}` : ""} are those of ${reference}`,
  }),

  no_overlap: testType({
    summary: "No period starts inside an earlier one.",
    fields: {
      ...rows,
      start_column: required(field.column, "Where a period starts. It includes its start."),
      end_column: required(field.column, "Where it ends. It excludes its end, and NULL is open."),
      group_by,
    },
    rules: [rule.periodHasTwoEnds],
    words: (test) => `periods from ${test.start_column} to ${test.end_column} do not overlap`,
  }),

  has_columns: testType({
    summary: "A table has these columns, with these types.",
    fields: {
      source,
      filter,
      columns: required(field.typedColumns, "The columns, each with its type, or null for any."),
    },
    words: ({ columns }) => `the columns include ${listed(Object.entries(columns).map(typed))}`,
  }),
};

export type TestTypeName = keyof typeof testTypes;

export const TEST_TYPES = Object.keys(testTypes) as TestTypeName[];

export type ParsedTest = {
  [Type in TestTypeName]:
    & { name: string; type: "test"; test_type: Type }
    & Fields<typeof testTypes[Type]["fields"]>
    & Fields<typeof common.everyTest>;
}[TestTypeName];

function schemaOf(type: TestTypeName): z.ZodMiniObject {
  const { summary, fields } = testTypes[type];
  const test_type = described(z.literal(type), summary);
  const shape = { name: common.name, type: common.type, test_type, ...fields, ...common.everyTest };
  return described(z.strictObject(shape), summary);
}

export const testSchemas = Object.fromEntries(
  TEST_TYPES.map((type) => [type, schemaOf(type)]),
) as Record<TestTypeName, z.ZodMiniObject>;
