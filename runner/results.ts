// From what an engine measured to a verdict.
import type { DataTest } from "../dsl/model/model.gen.ts";
import type { TableShape } from "../dsl/model/flowgroup.ts";
import type { Resolved } from "../dsl/resolve/resolve.ts";
import { plural } from "../dsl/source/diagnostic.ts";
import type { Located } from "../dsl/source/located.ts";
import { shapesOf } from "../generators/plan/rows.ts";
import { scanOf } from "../generators/plan/scan.ts";
import { measure, type Measurement } from "./measure.ts";
import type { Session } from "./session.ts";

export interface DeclaredTest {
  readonly pipeline: string;
  readonly flowgroup: string;
  readonly test: DataTest;
  readonly at: Located;
  /** The tables that its flowgroup declares. */
  readonly tables?: readonly TableShape[];
}

export interface TestResult extends DeclaredTest, Measurement {
  /** `fail` means violated, whatever the action. */
  readonly status: "pass" | "fail" | "error";
  /** For a case: the violations that it must find. */
  readonly expected?: number;
}

export function declaredTests(flowgroups: readonly Resolved[]): DeclaredTest[] {
  return flowgroups.flatMap(({ pipeline, flowgroup, actions, declarations, tables }) =>
    actions.map((test, index) => ({ pipeline, flowgroup, test, at: declarations[index], tables }))
  );
}

/** One result a test, in order. `samples` is how many violating rows each may show. */
export async function* runTests(
  tests: readonly DeclaredTest[],
  session: Session,
  { samples = 5 } = {},
): AsyncGenerator<TestResult> {
  const scans = tests.map(({ test, tables }) => scanOf(test, shapesOf(tables)));
  let done = 0;
  for await (const found of measure(scans, session, samples)) {
    const status = found.error !== undefined
      ? "error"
      : found.violated.length > 0
      ? "fail"
      : "pass";
    yield { ...tests[done++], ...found, status };
  }
}

/** How grave a result is. On Lakeflow, `error` and `fail` end the update, and `warn` does not. */
export function severityOf(
  { status, violated, expected }: TestResult,
): "error" | "fail" | "warn" | "pass" {
  if (status !== "fail" || expected !== undefined) return status;
  return violated.some(({ action }) => action === "fail") ? "fail" : "warn";
}

/** What happened, in one sentence. A clean pass needs none. */
export function explanationOf(
  { status, violations, violated, error, expected }: TestResult,
): string {
  if (error !== undefined) return error;
  if (expected !== undefined) {
    return status === "pass"
      ? ""
      : `expected ${plural(expected, "violation")}, found ${violations}`;
  }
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
