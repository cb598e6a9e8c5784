// The queries for a test's violating rows.
import { columnsIn } from "../../dsl/sql/columns.ts";
import type { Check, RowRule } from "./check.ts";
import { clausesOf, outputsOf, selected } from "./rows.ts";
import type { Scan } from "./scan.ts";

/** The declared key, and the columns that the rule is about. */
export function shownColumns(rule: RowRule): string[] {
  return [...rule.rows.key, ...offendingColumns(rule)];
}

/** The columns of `sampleQuery` that the check is about. */
export function offendingColumns(check: Check): readonly string[] {
  if (check.kind === "aggregate") return check.repeats ? check.keys! : [];
  if (check.kind === "query") return [];
  return check.columns ??
    check.conditions.flatMap(({ broken }) => columnsIn(broken, check.rows.qualifier));
}

/** The violating rows, with no more columns than they need. */
export function violationsQuery({ check, rows, broken }: Scan): string {
  const shown = check.kind === "rows"
    ? selected(check.rows, outputsOf(shownColumns(check), new Set(["is_violation"])))
    : ["*"];
  const mark = check.kind === "query" && check.isUsers ? "plumbline_is_violation" : "is_violation";
  return `SELECT ${[...shown, `true AS ${mark}`].join(", ")}\n${clausesOf(rows, broken)}`;
}

/** At most so many violating rows, whole. For a repeated key, they are the rows that hold it. */
export function sampleQuery({ check, query, rows, broken }: Scan, most: number): string {
  const limit = most === Infinity ? "" : `\nLIMIT ${most}`;
  const violating = `SELECT * ${clausesOf(rows, broken)}${limit}`;
  if (check.kind !== "aggregate" || !check.repeats) return violating;
  const source = check.sides[0].rows;
  const keys = [...query!.outputs!].map(([column, name]) => [source.column(column).sql, name]);
  const holdsKey = keys.map(([value, name]) => `${value} <=> plumbline_repeated.${name}`).join(
    " AND ",
  );
  const isRepeated =
    `EXISTS (SELECT 1 FROM (${violating}) AS plumbline_repeated WHERE ${holdsKey})`;
  const order = keys.map(([value]) => value).join(", ");
  return `SELECT * ${clausesOf(source, isRepeated)}\nORDER BY ${order}${limit}`;
}
