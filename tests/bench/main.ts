// Prints each benchmark as a Markdown table. Name some to run only those. It needs GNU time.
import { join } from "node:path";
import { deepEqual } from "../support/assert.ts";
import { exec, Project, REPOSITORY, succeeded } from "../support/project.ts";
import { ENV, python } from "../spark/support/python.ts";
import { dataProject, mixedProject, testOnlyProject, typedProject } from "./projects.ts";

const LHP_VERSION = "0.9.3";
const LHP_HOME = join(REPOSITORY, ".bench");

const ours = (
  project,
  command,
  ...args
) => [Deno.execPath(), "task", "-q", command, "--project", project.root, ...args];
const generating = (project, command = "generate") => ({
  project,
  argv: ours(project, command, "--include-tests"),
});
const lhp = (project, command = "generate") => (
  {
    project,
    cwd: project.root,
    argv: [join(LHP_HOME, "bin/lhp"), command, "--env", "dev", "--include-tests"],
  }
);

/** The median time and peak memory of each side. They take turns, after one round to warm up. */
async function measure(sides, rounds = 5) {
  using scratch = new Project();
  const samples = sides.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, { project, cwd = REPOSITORY, argv, code = 0, before }] of sides.entries()) {
      if (project) await exec("rm", ["-rf", project.path("generated"), project.path("inferred")]);
      await before?.();
      const start = performance.now();
      const result = await exec("/usr/bin/time", ["-qf", "%M", "-o", scratch.path("kb"), ...argv], {
        cwd,
        env: ENV,
      });
      const seconds = (performance.now() - start) / 1000;
      if (result.code !== code) throw new Error(`${argv.join(" ")}\n${result.out}${result.err}`);
      if (round > 0) {
        samples[index].push({
          seconds,
          megabytes: Number(scratch.read("kb")) / 1024,
          out: result.out,
        });
      }
    }
  }
  return samples.map((side) => side.sort((a, b) => a.seconds - b.seconds)[Math.floor(rounds / 2)]);
}

const time = ({ seconds }) => `${seconds.toFixed(seconds < 1 ? 3 : 2)} s`;
const memory = ({ megabytes }) => `${Math.round(megabytes)} MB`;
const ratio = (slow, fast) => `${(slow.seconds / fast.seconds).toFixed(1)}x`;
const row = (...cells) =>
  console.log(`| ${cells.map((cell) => cell.toLocaleString("en")).join(" | ")} |`);
const heading = (...cells) => [cells, cells.map(() => "---")].forEach((line) => row(...line));

const BENCHMARKS = {
  async generate() {
    heading("Command", "Tests", "LHP", "Plumbline", "Faster by");
    for (const tests of [1, 500, 10_000]) {
      using project = new Project(testOnlyProject(tests));
      for (const command of ["generate", "validate"]) {
        const [theirs, mine] = await measure([lhp(project, command), generating(project, command)]);
        row(command, tests, time(theirs), time(mine), ratio(theirs, mine));
      }
    }
  },

  async mixed() {
    using project = new Project(mixedProject());
    const [theirs, mine] = await measure([lhp(project), generating(project)], 3);
    heading("LHP", "Plumbline", "Faster by", "Plumbline's memory");
    row(time(theirs), time(mine), ratio(theirs, mine), memory(mine));
  },

  async typescript() {
    heading("Tests", "YAML", "TypeScript", "Ratio");
    for (const tests of [1, 500, 10_000]) {
      using yaml = new Project(testOnlyProject(tests));
      using modules = new Project(testOnlyProject(tests, { syntax: "ts" }));
      const [plain, typed] = await measure([generating(yaml), generating(modules)]);
      row(tests, time(plain), time(typed), ratio(typed, plain));
    }
    using typed = new Project(typedProject());
    const files = Object.keys(typedProject());
    // An edit to every file keeps Deno from answering out of its cache.
    const before = () => files.forEach((file) => typed.write({ [file]: `${typed.read(file)}\n` }));
    const [check] = await measure([{
      before,
      argv: [
        Deno.execPath(),
        "check",
        "--config=deno.json",
        ...files.map((file) => typed.path(file)),
      ],
    }]);
    console.log(`\ndeno check of 1,000 typed tests: ${time(check)}`);
  },

  async scale() {
    heading("Tests", "10 a file", "Memory", "One file", "Memory");
    for (const tests of [1_000, 10_000, 100_000]) {
      using many = new Project(testOnlyProject(tests));
      using one = new Project(testOnlyProject(tests, { perFile: tests }));
      row(
        tests,
        ...(await measure([generating(many), generating(one)], 3)).flatMap((
          each,
        ) => [time(each), memory(each)]),
      );
    }
  },

  async queries() {
    using project = new Project(dataProject());
    const [program, ...args] = lhp(project).argv;
    succeeded(await exec(program, args, { cwd: project.root }));
    succeeded(await project.generate("--output", project.path("ours")));
    const files = ["generated/dev/p/f.py", "ours/p/f.py"].map((file) => project.path(file));
    const { result } = await python("spark_queries", {
      rows: 5_000_000,
      data: project.path("data"),
      files,
    }, import.meta.dirname);
    heading("Test type", "Violations", "LHP", "Plumbline", "Faster by");
    let product = 1;
    for (const { name, seconds, violations } of result) {
      deepEqual(violations[0], violations[1], name);
      const [theirs, mine] = seconds.map((seconds) => ({ seconds }));
      product *= theirs.seconds / mine.seconds;
      row(
        name.slice("tmp_test_".length, -2),
        violations[0],
        time(theirs),
        time(mine),
        ratio(theirs, mine),
      );
    }
    row("Geometric mean", "", "", "", `${(product ** (1 / result.length)).toFixed(2)}x`);
  },

  async run() {
    using large = new Project(dataProject(20));
    await python(
      "spark_queries",
      { rows: 10_000_000, data: large.path("data"), files: [] },
      import.meta.dirname,
    );
    const example = { root: join(REPOSITORY, "examples/shop") };
    heading("Project", "Spark", "DuckDB", "Faster by", "DuckDB's memory");
    for (
      const [name, project, code] of [["The example", example, 0], [
        "20 tests, 10 million rows",
        large,
        1,
      ]]
    ) {
      const sides = ["spark", "duckdb"].map((engine) => ({
        code,
        argv: ours(project, "run", "--engine", engine, "--format", "json"),
      }));
      const [spark, duckdb] = await measure(sides, 3);
      const [theirs, mine] = [spark, duckdb].map(({ out }) =>
        JSON.parse(out).tests.map(({ violations }) => violations ?? "error")
      );
      deepEqual([mine, mine.includes("error")], [theirs, false]);
      row(name, time(spark), time(duckdb), ratio(spark, duckdb), memory(duckdb));
    }
    console.log();
    heading("infer from", "Time", "Memory");
    for (const [name, { root }] of [["The example", example], ["20 million rows", large]]) {
      const [result] = await measure([{
        project: large,
        argv: ours({ root }, "infer", "--output", large.path("inferred")),
      }], 3);
      row(name, time(result), memory(result));
    }
  },

  async tools() {
    heading("Tests", "list", "convert to TypeScript", "convert to YAML");
    for (const tests of [10, 10_000]) {
      using yaml = new Project(testOnlyProject(tests, { perFile: tests }));
      using modules = new Project(testOnlyProject(tests, { perFile: tests, syntax: "ts" }));
      const commands = [
        ours(yaml, "list"),
        ours(yaml, "convert", "pipelines/group_0.yaml"),
        ours(modules, "convert", "pipelines/group_0.ts"),
      ];
      row(tests, ...(await measure(commands.map((argv) => ({ argv })))).map(time));
    }
  },
};

succeeded(await exec("python3", ["-m", "venv", LHP_HOME]));
succeeded(
  await exec(join(LHP_HOME, "bin/pip"), [
    "install",
    "--quiet",
    `lakehouse-plumber==${LHP_VERSION}`,
  ]),
);
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(BENCHMARKS)) {
  console.log(`\n## ${name}\n`);
  await BENCHMARKS[name]();
}
