// Every other command, at one size and at ten times that.
import { setTimeout } from "node:timers/promises";
import { match, ok } from "../support/assert.ts";
import { CLI, Project, spawn } from "../support/project.ts";
import { suiteData } from "./data.ts";
import {
  dbtProject,
  odcsContract,
  overDeepProject,
  smallTablesProject,
  typedTables,
} from "./inputs.ts";
import {
  heading,
  measure,
  median,
  memory,
  ours,
  ratio,
  reportFailure,
  row,
  sized,
  time,
  writingTo,
} from "./measure.ts";
import { testOnlyProject } from "./projects.ts";
import { suiteProject } from "./suite.ts";

const command = (...args) => (project) => ours(project, ...args);
const generating = (project) =>
  writingTo(project.path("generated"), ours(project, "generate", "--include-tests"));
const converting = (file) => command("convert", `pipelines/${file}`);
const oneFile = (syntax) => (tests) => testOnlyProject(tests, { inOneFile: true, syntax });
const withCases = (tests) => smallTablesProject(tests, { hasCases: true });

/** What is timed, what its size counts, the smaller size, its files, and its side. */
const WORK = [
  ["`generate`", "tests", 10_000, testOnlyProject, generating],
  ["`generate`, one file", "tests", 10_000, oneFile("yaml"), generating],
  ["`list`", "tests", 1000, testOnlyProject, command("list")],
  ["`convert` to TypeScript", "tests", 1000, oneFile("yaml"), converting("group_0.yaml")],
  ["`convert` to YAML", "tests", 1000, oneFile("ts"), converting("group_0.ts")],
  ["`import dbt`", "tests", 300, dbtProject, importing("dbt", ".")],
  ["`import odcs`", "tables", 40, odcsContract, importing("odcs", "shop.yaml")],
  ["`infer`", "orders", 500_000, () => ({ "lhp.yaml": "" }), inferring],
  ["`run`, the suite on CSV", "orders", 50_000, () => suiteProject(), runningOnCsv],
  ["`run`, small tables", "tests", 100, smallTablesProject, command("run")],
  ["`run --cases`", "cases", 200, withCases, command("run", "--cases")],
  ["`deno check`", "declared tables", 20, typedTables, checking],
  ["Refusing over-deep YAML", "kB", 600, overDeepProject, refusing],
];

function importing(format, source) {
  return (project) => {
    const root = project.path("new");
    return writingTo(root, ours({ root }, "import", format, project.path(source), "--strict"));
  };
}

async function inferring(project, rows) {
  const [data, output] = [await suiteData(rows), project.path("inferred")];
  return writingTo(output, ours(project, "infer", "--data", data, "--output", output));
}

async function runningOnCsv(project, rows) {
  const side = ours(project, "run", "--data", await suiteData(rows, "csv"), "--format", "json");
  const verify = ({ out }) => ok(JSON.parse(out).tests.every(({ status }) => status !== "error"));
  return { ...side, code: 1, verify };
}

function refusing(project) {
  return { ...ours(project, "validate"), code: 1, verify: ({ err }) => match(err, /nest/i) };
}

function checking(project) {
  const files = Object.keys(project.files(""));
  return {
    argv: [
      Deno.execPath(),
      "check",
      "--config=deno.json",
      ...files.map((file) => project.path(file)),
    ],
    // An edit to every file keeps Deno from answering out of its cache.
    before: () => files.forEach((file) => project.write({ [file]: `${project.read(file)}\n` })),
  };
}

/** The time from a save to the end of the next run, and the peak memory after five saves. */
async function watching(tests) {
  using project = new Project(smallTablesProject(tests));
  const args = [...CLI, "run", "--watch", "--project", project.root];
  await using child = spawn(Deno.execPath(), args, { stdout: "null" });
  const saves = [];
  let savedAt;
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    if (text.includes("error")) throw new Error(text);
    if (!text.includes("Watching for changes")) continue;
    if (savedAt && saves.push({ seconds: (performance.now() - savedAt) / 1000 }) === 5) {
      const [, kilobytes] = Deno.readTextFileSync(`/proc/${child.pid}/status`).match(
        /VmHWM:\s*(\d+)/,
      );
      return { ...median(saves), megabytes: kilobytes / 1024 };
    }
    // Nobody saves the instant that a run ends.
    await setTimeout(1000);
    savedAt = performance.now();
    project.write({ "pipelines/group_0.yaml": `${project.read("pipelines/group_0.yaml")}\n` });
  }
  throw new Error("The watch ended by itself.");
}

export async function growth() {
  heading("Work", "Size", "Time", "Memory", "Time at 10x", "Memory at 10x", "Time grows");
  const print = (name, size, unit, [one, ten]) =>
    row(
      name,
      `${size.toLocaleString("en")} ${unit}`,
      time(one),
      memory(one),
      time(ten),
      memory(ten),
      ratio(ten, one),
    );
  for (const [name, unit, fullSize, filesOf, sideOf] of WORK) {
    const size = sized(fullSize);
    using one = new Project(filesOf(size));
    using ten = new Project(filesOf(size * 10));
    const sides = [await sideOf(one, size), await sideOf(ten, size * 10)];
    await measure(sides, { slowSeconds: 4 }).then(
      (runs) => print(name, size, unit, runs),
      reportFailure,
    );
  }
  const tests = sized(100);
  print("`run --watch`, a save", tests, "tests", [
    await watching(tests),
    await watching(tests * 10),
  ]);
}
