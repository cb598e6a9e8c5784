import type { DataTest } from "./model.gen.ts";

/** What a violation of the test may do. Listed expectations each have an action of their own. */
export function onViolationOf(test: DataTest): DataTest["on_violation"][] {
  const owners = "expectations" in test && test.expectations || [test];
  return [...new Set(owners.map(({ on_violation }) => on_violation))];
}
