// Tests that compare two tables as wholes.
import type { RowCountTest, SchemaMatchTest } from "../../dsl/model/model.gen.ts";
import type { Dialect } from "./dialect.ts";
import { type Check, noViolations, rowsOf, within } from "./check.ts";

export function rowCount(test: RowCountTest, sql: Dialect): Check {
  const [source, target] = test.source.map((table) =>
    `(SELECT count(*) FROM ${rowsOf(table, test.filter, sql)})`
  );
  const query = `SELECT\n  ${source} AS source_count,\n  ${target} AS target_count`;
  const condition = within("abs(source_count - target_count)", test.tolerance, "source_count");
  return {
    query,
    expectations: [{ name: "row_count_match", condition, action: test.on_violation }],
    offenders: query,
  };
}

export function schemaMatch(test: SchemaMatchTest, sql: Dialect): Check {
  // Two missing tables have no difference, so the last SELECT keeps that from passing.
  const differences = `WITH actual AS (
${sql.columnsOf(test.source)}
), expected AS (
${sql.columnsOf(test.reference)}
), differences AS (
SELECT
  coalesce(actual.column_name, expected.column_name) AS column_name,
  CASE
    WHEN actual.column_name IS NULL THEN 'missing'
    WHEN expected.column_name IS NULL THEN 'extra'
    ELSE 'retyped'
  END AS problem,
  actual.full_data_type AS actual_type,
  expected.full_data_type AS expected_type
FROM actual
FULL JOIN expected ON lower(actual.column_name) = lower(expected.column_name)
WHERE NOT coalesce(lower(actual.full_data_type) = lower(expected.full_data_type), false)
UNION ALL
SELECT NULL, 'neither table has visible columns', NULL, NULL
WHERE (SELECT count(*) FROM actual) + (SELECT count(*) FROM expected) = 0
)`;
  return {
    query: `${differences}\nSELECT *, true AS is_violation FROM differences`,
    expectations: noViolations("schemas_match", test),
    offenders: `${differences}\nSELECT * FROM differences`,
  };
}
