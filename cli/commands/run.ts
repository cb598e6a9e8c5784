import { basename } from "node:path";
import { DefinitionError } from "../../dsl/source/diagnostic.ts";
import { jobSummary } from "../../runner/reports/summary.ts";
import {
  explanationOf,
  failsRun,
  gravestFirst,
  rulesOf,
  type Run,
  severityOf,
  tallyOf,
} from "../../runner/reports/words.ts";
import type { TestResult } from "../../runner/results.ts";
import { command, type Given, UsageError } from "../arguments.ts";
import { annotate, githubVariable, withoutCommands } from "../github.ts";
import { DEFAULT_ENV, openProject, PROJECT_OPTIONS } from "../project.ts";
import {
  clearFailures,
  clearReports,
  reportsOf,
  writeFailures,
  writeWhole,
} from "../report_files.ts";
import { resultText } from "../result_text.ts";
import { checkRunningOptions, resultsOf, RUNNING_OPTIONS, subjectOf } from "../run_tests.ts";
import { SELECTION_OPTIONS, selectTests } from "../selection.ts";

const DEFAULT_SAMPLES = "5";

const OPTIONS = {
  ...PROJECT_OPTIONS,
  strict: { help: "Also fail on a warning, a violated warn, or a test that checked no row." },
  ...SELECTION_OPTIONS,
  ...RUNNING_OPTIONS,
  format: {
    choices: ["text", "json", "junit", "html"],
    multiple: true,
    help: "Default: text. May be repeated, each with its --output.",
  },
  output: {
    short: "o",
    value: "FILE",
    multiple: true,
    help: "Write the report there, and show the text as well.",
  },
  samples: {
    value: "N",
    help: `The violating rows to show for a test. Default: ${DEFAULT_SAMPLES}.`,
  },
  failures: { value: "DIR", help: "Write all violating rows there, as CSV." },
  watch: { help: "Start again whenever a file changes." },
} as const;

export default command({ options: OPTIONS, execute });

async function execute(options: Given<typeof OPTIONS>): Promise<number> {
  const startedAt = new Date();
  const { format = [], output = [], failures, strict = false, env = DEFAULT_ENV } = options;
  const reports = reportsOf(format, output);
  clearReports(output);
  if (failures) clearFailures(failures);
  checkRunningOptions(options);
  const samples = countOf(options.samples ?? DEFAULT_SAMPLES);
  const project = await openProject(options, true);
  const tests = await selectTests(project, options);
  if (tests.length === 0) throw new DefinitionError("The project has no test to run.");

  const showsText = reports.every(({ path }) => path);
  const whole: TestResult[] = [];
  for await (const result of resultsOf(project, tests, options, failures ? Infinity : samples)) {
    whole.push(result);
    if (showsText) console.log(withoutCommands(resultText(withSamples(result, samples))));
  }
  const results = whole.map((result) => withSamples(result, samples));
  const seconds = (Date.now() - startedAt.getTime()) / 1000;
  if (showsText) console.log(`${tallyOf(results)} · ${seconds.toFixed(1)}s`);

  const name = `${basename(project.root)} (${env})`;
  const run = { results, strict, startedAt, project: name, subject: subjectOf(options) };
  tellGithub(run, project.root, showsText ? console.log : console.error);
  for (const { render, path } of reports) {
    if (path) writeWhole(path, `${render(run)}\n`);
    else console.log(render(run));
  }
  if (failures) await writeFailures(failures, whole);
  if (results.some((result) => failsRun(result, false))) return 1;
  if (!results.some((result) => failsRun(result, strict))) return 0;
  throw new DefinitionError("--strict fails on a test that warned or checked no row.");
}

function countOf(samples: string): number {
  if (/^\d{1,9}$/.test(samples)) return Number(samples);
  throw new UsageError("--samples must be a whole number.");
}

/** An engine's error may quote a value, so with no samples only its class is kept. */
function withSamples(result: TestResult, most: number): TestResult {
  const { sample, error } = result;
  if (most > 0) {
    return { ...result, sample: sample && { ...sample, rows: sample.rows.slice(0, most) } };
  }
  const withheld = `${
    error?.match(/^\[[A-Z_.]+\] /)?.[0] ?? ""
  }Run without --samples 0 to see the cause, which may quote data.`;
  return { ...result, sample: undefined, error: error && withheld };
}

function tellGithub(run: Run, root: string, print: typeof console.log): void {
  if (!githubVariable("GITHUB_ACTIONS")) return;
  const notable = gravestFirst(run.results).filter((each) => severityOf(each) !== "pass");
  const annotations = notable.map((result) => ({
    severity: failsRun(result, run.strict) ? "error" as const : "warning" as const,
    title: result.test.name,
    message: [explanationOf(result), ...rulesOf(result)].join("\n"),
    place: result.at.places()[0],
  }));
  annotate(root, annotations, print);
  const summary = githubVariable("GITHUB_STEP_SUMMARY");
  if (summary) Deno.writeTextFileSync(summary, jobSummary(run), { append: true });
}
