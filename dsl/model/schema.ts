// The one definition of a test. `model.gen.ts` and the editors' JSON Schema are derived from it.
import * as field from "./fields.ts";
import { defaulted, described, optional, required, z } from "./fields.ts";
import { isMapping, withoutEmpty } from "../source/located.ts";
import { defaultTarget } from "../sql/names.ts";
import * as rule from "./rules.ts";

const base = {
  name: required(field.text, "The test's name, unique within its flowgroup."),
  type: required(z.literal("test"), "Marks the action as a test."),
  target: defaulted(
    field.newTable,
    "",
    "The table that holds the violations. Default: `tmp_test_<name>`.",
  ),
  description: defaulted(field.text, "", "The table's comment. Default: `Test: <test_type>`."),
  on_violation: defaulted(field.action, "fail", "What a violation does to the pipeline update."),
  test_id: optional(field.text, "The id under which results are reported."),
  tags: optional(field.listOf(field.text), "Labels for `--select` and `--exclude`."),
  depends_on: optional(
    field.listOf(field.table),
    "Tables that the test depends on. Changes no code.",
  ),
};

const source = required(field.table, "The table or view to check.");
const filter = optional(
  field.condition,
  "A SQL condition: only source rows that meet it are checked.",
);

const rows = {
  source,
  filter,
  max_violations: optional(
    field.amount,
    "The violations allowed: a count, or a share of the checked rows such as `0.5%`.",
  ),
  warn_above: optional(
    field.amount,
    "A level below `max_violations` above which the test only warns.",
  ),
};

const expectation = z.strictObject({
  name: required(field.text, "The expectation's name, unique within its test."),
  expression: required(field.condition, "A SQL condition. A row violates it unless it is true."),
  on_violation: base.on_violation,
}, { error: 'must hold entries with a "name" and an "expression"' });
described(expectation, "A named condition that every row must meet.", "Expectation");

const expectations = z.array(
  field.normalized((value) => isMapping(value) ? withoutEmpty(value) : value, expectation),
  { error: "must be a list" },
).check(z.minLength(1));

function test<const Type extends string, Shape extends z.core.$ZodShape>(
  type: Type,
  description: string,
  shape: Shape,
): z.ZodMiniObject<typeof base & { test_type: z.ZodMiniLiteral<Type> } & Shape, z.core.$strict> {
  const { name, type: kind, ...rest } = base;
  const test_type = required(z.literal(type), description);
  const schema = z.strictObject({ name, type: kind, test_type, ...shape, ...rest });
  return described(schema.check(rule.targetIsNew as z.core.$ZodCheck<unknown>), description);
}

export const testSchemas = {
  row_count: test("row_count", "Two tables have the same number of rows.", {
    source: required(field.twoTables, "The two tables or views to compare."),
    filter,
    tolerance: defaulted(
      field.amount,
      0,
      "The difference allowed: a count, or a share of the first table's rows.",
    ),
  }),

  uniqueness: test("uniqueness", "No two rows share a key.", {
    ...rows,
    columns: required(field.columns, "The columns whose combined value must be unique."),
    allow_nulls: defaulted(
      field.flag,
      false,
      "Whether keys with a NULL part are left out, and so may repeat.",
    ),
  }).check(rule.levelsAscend),

  referential_integrity: test("referential_integrity", "Every foreign key has a parent row.", {
    ...rows,
    reference: required(field.table, "The table or view that holds the parent rows."),
    source_columns: required(field.columns, "The foreign key in `source`."),
    reference_columns: required(field.columns, "The key in `reference`, in the same order."),
    allow_nulls: defaulted(field.flag, true, "Whether a key with a NULL part passes."),
  }).check(rule.levelsAscend, rule.foreignKeysPair),

  completeness: test("completeness", "Required columns are never NULL.", {
    ...rows,
    required_columns: required(field.columns, "The columns that must not be NULL."),
  }).check(rule.levelsAscend),

  range: test("range", "A column stays within inclusive bounds.", {
    ...rows,
    column: required(field.column, "The column to check."),
    min_value: optional(field.bound, "The lowest number, date or timestamp allowed."),
    max_value: optional(field.bound, "The highest number, date or timestamp allowed."),
    allow_nulls: defaulted(field.flag, true, "Whether NULL passes."),
  }).check(rule.levelsAscend, rule.boundsAscend),

  schema_match: test("schema_match", "Two tables have the same columns and types.", {
    source: required(field.threePartTable, "The table to check, as `catalog.schema.table`."),
    reference: required(
      field.threePartTable,
      "The table with the expected schema, as `catalog.schema.table`.",
    ),
  }),

  all_lookups_found: test("all_lookups_found", "Every row resolves against a lookup table.", {
    ...rows,
    lookup_table: required(field.table, "The table or view to look rows up in."),
    lookup_columns: required(field.columns, "The key in `source`."),
    lookup_key_columns: optional(field.columns, "The key in `lookup_table`, in the same order."),
    lookup_result_columns: required(
      field.columns,
      "The key in `lookup_table` or, with `lookup_key_columns`, columns that must not be NULL.",
    ),
    allow_nulls: defaulted(field.flag, false, "Whether a key with a NULL part passes."),
  }).check(rule.levelsAscend, rule.lookupKeysPair),

  custom_sql: test(
    "custom_sql",
    "A query returns no rows, or only rows that meet the expectations.",
    {
      ...rows,
      source: optional(field.table, "The table or view that the query reads."),
      sql: required(field.query, "One Spark SQL query."),
      expectations: optional(
        expectations,
        "The conditions that judge each row. Without them, every row violates.",
      ),
    },
  ).check(rule.levelsAscend, rule.expectationNamesDiffer, rule.sharesHaveRows),

  custom_expectations: test("custom_expectations", "Every row meets the expectations.", {
    ...rows,
    expectations: required(expectations, "The conditions that judge each row."),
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
