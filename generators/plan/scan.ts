// Every kind of check comes down to rows, and conditions that judge each of them.
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { parenthesized } from "../../dsl/sql/text.ts";
import type { Check, Checks, Query, RowRule } from "./check.ts";
import { aggregates } from "./checks/aggregates.ts";
import { queries } from "./checks/queries.ts";
import { rowRules } from "./checks/row_rules.ts";
import { type Verdict, verdictsOf } from "./limits.ts";
import { measuresQuery } from "./measures.ts";
import type { Rows, Shapes } from "./rows.ts";

const CHECKS: Checks = { ...rowRules, ...aggregates, ...queries };

export interface Scan {
  readonly test: DataTest;
  readonly check: Check;
  /** The check's query, unless it judges the rows of a table. */
  readonly query?: Query;
  /** The rows that the conditions judge. */
  readonly rows: Rows;
  /** SQL that is true of a row that breaks any condition. */
  readonly broken: string;
  readonly verdicts: readonly Verdict[];
}

export function scanOf(test: DataTest, shapes: Shapes): Scan {
  const check = CHECKS[test.test_type](test as never, shapes);
  const query = check.kind === "aggregate"
    ? measuresQuery(check)
    : check.kind === "query"
    ? check
    : undefined;
  return {
    test,
    check,
    query,
    rows: query ? rowsOf(query) : (check as RowRule).rows,
    broken: check.conditions.map(({ broken }) => broken).join("\n  OR "),
    verdicts: verdictsOf(test, check.conditions),
  };
}

/** The rows that a share is taken of, and that a report counts. */
export function checkedRows({ query, rows }: Scan): Rows | undefined {
  const checked = query ? query.checked : "own";
  return checked === "own" ? rows : checked;
}

/** The column that says how many of the source's rows a violation stands for, if not one. */
export function weightOf({ check }: Scan): string | undefined {
  return check.kind === "aggregate" ? check.repeats?.measure : undefined;
}

/** SQL for a row that meets the filter and `condition`. The filter may be what keeps it from throwing. */
export function filtered({ filter }: Rows, condition: string): string {
  return filter ? `if(${filter}, ${condition}, false)` : condition;
}

function rowsOf({ sql, filter, isUsers }: Query): Rows {
  return { from: `${isUsers ? parenthesized(sql) : `(\n${sql}\n)`} AS src`, filter };
}
