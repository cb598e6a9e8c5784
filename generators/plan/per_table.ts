// The layout in which the tests of a source share their work.
//
// A first dataset keeps the violating rows, and its expectations only warn, so every test's count is
// recorded. A second one reads it, and stops the update.
import type { SharedSource } from "../../dsl/resolve/datasets.ts";
import type { Dataset } from "./dataset.ts";
import type { Scan } from "./scan.ts";
import { columnFor, SharedTable } from "./shared_table.ts";

export function sharedDatasets(
  source: SharedSource,
  scans: readonly Scan[],
  isReported: boolean,
): Dataset[] {
  const table = new SharedTable(scans);
  const results = [...Map.groupBy(scans, ({ rows }) => rows.from).values()].flatMap((group) =>
    table.add(group)
  );
  if (isReported) table.addMarker();

  const gated = results.filter(({ action }) => action === "fail").map(({ verdict }) => verdict);
  const gateOf = (verdict: string): string => `stop on ${verdict}`;
  const first: Dataset = {
    kind: "private",
    name: source.violations,
    comment: `The rows of ${source.table} that violate a test`,
    query: table.query(),
    expectations: [...table.violatedBy].map(([name, sql]) => ({
      name,
      condition: `NOT ${sql}`,
      action: "warn",
    })),
    results: results.map((each) =>
      each.action === "fail"
        ? { ...each, gate: { dataset: source.gate!, expectation: gateOf(each.verdict) } }
        : each
    ),
  };
  if (!source.gate) return [first];

  const taken = new Set<string>();
  const counts = gated.map((verdict) => ({ verdict, column: columnFor(verdict, "count", taken) }));
  const items = counts.map(({ verdict, column }) =>
    `  count_if(${table.violatedBy.get(verdict)}) AS ${column}`
  );
  return [first, {
    kind: "private",
    name: source.gate,
    comment: `Stops the update if a test of ${source.table} fails`,
    query: `SELECT\n${items.join(",\n")}\nFROM ${source.violations}`,
    expectations: counts.map(({ verdict, column }) => ({
      name: gateOf(verdict),
      condition: `${column} = 0`,
      action: "fail",
    })),
    results: [],
  }];
}
