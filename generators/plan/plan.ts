// From a flowgroup to its datasets.
import type { Flowgroup } from "../../dsl/model/flowgroup.ts";
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { failuresTable, groupTests } from "../../dsl/resolve/datasets.ts";
import type { Dataset } from "./dataset.ts";
import { sharedDatasets } from "./per_table.ts";
import { hasUserColumns, testTable } from "./per_test.ts";
import { shapesOf } from "./rows.ts";
import { type Scan, scanOf } from "./scan.ts";
import { violationsQuery } from "./violations.ts";

/** With `hasReporting`, the tests that have a `test_id` give evidence when they pass. */
export function planFlowgroup(flowgroup: Flowgroup, { hasReporting = false } = {}): Dataset[] {
  const shapes = shapesOf(flowgroup.tables);
  const scan = (test: DataTest): Scan => scanOf(test, shapes);
  const isReported = (test: DataTest): boolean => hasReporting && test.test_id !== undefined;
  const { shared, own } = groupTests(flowgroup);
  return [
    ...shared.flatMap((source) =>
      sharedDatasets(source, source.tests.map(scan), source.tests.some(isReported))
    ),
    ...own.map((test) => testTable(scan(test), isReported(test))),
    ...flowgroup.actions.filter((test) => test.store_failures).map(scan).map(storedFailures),
  ];
}

/** It has no expectation, since a failed one would roll its rows back. */
function storedFailures(scan: Scan): Dataset {
  return {
    kind: "published",
    name: failuresTable(scan.test),
    comment: `The rows that violate ${scan.test.name}`,
    query: violationsQuery(scan),
    expectations: [],
    hasUserColumns: scan.check.kind !== "rows" && hasUserColumns(scan),
    results: [],
  };
}
