// Runs the chosen tests, or their cases, on the engine that the options name.
import { join, resolve } from "node:path";
import type { Project } from "../project/load.ts";
import type * as Cases from "../runner/cases/cases.ts";
import { atTime, instantOf } from "../runner/clock.ts";
import type { DeclaredTest } from "../runner/declared_tests.ts";
import { runTests, type TestResult } from "../runner/results.ts";
import type * as Samples from "../runner/samples/sample_tables.ts";
import { type Given, UsageError } from "./arguments.ts";
import { checkEngineOptions, ENGINE_OPTIONS, openSession, readsSamples } from "./engines.ts";
import { Progress } from "./progress.ts";
import { printable } from "./terminal.ts";
import { importUnseen } from "./unseen.ts";

export const RUNNING_OPTIONS = {
  cases: { help: "Run each test's cases, on their own rows." },
  now: { value: "TIME", help: "Fix the clock, as in 2026-03-01T12:00:00Z." },
  ...ENGINE_OPTIONS,
} as const;

type Options = Given<typeof RUNNING_OPTIONS>;

export function checkRunningOptions(options: Options): void {
  checkEngineOptions(options);
  if (options.cases && (options.data || !readsSamples(options))) {
    throw new UsageError("--cases reads only the cases' own rows: no --data, and no real tables.");
  }
  try {
    if (options.now) instantOf(options.now);
  } catch {
    throw new UsageError("--now must be a time such as 2026-03-01T12:00:00Z.");
  }
}

/** What a report says that the tests ran on. An address stays out, since it may hold a token. */
export function subjectOf(options: Options): string {
  const { engine = "duckdb", remote, cases, data = "data", now } = options;
  const rows = cases ? "the cases" : readsSamples(options) ? data : "real tables";
  return `${remote === undefined ? engine : "Spark Connect"} on ${rows}${
    now ? ` as of ${now}` : ""
  }`;
}

/** Shows progress between the results, each of which has at most `samples` rows. */
export async function* resultsOf(
  { root, flowgroups }: Project,
  tests: readonly DeclaredTest[],
  options: Options,
  samples: number,
): AsyncGenerator<TestResult> {
  const { cases, now, data = join(root, "data") } = options;
  const total = cases ? tests.flatMap(({ test }) => test.cases ?? []).length : tests.length;
  let done = 0;
  let waiting: string | undefined;
  using progress = new Progress(() => waiting ?? `${done} of ${total} done`);
  const onStatus = (text?: string): unknown => waiting = text;

  async function* ofCases(): AsyncGenerator<TestResult> {
    const { runCases } = await importUnseen<typeof Cases>("../runner/cases/cases.ts");
    const open: Cases.CaseOptions["open"] = (given) =>
      openSession(options, { openSamples: () => Promise.resolve(given), onStatus });
    yield* runCases(tests, { flowgroups, now, samples, open });
  }

  async function* ofTests(): AsyncGenerator<TestResult> {
    let tables: Samples.SampleTables | undefined;
    const openSamples = async (): Promise<Samples.SampleTables> => {
      const module = await importUnseen<typeof Samples>("../runner/samples/sample_tables.ts");
      return tables = await module.openSampleTables(resolve(data), flowgroups);
    };
    await using session = await openSession(options, { openSamples, onStatus });
    yield* runTests(tests, now ? atTime(session, instantOf(now)) : session, { samples });
    for (const warning of tables?.warnings ?? []) console.error(`warning: ${printable(warning)}`);
  }

  for await (const result of cases ? ofCases() : ofTests()) {
    done++;
    progress.clear();
    yield result;
  }
}
