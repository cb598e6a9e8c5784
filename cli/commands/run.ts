import { dirname, join, resolve } from "node:path";
import { DefinitionError, formatPlace } from "../../dsl/source/diagnostic.ts";
import type { Engine } from "../../runner/engine.ts";
import { htmlReport } from "../../runner/reports/html.ts";
import { jsonReport } from "../../runner/reports/json.ts";
import { junitReport } from "../../runner/reports/junit.ts";
import {
  explanationOf,
  runTests,
  severityOf,
  tallyOf,
  type TestResult,
} from "../../runner/results.ts";
import { command, type Given, UsageError } from "../arguments.ts";
import { Progress } from "../progress.ts";
import { openProject, PROJECT_OPTIONS } from "../project.ts";
import { SELECTION_OPTIONS, selectTests } from "../selection.ts";
import { aligned, colored, printable } from "../terminal.ts";

const REPORTS = { json: jsonReport, junit: junitReport, html: htmlReport };
const MARKS = {
  pass: colored("green", "✓"),
  warn: colored("yellow", "!"),
  fail: colored("red", "✗"),
  error: colored("red", "?"),
};
const CELL_WIDTH = 60;

const OPTIONS = {
  ...PROJECT_OPTIONS,
  ...SELECTION_OPTIONS,
  data: { value: "DIR", help: "The sample data. Default: the project's data/." },
  engine: { choices: ["duckdb", "spark"], help: "What runs the tests. Default: duckdb." },
  remote: { value: "sc://…", help: "Run on real tables, through this Spark Connect server." },
  format: { choices: ["text", "json", "junit", "html"], help: "Default: text." },
  output: {
    short: "o",
    value: "FILE",
    help: "Write the --format report there, and show the text as well.",
  },
  watch: { help: "Start again whenever a file changes." },
} as const;

export default command({ options: OPTIONS, execute });

async function execute(options: Given<typeof OPTIONS>): Promise<number> {
  const { format = "text", output, remote } = options;
  if (output && format === "text") {
    throw new UsageError("--output needs --format json, junit or html.");
  }
  if (remote && !remote.startsWith("sc://")) {
    throw new UsageError("--remote must start with sc://.");
  }
  if (remote && (options.data || options.engine === "duckdb")) {
    throw new UsageError(
      "--remote reads real tables on Spark, so it takes neither --data nor --engine duckdb.",
    );
  }
  const project = await openProject(options, true);
  const tests = await selectTests(project, options);
  if (tests.length === 0) throw new DefinitionError("The project has no test to run.");
  const engine = await engineFor(options, resolve(options.data ?? join(project.root, "data")));

  const showsText = format === "text" || output !== undefined;
  const results: TestResult[] = [];
  {
    using progress = new Progress(() => `${results.length} of ${tests.length} tests done`);
    for await (const result of runTests(tests, engine)) {
      results.push(result);
      progress.clear();
      if (showsText) console.log(describe(result));
    }
  }
  if (showsText) console.log(`${tallyOf(results)} · ${(performance.now() / 1000).toFixed(1)}s`);
  if (format !== "text") {
    const report = REPORTS[format](results);
    if (output) {
      Deno.mkdirSync(dirname(output), { recursive: true });
      Deno.writeTextFileSync(output, `${report}\n`);
    } else console.log(report);
  }
  return results.map(severityOf).some((severity) => severity === "fail" || severity === "error")
    ? 1
    : 0;
}

async function engineFor(
  { engine, remote }: Given<typeof OPTIONS>,
  dataDir: string,
): Promise<Engine> {
  if (remote || engine === "spark") {
    return (await import("../../runner/spark/engine.ts")).sparkEngine(
      remote ? { remote } : { dataDir },
    );
  }
  return (await import("../../runner/duckdb/engine.ts")).duckdbEngine(dataDir);
}

function describe(result: TestResult): string {
  const { test, status, sample, at } = result;
  const [summary, ...more] = explanationOf(result).split("\n").map(printable);
  const label = status === "error" ? "error: " : "";
  const heading = `${MARKS[severityOf(result)]} ${printable(test.name)}  ${label}${summary}`;
  if (status === "pass") return heading.trimEnd();
  const cell = (value: string | null): string =>
    value && value.length > CELL_WIDTH ? `${value.slice(0, CELL_WIDTH)}…` : value ?? "NULL";
  const rows = sample ? aligned([sample.columns, ...sample.rows.map((row) => row.map(cell))]) : [];
  return [heading, ...more, ...rows, `at ${formatPlace(at.places()[0])}`].join("\n    ");
}
