// From what an engine measured to a verdict.
import { shapesOf } from "../generators/plan/rows.ts";
import { scanOf } from "../generators/plan/scan.ts";
import type { DeclaredTest } from "./declared_tests.ts";
import { measure, type Measurement } from "./measure.ts";
import type { Session } from "./session.ts";

export interface TestResult extends DeclaredTest, Measurement {
  /** `fail` means violated, whatever the action. */
  readonly status: "pass" | "fail" | "error";
  /** For a case: the violations that it must find. */
  readonly expected?: number;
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
