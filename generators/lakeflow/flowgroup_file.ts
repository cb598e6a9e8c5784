// The Lakeflow source file of a flowgroup.
import { outputPath } from "../../dsl/resolve/collisions.ts";
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { claimName, plainWord, sparkName } from "../../dsl/sql/names.ts";
import type { Flowgroup } from "../../dsl/model/flowgroup.ts";
import { spark } from "../plan/dialect.ts";
import { planTest } from "../plan/plan.ts";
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

const DECORATORS: [DataTest["on_violation"], string][] = [
  ["fail", "@dp.expect_all_or_fail"],
  ["drop", "@dp.expect_all_or_drop"],
  ["warn", "@dp.expect_all"],
];

/** Lets Delta store any column name. */
const COLUMN_MAPPING = 'table_properties={"delta.columnMapping.mode": "name"}';

/** With `hasReporting`, the tests that have a `test_id` give evidence when they pass. */
export function flowgroupFile(flowgroup: Flowgroup, { hasReporting = false } = {}): GeneratedFile {
  const taken = new Set<string>();
  const tables = flowgroup.actions.map((test) =>
    testTable(
      test,
      claimName(functionName(test.target), taken),
      hasReporting && test.test_id !== undefined,
    )
  );
  return {
    path: outputPath(flowgroup),
    text: [header(flowgroup.file, outputPath(flowgroup)) + PREAMBLE, ...tables].join("\n\n"),
  };
}

function functionName(target: string): string {
  const word = plainWord(target);
  return /^[a-z]\w/i.test(word) && !RESERVED_NAMES.has(word) ? word : `test_${word}`;
}

function testTable(test: DataTest, functionName: string, isReported: boolean): string {
  const plan = planTest(test, spark, { isReported });
  const table = explodedCall("@dp.table", [
    `name=${pythonString(sparkName(test.target))}`,
    `comment=${pythonString(test.description)}`,
    "temporary=True",
    ...plan.hasUserColumns ? [COLUMN_MAPPING] : [],
  ]);
  const expectations = DECORATORS.map(([action, decorator]) => {
    const chosen = plan.expectations.filter((each) => each.action === action);
    return chosen.length === 0
      ? ""
      : `${dictCall(decorator, chosen.map(({ name, condition }) => [name, condition]))}\n`;
  });
  return `${table}\n${expectations.join("")}def ${functionName}():
    ${docstring(test.description)}
    return spark.sql(${pythonBlock(plan.query)})\n`;
}
