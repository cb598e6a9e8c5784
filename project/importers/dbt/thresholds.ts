// dbt's severity and thresholds, as `on_violation` and limits.
import { type Entry, given, skip } from "../findings.ts";
import type { Call } from "./call.ts";

/**
 * A test whose violations are what dbt counts. Or, where dbt counts something else, the test that
 * is violated once that count is above `tolerated`, unless it never is.
 */
export type Counting = Entry | ((tolerated: number) => Entry | undefined);

export type Rules = Readonly<Record<string, (call: Call) => Counting>>;

/** The count above which the test warns, and that above which it fails. */
export interface Thresholds {
  readonly warn: number;
  readonly fail: number;
}

/** Those that dbt_utils sets for its own tests, whose rules count likewise. */
const KNOWN_COUNTS = /^count\(\*\)$|\b(diff_count|row_count_delta|which_diff)\b/i;

/** For a test that dbt counts as 0 or 1, or else by `groups`. */
export function once(entry: Entry, groups: readonly string[] = []): Counting {
  return groups.length > 0 ? entry : (tolerated) => tolerated === 0 ? entry : undefined;
}

export function thresholdsOf(setting: (key: string) => string | undefined): Thresholds {
  const calculation = setting("fail_calc");
  if (calculation && !KNOWN_COUNTS.test(calculation)) skip("Its fail_calc has no equivalent.");
  const severity = setting("severity")?.toLowerCase() ?? "error";
  if (severity !== "error" && severity !== "warn") skip(`Unknown severity "${severity}".`);
  const limit = Number(setting("limit") ?? Infinity);
  const level = (key: string): number => {
    const condition = setting(key) ?? "!= 0";
    if (/^(!=|<>)\s*0$/.test(condition)) return limit > 0 ? 0 : Infinity;
    const [, orEqual, number] = condition.match(/^>(=?)\s*(\d+(?:\.\d+)?)$/) ?? [];
    const tolerated = orEqual ? Math.ceil(Number(number)) - 1 : Math.floor(Number(number));
    if (!(tolerated >= 0)) skip(`Its ${key} is "${condition}", which is no upper limit.`);
    // dbt stops counting at the limit.
    return limit > tolerated ? tolerated : Infinity;
  };
  const fail = severity === "error" ? level("error_if") : Infinity;
  return { fail, warn: Math.min(fail, level("warn_if")) };
}

export function withThresholds(counting: Counting, { warn, fail }: Thresholds): Entry[] {
  const entries: Entry[] = [];
  if (typeof counting === "function") {
    const failing = fail < Infinity && counting(fail);
    const warning = warn < fail && counting(warn);
    if (failing) entries.push(failing);
    if (warning) entries.push({ ...warning, on_violation: "warn" });
  } else if (fail < Infinity) {
    const warn_above = warn < fail ? warn : undefined;
    entries.push(given({ ...counting, max_violations: fail || undefined, warn_above }));
  } else if (warn < Infinity) {
    entries.push(given({ ...counting, max_violations: warn || undefined, on_violation: "warn" }));
  }
  return entries.length > 0 ? entries : skip("With its thresholds, it can never warn or fail.");
}
