// The Lakeflow source file of a flowgroup.
import { outputPath } from "../../dsl/resolve/collisions.ts";
import { claimName, plainWord, sparkName } from "../../dsl/sql/names.ts";
import type { Flowgroup } from "../../dsl/model/flowgroup.ts";
import type { Action } from "../plan/check.ts";
import type { Dataset } from "../plan/dataset.ts";
import { planFlowgroup } from "../plan/plan.ts";
import {
  dictCall,
  docstring,
  explodedCall,
  header,
  pythonBlock,
  pythonString,
  RESERVED_NAMES,
} from "./python.ts";

/** A file to write. */
export interface GeneratedFile {
  /** Its path within the output folder, with forward slashes. */
  readonly path: string;
  /** Its content. */
  readonly text: string;
}

const PREAMBLE = `
from pyspark import pipelines as dp
from pyspark.sql import SparkSession

spark = SparkSession.active()
`;

const DECORATORS: [Action, string][] = [
  ["fail", "@dp.expect_all_or_fail"],
  ["drop", "@dp.expect_all_or_drop"],
  ["warn", "@dp.expect_all"],
];

/** Lets Delta store any column name. */
const COLUMN_MAPPING = 'table_properties={"delta.columnMapping.mode": "name"}';

/** A full refresh judges every row again, so a standing violation cannot go unreported. */
const FULL_REFRESH = 'refresh_policy="full"';

const DECLARATIONS: Record<Dataset["kind"], [decorator: string, ...options: string[]]> = {
  table: ["@dp.table", "temporary=True"],
  private: ["@dp.materialized_view", "private=True", FULL_REFRESH],
  published: ["@dp.materialized_view"],
};

/** With `hasReporting`, the tests that have a `test_id` give evidence when they pass. */
export function flowgroupFile(flowgroup: Flowgroup, { hasReporting = false } = {}): GeneratedFile {
  const taken = new Set<string>();
  const functions = planFlowgroup(flowgroup, { hasReporting })
    .map((dataset) => datasetFunction(dataset, claimName(functionName(dataset.name), taken)));
  const path = outputPath(flowgroup);
  return { path, text: [header(flowgroup.file, path) + PREAMBLE, ...functions].join("\n\n") };
}

function functionName(target: string): string {
  const word = plainWord(target);
  return /^[a-z]\w/i.test(word) && !RESERVED_NAMES.has(word) ? word : `test_${word}`;
}

function datasetFunction(dataset: Dataset, functionName: string): string {
  const [decorator, ...options] = DECLARATIONS[dataset.kind];
  const table = explodedCall(decorator, [
    `name=${pythonString(sparkName(dataset.name))}`,
    `comment=${pythonString(dataset.comment)}`,
    ...options,
    ...dataset.hasUserColumns ? [COLUMN_MAPPING] : [],
  ]);
  const expectations = DECORATORS.map(([action, decorator]) => {
    const chosen = dataset.expectations.filter((each) => each.action === action);
    return chosen.length === 0
      ? ""
      : `${dictCall(decorator, chosen.map(({ name, condition }) => [name, condition]))}\n`;
  });
  return `${table}\n${expectations.join("")}def ${functionName}():
    ${docstring(dataset.comment)}
    return spark.sql(${pythonBlock(dataset.query)})\n`;
}
