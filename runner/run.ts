/**
 * Runs tests in the embedded engine, on sample files or on their own cases.
 *
 * ```ts
 * import { parseYaml } from "@plumbline/plumbline";
 * import { run } from "@plumbline/plumbline/run";
 *
 * const flowgroups = parseYaml(`pipeline: quality
 * flowgroup: orders
 * actions:
 *   - name: order_key
 *     type: test
 *     test_type: uniqueness
 *     source: orders
 *     columns: id
 *     cases: [{name: an id twice, given: {orders: [{id: 1}, {id: 1}]}, violations: 1}]`);
 * await run(flowgroups, { cases: true });
 * ```
 *
 * @module
 */
import { fileURLToPath } from "node:url";
import type { FlowgroupDefinition } from "../dsl/builders/flowgroup.ts";
import type { Flowgroup } from "../dsl/model/flowgroup.ts";
import { parseFlowgroups, type ParseOptions } from "../dsl/resolve/parse.ts";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import { Located } from "../dsl/source/located.ts";
import { runCases } from "./cases/cases.ts";
import { atTime, instantOf } from "./clock.ts";
import { duckdbSession } from "./duckdb/session.ts";
import { explanationOf, severityOf } from "./reports/words.ts";
import type { DeclaredTest } from "./declared_tests.ts";
import { runTests, type TestResult } from "./results.ts";
import { openSampleTables } from "./samples/sample_tables.ts";

/** What to run the tests on: `data`, `cases`, or both. */
export interface RunOptions extends Pick<ParseOptions, "tokens" | "onWarning"> {
  /** The folder of sample files. */
  readonly data?: string | URL;
  /** Whether to run the tests' cases. */
  readonly cases?: boolean;
  /** The time that the clock shows, where a case gives none. */
  readonly now?: string | Date;
  /** Whether a failure or an error rejects the call. Default: true. */
  readonly throws?: boolean;
}

/** The outcome of one test, or of one case. */
export interface RunResult {
  /** The test's pipeline. */
  readonly pipeline: string;
  /** The test's flowgroup. */
  readonly flowgroup: string;
  /** The test's name. A case's follows after a colon. */
  readonly name: string;
  /** `empty` is a pass that checked no row. `warn` is a violation that would stop no pipeline. */
  readonly status: "pass" | "empty" | "warn" | "fail" | "error";
  /** How many violations were found. Null after an error. */
  readonly violations: number | null;
  /** How many rows were checked, where that is known. */
  readonly checked: number | null;
  /** What happened. */
  readonly message: string;
  /** A few of the violating rows, with each value as text. */
  readonly sample: readonly Readonly<Record<string, string | null>>[];
}

/**
 * Gives a result for each test and case. Rejects if one fails or has an error, so that awaiting it
 * is a whole `Deno.test`, and with a `DefinitionError` if there is nothing to run.
 */
export async function run(
  flowgroups: readonly (Flowgroup | FlowgroupDefinition)[],
  options: RunOptions,
): Promise<RunResult[]> {
  const { data, cases, throws = true, onWarning = ({ message }) => console.warn(message) } =
    options;
  const now = options.now instanceof Date ? options.now.toISOString() : options.now;
  const models = flowgroups.flatMap((each) =>
    "sharedWithLhp" in each ? each : parseFlowgroups([each], options)
  );
  const tests = testsOf(models);
  if (tests.length === 0) throw new DefinitionError("There is no test to run.");
  if (!data && !cases) {
    throw new DefinitionError('Give "data", a folder of sample files, or "cases: true".');
  }

  const found: TestResult[] = [];
  if (data) {
    using samples = await openSampleTables(
      data instanceof URL ? fileURLToPath(data) : data,
      models,
    );
    await using engine = duckdbSession(samples);
    const session = now === undefined ? engine : atTime(engine, instantOf(now));
    for await (const result of runTests(tests, session)) found.push(result);
    for (const message of samples.warnings) onWarning({ severity: "warning", message, notes: [] });
  }
  if (cases) {
    const running = runCases(tests, { flowgroups: models, now, open: duckdbSession });
    for await (const result of running) found.push(result);
  }

  const results = found.map(plainResult);
  const failed = results.filter(({ status }) => status === "fail" || status === "error");
  if (throws && failed.length > 0) {
    const lines = failed.map(({ name, message }) => `\n  ${name}: ${message}`);
    throw new Error(`${failed.length} of ${results.length} did not pass:${lines.join("")}`);
  }
  return results;
}

/** A model knows its file, but no place in it. */
function testsOf(models: readonly Flowgroup[]): DeclaredTest[] {
  return models.flatMap(({ pipeline, flowgroup, actions, tables, file }) => {
    const at = new Located(undefined, { file, places: () => [{ file, line: 1, column: 1 }] });
    return actions.map((test) => ({ pipeline, flowgroup, test, tables, at }));
  });
}

function plainResult(result: TestResult): RunResult {
  const { pipeline, flowgroup, test: { name }, violations, checked, sample } = result;
  return {
    pipeline,
    flowgroup,
    name,
    status: severityOf(result),
    violations,
    checked,
    message: explanationOf(result),
    sample:
      sample?.rows.map((row) =>
        Object.fromEntries(row.map((value, i) => [sample.columns[i], value]))
      ) ?? [],
  };
}
