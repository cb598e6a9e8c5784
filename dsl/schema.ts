// The one definition of a test. `model.gen.ts` and the editors' JSON Schema are derived from it.
import * as field from "./fields.ts";
import { z } from "./fields.ts";
import { isMapping, withoutEmpty } from "./located.ts";
import { defaultTarget } from "./names.ts";
import * as rule from "./rules.ts";

const base = {
  name: field.text.describe("The test's name, unique within its flowgroup."),
  type: z.literal("test").describe("Marks the action as a test."),
  target: field.newTable.default("").describe(
    "The table that holds the violations. Default: `tmp_test_<name>`.",
  ),
  description: field.text.default("").describe(
    "The table's comment. Default: `Test: <test_type>`.",
  ),
  on_violation: field.action.default("fail").describe(
    "What a violation does to the pipeline update.",
  ),
  test_id: field.text.optional().describe("The id under which results are reported."),
  tags: field.listOf(field.text).optional().describe("Labels for `--select` and `--exclude`."),
  depends_on: field.listOf(field.table).optional().describe(
    "Tables that the test depends on. Changes no code.",
  ),
};

const source = field.table.describe("The table or view to check.");
const filter = field.condition.optional().describe(
  "A SQL condition: only source rows that meet it are checked.",
);

const rows = {
  source,
  filter,
  max_violations: field.amount.optional()
    .describe(
      "The test passes up to this many violations: a count, or a share of the checked rows such as `0.5%`.",
    ),
  warn_above: field.amount.optional().describe(
    "A level below `max_violations` above which the test only warns.",
  ),
};

const allowNulls = (byDefault: boolean, description: string): z.ZodDefault<z.ZodType<boolean>> =>
  field.flag.default(byDefault).describe(description);

const expectation = z.strictObject({
  name: field.text.describe("The expectation's name, unique within its test."),
  expression: field.condition.describe("A SQL condition. A row violates it unless it is true."),
  on_violation: base.on_violation,
}, { error: 'must hold entries with a "name" and an "expression"' })
  .meta({ title: "Expectation", description: "A named condition that every row must meet." });

const expectations = z.array(
  z.preprocess((value) => isMapping(value) ? withoutEmpty(value) : value, expectation),
  { error: "must be a list" },
).min(1).describe("The conditions that judge each row.");

function test<const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  description: string,
  shape: Shape,
): z.ZodObject<typeof base & { test_type: z.ZodLiteral<Type> } & Shape, z.core.$strict> {
  const { name, type: kind, ...rest } = base;
  const test_type = z.literal(type).describe(description);
  const schema = z.strictObject({ name, type: kind, test_type, ...shape, ...rest });
  return schema.check(rule.targetIsNew as z.core.$ZodCheck<unknown>).describe(description);
}

export const testSchemas = {
  row_count: test("row_count", "Two tables have the same number of rows.", {
    source: field.twoTables.describe(
      "The two tables or views to compare.",
    ),
    filter,
    tolerance: field.amount.default(0)
      .describe("The difference allowed: a count, or a share of the first table's rows."),
  }),

  uniqueness: test("uniqueness", "No two rows share a key.", {
    ...rows,
    columns: field.columns.describe("The columns whose combined value must be unique."),
    allow_nulls: allowNulls(
      false,
      "Whether keys with a NULL part are left out, and so may repeat.",
    ),
  }).check(rule.levelsAscend),

  referential_integrity: test("referential_integrity", "Every foreign key has a parent row.", {
    ...rows,
    reference: field.table.describe("The table or view that holds the parent rows."),
    source_columns: field.columns.describe("The foreign key in `source`."),
    reference_columns: field.columns.describe("The key in `reference`, in the same order."),
    allow_nulls: allowNulls(true, "Whether a key with a NULL part passes."),
  }).check(rule.levelsAscend, rule.foreignKeysPair),

  completeness: test("completeness", "Required columns are never NULL.", {
    ...rows,
    required_columns: field.columns.describe("The columns that must not be NULL."),
  }).check(rule.levelsAscend),

  range: test("range", "A column stays within inclusive bounds.", {
    ...rows,
    column: field.column.describe("The column to check."),
    min_value: field.bound.optional().describe("The lowest number, date or timestamp allowed."),
    max_value: field.bound.optional().describe("The highest number, date or timestamp allowed."),
    allow_nulls: allowNulls(true, "Whether NULL passes."),
  }).check(rule.levelsAscend, rule.boundsAscend),

  schema_match: test("schema_match", "Two tables have the same columns and types.", {
    source: field.threePartTable.describe("The table to check, as `catalog.schema.table`."),
    reference: field.threePartTable.describe(
      "The table with the expected schema, as `catalog.schema.table`.",
    ),
  }),

  all_lookups_found: test("all_lookups_found", "Every row resolves against a lookup table.", {
    ...rows,
    lookup_table: field.table.describe("The table or view to look rows up in."),
    lookup_columns: field.columns.describe("The key in `source`."),
    lookup_key_columns: field.columns.optional().describe(
      "The key in `lookup_table`, in the same order.",
    ),
    lookup_result_columns: field.columns
      .describe(
        "The key in `lookup_table` or, beside `lookup_key_columns`, its columns that must not be NULL.",
      ),
    allow_nulls: allowNulls(false, "Whether a key with a NULL part passes."),
  }).check(rule.levelsAscend, rule.lookupKeysPair),

  custom_sql: test(
    "custom_sql",
    "A query returns no rows, or only rows that meet the expectations.",
    {
      ...rows,
      source: field.table.optional().describe("The table or view that the query reads."),
      sql: field.query.describe("One Spark SQL query."),
      expectations: expectations.optional().describe(
        "The conditions that judge each row. Without them, every row violates.",
      ),
    },
  ).check(rule.levelsAscend, rule.expectationNamesDiffer, rule.sharesHaveRows),

  custom_expectations: test("custom_expectations", "Every row meets the expectations.", {
    ...rows,
    expectations,
  }).check(rule.levelsAscend, rule.expectationNamesDiffer),
};

export type ParsedTest = z.output<typeof testSchemas[keyof typeof testSchemas]>;

export const expectationKeys: string[] = Object.keys(expectation.shape);

/** Fills in the defaults that depend on other fields. */
export function completed(test: ParsedTest): ParsedTest {
  test.target ||= defaultTarget(test.name);
  test.description ||= `Test: ${test.test_type}`;
  // Listed expectations carry their own actions, so equal tests get equal models.
  if ("expectations" in test) test.on_violation = "fail";
  return test;
}
