import { ruleOf } from "../../dsl/model/words.ts";
import { formatPlace } from "../../dsl/source/diagnostic.ts";
import type { Run } from "./words.ts";

export const JSON_START = /^\{\s+"tests": \[\s+\{\s+"name": .*\s+"status": .*\s+"violations": /;

export function jsonReport({ results }: Run): string {
  const tests = results.map(({ test, at, ...result }) => ({
    name: test.name,
    status: result.status,
    violations: result.violations,
    checked: result.checked,
    expected: result.expected,
    type: test.test_type,
    rule: ruleOf(test),
    pipeline: result.pipeline,
    flowgroup: result.flowgroup,
    place: formatPlace(at.places()[0]),
    violated: result.violated,
    sample: result.sample,
    error: result.error,
  }));
  return JSON.stringify({ tests }, null, 2);
}
