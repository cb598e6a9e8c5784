// Every kind of check comes down to rows, and conditions that judge each of them.
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { parenthesized } from "../../dsl/sql/text.ts";
import type { Aggregate, Check, Checks, Query, RowRule, Side } from "./check.ts";
import { aggregates } from "./checks/aggregates.ts";
import { queries } from "./checks/queries.ts";
import { rowRules } from "./checks/row_rules.ts";
import { type Verdict, verdictsOf } from "./limits.ts";
import { clausesOf, outputsOf, type Rows, selected, type Shapes } from "./rows.ts";
import { sideBySide } from "./side_by_side.ts";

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
    ? measuring(check)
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

/** The query for an aggregate's measures, with a row for each group. */
function measuring(
  { sides: [side, other], keys = [], conditions, repeats, needsRow }: Aggregate,
): Query {
  const measures = Object.keys({ ...side.measures, ...other?.measures });
  const outputs = outputsOf(keys, new Set(["is_violation", ...measures]));
  const measured = ({ rows, measures }: Side): string => {
    const values = [...outputs.keys()].map((key) => rows.column(key).sql);
    const items = Object.entries(measures).map(([name, sql]) => `${sql} AS ${name}`);
    const complete = repeats?.skipsNulls
      ? [values.map((value) => `${value} IS NOT NULL`).join(" AND ")]
      : [];
    return `SELECT ${[...selected(rows, outputs), ...items].join(", ")}\n${
      clausesOf(rows, ...complete)
    }` +
      (values.length > 0 ? `\nGROUP BY ${values.join(", ")}` : "") +
      (repeats ? "\nHAVING count(*) > 1" : "");
  };
  const query = { kind: "query", conditions, checked: side.rows } as const;
  if (other) {
    const [left, right] = [side, other].map((each) => ({ rows: each.rows, sql: measured(each) }));
    const { keys, join } = sideBySide(left, right, outputs);
    return { ...query, sql: `SELECT ${[...keys, ...measures].join(", ")}\nFROM ${join}` };
  }
  const sql = needsRow && keys.length > 0
    ? `SELECT measured.* FROM (SELECT 1) AS one LEFT JOIN (\n${
      measured(side)
    }\n) AS measured ON true`
    : measured(side);
  return { ...query, sql, outputs };
}
