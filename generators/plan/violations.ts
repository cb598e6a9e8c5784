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
  const keys = [...query!.outputs!.keys()].map((column) => source.column(column).sql);
  // Under their own names, a key that is named like its table would shadow that.
  const names = keys.map((_, index) => `plumbline_key_${index + 1}`);
  const holdsKey = keys.map((key, index) => `${key} <=> ${names[index]}`).join(" AND ");
  const repeated = `(${violating}) AS repeated(${names.join(", ")}, plumbline_count)`;
  const isRepeated = `EXISTS (SELECT 1 FROM ${repeated} WHERE ${holdsKey})`;
  const order = keys.join(", ");
  return `SELECT * ${clausesOf(source, isRepeated)}\nORDER BY ${order}${limit}`;
}
