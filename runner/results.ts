// From what an engine measured to a verdict.
import { plural } from "../dsl/source/diagnostic.ts";
import type { Located } from "../dsl/source/located.ts";
import type { DataTest } from "../dsl/model/model.gen.ts";
import { spark } from "../generators/plan/dialect.ts";
import { planTest } from "../generators/plan/plan.ts";
import type { Engine, Outcome, Sample } from "./engine.ts";

type Action = DataTest["on_violation"];

export interface DeclaredTest {
  readonly pipeline: string;
  readonly flowgroup: string;
  readonly test: DataTest;
  readonly at: Located;
}

export interface TestResult extends DeclaredTest {
  /** `fail` means violated, whatever the action. */
  readonly status: "pass" | "fail" | "error";
  /** The violating rows, even where a limit tolerates them. Unknown after an error. */
  readonly violations: number | null;
  /** The expectations that were violated, and by how many rows. */
  readonly violated: readonly { name: string; action: Action; rows: number }[];
  readonly sample?: Sample;
  readonly error?: string;
  readonly seconds: number;
}

export async function* runTests(
  tests: readonly DeclaredTest[],
  engine: Engine,
): AsyncGenerator<TestResult> {
  let done = 0;
  let start = performance.now();
  for await (const outcome of engine(tests.map(({ test }) => test))) {
    const declared = tests[done++];
    yield {
      ...declared,
      ...judge(declared.test, outcome),
      seconds: (performance.now() - start) / 1000,
    };
    start = performance.now();
  }
  if (done < tests.length) {
    throw new Error(`The engine stopped after ${done} of ${tests.length} tests.`);
  }
}

function judge(test: DataTest, outcome: Outcome): Omit<TestResult, keyof DeclaredTest | "seconds"> {
  if ("error" in outcome) {
    return { status: "error", violations: null, violated: [], error: outcome.error };
  }
  const { expectations, hasLimit } = planTest(test, spark);
  const violated = expectations.map(({ name, action }) => ({
    name,
    action,
    rows: outcome.failed[name],
  }))
    .filter(({ rows }) => rows !== 0);
  const violations = hasLimit ? outcome.rows : outcome.broken;
  if (violated.length === 0) return { status: "pass", violations, violated };
  return { status: "fail", violations, violated, sample: outcome.sample };
}

/** How grave a result is. On Lakeflow, `error` and `fail` end the update, and `warn` does not. */
export function severityOf({ status, violated }: TestResult): "error" | "fail" | "warn" | "pass" {
  if (status !== "fail") return status;
  return violated.some(({ action }) => action === "fail") ? "fail" : "warn";
}

/** What happened, in one sentence. A clean pass needs none. */
export function explanationOf({ status, violations, violated, error }: TestResult): string {
  if (error !== undefined) return error;
  const count = plural(violations ?? 0, "violation");
  if (status === "pass") return violations ? `${count}, within the limit` : "";
  const rule = ({ name, action, rows }: TestResult["violated"][number]): string =>
    `${name} (${violated.length > 1 ? `${rows}, ` : ""}${action})`;
  return `${count} of ${violated.map(rule).join(", ")}`;
}

/** Such as "7 passed · 1 warned · 0 failed · 0 errors". */
export function tallyOf(results: readonly TestResult[]): string {
  const { pass = [], warn = [], fail = [], error = [] } = Object.groupBy(results, severityOf);
  return `${pass.length} passed · ${warn.length} warned · ${fail.length} failed · ` +
    plural(error.length, "error");
}
