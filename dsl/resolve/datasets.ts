// Which datasets a flowgroup's tests become, and what they are called.
import { onViolationOf } from "../model/on_violation.ts";
import type { Flowgroup } from "../model/flowgroup.ts";
import type { DataTest } from "../model/model.gen.ts";
import { claimName, lastPart, nameKey } from "../sql/names.ts";
import { derivedTarget, hasOwnTarget } from "../tables/names.ts";

/** The tests that share the work on one table, and the names of their datasets. */
export interface SharedSource {
  readonly table: string;
  readonly tests: readonly DataTest[];
  readonly violations: string;
  /** Only where a test can stop the update. */
  readonly gate?: string;
}

export function groupTests(
  { flowgroup, actions, layout }: Flowgroup,
): { shared: SharedSource[]; own: readonly DataTest[] } {
  if (layout !== "per_table") return { shared: [], own: actions };
  const groups = Map.groupBy(
    actions,
    (test) =>
      typeof test.source === "string" && !hasOwnTarget(test, flowgroup)
        ? nameKey(test.source)
        : undefined,
  );
  const own = groups.get(undefined) ?? [];
  groups.delete(undefined);
  const taken = new Set<string>();
  const shared = [...groups.values()].map((tests) => {
    const table = tests[0].source as string;
    const stem = claimName(derivedTarget(flowgroup, lastPart(table)), taken);
    return {
      table,
      tests,
      violations: `${stem}_violations`,
      gate: tests.flatMap(onViolationOf).includes("fail") ? `${stem}_gate` : undefined,
    };
  });
  return { shared, own };
}

export function failuresTable({ target }: DataTest): string {
  return target.replace(/^tmp_test_/, "").replace(/`?$/, "_failures$&");
}

/** Each dataset's name, with the first test that needs it. */
export function datasetsOf(flowgroup: Flowgroup): [name: string, test: DataTest][] {
  const { shared, own } = groupTests(flowgroup);
  const datasets = own.map((test): [string, DataTest] => [test.target, test]);
  for (const { violations, gate, tests } of shared) {
    datasets.push([violations, tests[0]]);
    if (gate) datasets.push([gate, tests[0]]);
  }
  for (const test of flowgroup.actions) {
    if (test.store_failures) datasets.push([failuresTable(test), test]);
  }
  return datasets;
}
