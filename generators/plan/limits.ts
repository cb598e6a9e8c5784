// How many violations a test tolerates.
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { claimName } from "../../dsl/sql/names.ts";
import type { Action, Condition } from "./check.ts";

/** A count, or a share such as "0.5%". */
type Limit = number | string;

/** One verdict of a test: it fails if a row breaks its condition, and its limit is exceeded. */
export interface Verdict {
  readonly name: string;
  readonly action: Action;
  /** Without one, any of the test's violations counts. */
  readonly condition?: Condition;
  readonly limit?: Limit;
}

/** SQL for the numbers that a limit is held against. */
export interface Totals {
  readonly violations: string;
  /** The source rows that the violations stand for, where they are not one each. */
  readonly weight?: string;
  readonly checked: string;
}

export function verdictsOf(test: DataTest, conditions: readonly Condition[]): Verdict[] {
  const [limit, warning] = limitsOf(test);
  const verdicts: Verdict[] = conditions.map((condition) => ({
    name: condition.name,
    action: condition.action,
    condition,
    limit,
  }));
  if (warning === undefined) return verdicts;
  const name = claimName("warn_above", new Set(verdicts.map(({ name }) => name.toLowerCase())));
  return [...verdicts, { name, action: "warn", limit: warning }];
}

export function hasShare(test: DataTest): boolean {
  return limitsOf(test).some((limit) => typeof limit === "string");
}

function limitsOf(test: DataTest): (Limit | undefined)[] {
  return "max_violations" in test ? [test.max_violations, test.warn_above] : [];
}

export function tolerates(
  limit: Limit,
  { violations, weight = violations, checked }: Totals,
): string {
  return within(typeof limit === "number" ? violations : weight, limit, checked);
}

/** `amount` is within `limit`, which may be a share of `total`. Nothing is divided, so nothing rounds. */
export function within(amount: string, limit: Limit, total: string): string {
  if (!String(limit).endsWith("%")) return `${amount} <= ${limit}`;
  return `${amount} * 100 <= ${total} * ${String(limit).slice(0, -1)}`;
}
