// Lakeflow's limits on one pipeline.
import type { Flowgroup } from "../model/flowgroup.ts";
import { quoted } from "../source/diagnostic.ts";
import type { Located, Problems } from "../source/located.ts";
import { datasetsOf } from "./datasets.ts";

/** Of datasets, and of source files. */
const PIPELINE_LIMIT = 1000;

/** The reporting hook, and LHP's file for a shared flowgroup, are source files too. */
export function checkPipelineSizes(
  flowgroups: readonly (Flowgroup & { at?: Located })[],
  problems: Problems,
  { hasReporting = false } = {},
): void {
  for (const [pipeline, members] of Map.groupBy(flowgroups, ({ pipeline }) => pipeline)) {
    const tested = members.filter(({ actions }) => actions.length > 0);
    if (tested.length === 0) continue;
    const datasets = tested.reduce((sum, each) => sum + datasetsOf(each).length, 0);
    const hasHook = hasReporting &&
      tested.some(({ actions }) => actions.some(({ test_id }) => test_id !== undefined));
    const files = tested.length + members.filter(({ sharedWithLhp }) => sharedWithLhp).length +
      Number(hasHook);
    if (Math.max(datasets, files) <= PIPELINE_LIMIT) continue;
    const excess = datasets > PIPELINE_LIMIT ? `${datasets} datasets` : `${files} source files`;
    problems.error(
      tested[0].at,
      `The pipeline ${quoted(pipeline)} would have ${excess}, and Lakeflow allows ` +
        `${PIPELINE_LIMIT}. Put each table's tests in one flowgroup with "layout: per_table", ` +
        "which needs two datasets a table, or split the pipeline.",
    );
  }
}
