// The specification's layout: a table for each test.
import { parenthesized } from "../../dsl/sql/text.ts";
import type { Condition } from "./check.ts";
import type { Constraint, Dataset } from "./dataset.ts";
import { hasShare, tolerates } from "./limits.ts";
import { clausesOf } from "./rows.ts";
import { checkedRows, type Scan, weightOf } from "./scan.ts";
import { violationsQuery } from "./violations.ts";

/** A reported test needs a row when it passes too, since an empty table may yield no metrics. */
export function testTable(scan: Scan, isReported: boolean): Dataset {
  const { test, verdicts } = scan;
  const hasLimit = verdicts[0].limit !== undefined;
  const hasMarker = isReported && test.test_type !== "row_count";
  const { sql, holds } = judgedRows(scan, hasLimit);
  const expectations = verdicts.map(({ name, action, condition, limit }): Constraint => {
    const totals = {
      violations: "plumbline_violations",
      weight: weightOf(scan) && "plumbline_weight",
      checked: "plumbline_checked",
    };
    const excuses = [
      hasMarker && "plumbline_marker",
      limit !== undefined && tolerates(limit, totals),
      condition && holds(condition),
    ];
    return { name, action, condition: excuses.filter(Boolean).join(" OR ") };
  });
  const counted = hasLimit ? withTotals(sql, scan) : sql;
  return {
    kind: "table",
    name: test.target,
    comment: test.description,
    query: hasMarker ? withMarker(counted) : counted,
    expectations,
    hasUserColumns: hasUserColumns(scan),
    results: verdicts.map(({ name, action }) => ({
      test,
      name,
      action,
      verdict: name,
      count: hasLimit ? undefined : name,
      gate: action === "fail" ? { dataset: test.target, expectation: name } : undefined,
    })),
  };
}

export function hasUserColumns({ check }: Scan): boolean {
  return check.kind === "rows" ? !check.columns : check.kind === "query" && check.isUsers === true;
}

/** The table's query, and the expectation by which each condition holds on a row of it. */
function judgedRows(
  scan: Scan,
  hasLimit: boolean,
): { sql: string; holds(condition: Condition): string } {
  const { check: { conditions }, query, rows, broken } = scan;
  const unstated = conditions.filter(({ stated }) => stated === undefined);
  if (unstated.length > 0 && !hasUserColumns(scan)) {
    return { sql: violationsQuery(scan), holds: () => "NOT is_violation" };
  }
  const flagOf = (condition: Condition): string =>
    `plumbline_violates_${unstated.indexOf(condition) + 1}`;
  const holds = (condition: Condition): string => condition.stated ?? `NOT ${flagOf(condition)}`;
  // The rows of a query are all kept, unless they are to be counted as violations.
  const kept = query && !hasLimit ? "true" : broken;
  if (query && kept === "true" && !rows.filter && unstated.length === 0) {
    return { sql: query.sql, holds };
  }
  const flags = unstated.map((each) => `, ${each.broken} AS ${flagOf(each)}`).join("");
  return { sql: `SELECT *${flags}\n${clausesOf(rows, kept)}`, holds };
}

/** An expectation sees one row at a time, so each violating row carries the totals. */
function withTotals(violations: string, scan: Scan): string {
  const totals = ["count(*) OVER () AS plumbline_violations"];
  if (hasShare(scan.test)) {
    if (weightOf(scan)) totals.push(`sum(${weightOf(scan)}) OVER () AS plumbline_weight`);
    totals.push(`(SELECT count(*) ${clausesOf(checkedRows(scan)!)}) AS plumbline_checked`);
  }
  const rows = parenthesized(`\n${violations}\n`);
  return `SELECT *, ${totals.join(",\n  ")}\nFROM ${rows} AS violations`;
}

/** The join only lends the marker row its NULL columns: Spark's optimizer removes it. */
function withMarker(query: string): string {
  return `WITH plumbline_rows AS ${parenthesized(`\n${query}\n`)}
SELECT *, false AS plumbline_marker FROM plumbline_rows
UNION ALL
SELECT plumbline_rows.*, true FROM (SELECT 1) LEFT JOIN plumbline_rows ON false`;
}
