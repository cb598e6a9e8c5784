import type { DataTest } from "./model.gen.ts";
import { defaultDescription } from "./parse_test.ts";
import { key } from "./phrases.ts";
import { testTypes } from "./schema.ts";

/** A test's description or, where it has none, its rule in words. Always one line. */
export function ruleOf(test: DataTest): string {
  const words = test.description !== defaultDescription(test) ? [test.description] : [
    testTypes[test.test_type].words(test as never),
    "group_by" in test && test.group_by && `for each ${key(test.group_by)}`,
    "filter" in test && `where ${test.filter}`,
    "max_violations" in test && `with violations up to ${test.max_violations}`,
  ];
  return words.filter(Boolean).join(", ").trim().replace(/\s*\n\s*/g, " ");
}
