import { formatPlace } from "../../dsl/source/diagnostic.ts";
import type { TestResult } from "../results.ts";

export function jsonReport(results: readonly TestResult[]): string {
  const tests = results.map((
    { test, status, violations, pipeline, flowgroup, at, violated, sample, error },
  ) => ({
    name: test.name,
    status,
    violations,
    type: test.test_type,
    pipeline,
    flowgroup,
    place: formatPlace(at.places()[0]),
    violated,
    sample,
    error,
  }));
  return JSON.stringify({ tests }, null, 2);
}
