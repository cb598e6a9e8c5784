// From a test to its query and expectations. Lakeflow and every local engine run this plan.
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { claimName } from "../../dsl/sql/names.ts";
import type { Dialect } from "./dialect.ts";
import { type Check, type Expectation, within } from "./check.ts";
import { customExpectations, customSql } from "./custom.ts";
import { allLookupsFound, completeness, referentialIntegrity, uniqueness } from "./keys.ts";
import { range } from "./range.ts";
import { rowCount, schemaMatch } from "./tables.ts";

export interface Plan extends Check {
  /** The query keeps the user's own column names. */
  readonly hasUserColumns: boolean;
  /** Every row but the marker is a violation, which the expectations may tolerate. */
  readonly hasLimit: boolean;
}

/** A reported test needs a row when it passes too, since an empty table may yield no metrics. */
export function planTest(test: DataTest, sql: Dialect, { isReported = false } = {}): Plan {
  const hasUserColumns = test.test_type.startsWith("custom_");
  const hasLimit = "max_violations" in test;
  const hasMarker = isReported && test.test_type !== "row_count";
  let check = checkOf(test, sql);
  if (hasLimit) {
    check = withLimits(hasUserColumns ? { ...check, query: check.offenders } : check, test);
  }
  if (hasMarker) check = withMarker(check);
  if (test.test_type === "custom_sql" && !hasLimit && !hasMarker && !test.filter) {
    check = { ...check, query: sql.statement(test.sql) };
  }
  return { ...check, hasUserColumns, hasLimit };
}

function checkOf(test: DataTest, sql: Dialect): Check {
  switch (test.test_type) {
    case "row_count":
      return rowCount(test, sql);
    case "uniqueness":
      return uniqueness(test, sql);
    case "referential_integrity":
      return referentialIntegrity(test, sql);
    case "completeness":
      return completeness(test, sql);
    case "range":
      return range(test, sql);
    case "schema_match":
      return schemaMatch(test, sql);
    case "all_lookups_found":
      return allLookupsFound(test, sql);
    case "custom_sql":
      return customSql(test, sql);
    case "custom_expectations":
      return customExpectations(test, sql);
    default:
      throw new Error(`${test.test_type} has no query yet.`);
  }
}

/** An expectation sees one row at a time, so each violating row carries the totals. */
function withLimits(
  check: Check,
  { max_violations = 0, warn_above }: {
    max_violations?: number | string;
    warn_above?: number | string;
  },
): Check {
  const hasShare = [max_violations, warn_above].some((limit) => typeof limit === "string");
  const total = hasShare ? `,\n  (SELECT count(*) FROM ${check.checked}) AS plumbline_checked` : "";
  const upTo = (limit: number | string): string =>
    within("plumbline_violations", limit, "plumbline_checked");
  const expectations = passingIf(upTo(max_violations), check.expectations);
  if (warn_above !== undefined) {
    const name = claimName(
      "warn_above",
      new Set(expectations.map(({ name }) => name.toLowerCase())),
    );
    expectations.push({ name, condition: upTo(warn_above), action: "warn" });
  }
  const query =
    `SELECT *, count(*) OVER () AS plumbline_violations${total}\nFROM (\n${check.query}\n) AS violations`;
  return { ...check, query, expectations };
}

/** The join only lends the marker row its NULL columns: Spark's optimizer removes it. */
function withMarker(check: Check): Check {
  const query = `WITH plumbline_rows AS (\n${check.query}\n)
SELECT *, false AS plumbline_marker FROM plumbline_rows
UNION ALL
SELECT plumbline_rows.*, true FROM (SELECT 1) LEFT JOIN plumbline_rows ON false`;
  return { ...check, query, expectations: passingIf("plumbline_marker", check.expectations) };
}

function passingIf(excuse: string, expectations: readonly Expectation[]): Expectation[] {
  return expectations.map((each) => ({ ...each, condition: `${excuse} OR ${each.condition}` }));
}
