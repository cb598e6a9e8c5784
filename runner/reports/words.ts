// What a result means, and how every report says it.
import { fieldsOf } from "../../dsl/model/kinds.ts";
import { defaultDescription } from "../../dsl/model/parse_test.ts";
import { ruleOf } from "../../dsl/model/words.ts";
import { plural } from "../../dsl/source/diagnostic.ts";
import type { TestResult } from "../results.ts";

/** The gravest first. On Lakeflow, `fail` and `error` end the update. `empty` checked no row. */
export const SEVERITIES = ["fail", "error", "warn", "empty", "pass"] as const;
export type Severity = typeof SEVERITIES[number];

export interface Run {
  readonly results: readonly TestResult[];
  /** Whether `warn` and `empty` fail the run. */
  readonly strict: boolean;
  readonly startedAt: Date;
  /** The project and its environment. */
  readonly project: string;
  /** The engine and its data. */
  readonly subject: string;
}

export function severityOf({ status, violated, checked, expected }: TestResult): Severity {
  if (status === "error" || expected !== undefined) return status;
  if (status === "pass") return checked === 0 ? "empty" : "pass";
  return violated.some(({ action }) => action === "fail") ? "fail" : "warn";
}

export function failsRun(result: TestResult, strict: boolean): boolean {
  const severity = severityOf(result);
  return strict ? severity !== "pass" : severity === "fail" || severity === "error";
}

export function gravestFirst(results: readonly TestResult[]): TestResult[] {
  const groups = Object.groupBy(results, severityOf);
  return SEVERITIES.flatMap((severity) => groups[severity] ?? []);
}

/** What happened, such as "2 violations of value_in_range (warn) · 4% of 50 rows". */
export function explanationOf(result: TestResult): string {
  const { violations, violated, error, expected } = result;
  if (error !== undefined) return error;
  if (expected !== undefined) {
    return `expected ${plural(expected, "violation")}, found ${violations}`;
  }
  if (severityOf(result) === "empty") return "checked no row";
  const rules = violated.map(({ name, action, rows }) =>
    `${name} (${violated.length > 1 ? `${rows}, ` : ""}${action})`
  );
  const count = violations &&
    plural(violations, "violation") +
      (rules.length > 0 ? ` of ${rules.join(", ")}` : ", within the limit");
  return [count, extentOf(result), violations && limitsOf(result)].filter(Boolean).join(" · ");
}

function extentOf({ test, violations, checked }: TestResult): string {
  if (checked === null) return "";
  const rows = plural(checked, "row");
  // The others count keys, groups or the rows of two tables.
  const countsRows = fieldsOf(test.test_type).has("max_violations") &&
    test.test_type !== "uniqueness" && test.test_type !== "same_rows";
  if (!violations || !countsRows || violations > checked) return `${rows} checked`;
  const share = violations / checked * 100;
  // Not every row violates, however many do.
  const shown = violations < checked ? Math.min(share, 99.9) : share;
  return `${shown.toLocaleString("en", { maximumSignificantDigits: 3 })}% of ${rows}`;
}

function limitsOf({ test }: TestResult): string {
  if (!("max_violations" in test)) return "";
  const warning = test.warn_above === undefined ? "" : `, warning above ${test.warn_above}`;
  return `limit ${test.max_violations}${warning}`;
}

/** The description and also the rule in words, since only that is sure to give the bounds. */
export function rulesOf({ test }: TestResult): string[] {
  return [...new Set([ruleOf(test), ruleOf({ ...test, description: defaultDescription(test) })])];
}

/** Such as "7 passed · 1 warned · 0 failed · 0 errors". */
export function tallyOf(results: readonly TestResult[]): string {
  const { pass = [], empty = [], warn = [], fail = [], error = [] } = Object.groupBy(
    results,
    severityOf,
  );
  return [
    `${pass.length + empty.length} passed`,
    `${warn.length} warned`,
    `${fail.length} failed`,
    plural(error.length, "error"),
    ...empty.length > 0 ? [`${empty.length} checked no row`] : [],
  ].join(" · ");
}

/** The sample as plain text, a heading first, with a `*` on each offending column. */
export function sampleCells({ sample }: TestResult): string[][] {
  if (!sample) return [];
  const { columns, offending, rows } = sample;
  return [
    columns.map((name) => offending.includes(name) ? `${name}*` : name),
    ...rows.map((row) => row.map((cell) => shortened(cell ?? "NULL", 60))),
  ];
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}
