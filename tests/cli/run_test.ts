import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
import { CLI, deno, group, succeeded, task, unique } from "../support/project.ts";
import { Project } from "./in_process.ts";

const range = (name, fields) => ({
  name,
  type: "test",
  test_type: "range",
  source: "orders",
  column: "amount",
  min_value: 0,
  ...fields,
});

const FILES = {
  "data/orders.csv": 'note,id,amount\n<script>&\x1b[2J,1,5\n"=1+1",1,-2.5\n::error::é,2,-1\n,3,7\n',
  "pipelines/a.yaml": group([
    unique("clean", { columns: ["note"] }),
    unique("tolerated", { max_violations: 1 }),
    range("warned", { on_violation: "warn", description: "No refunds" }),
    range("idle", { filter: "id > 9" }),
    unique("absent", { source: "nowhere" }),
    unique('failed <"&>'),
  ]),
};

const pairs = (project, ...formats) =>
  formats.flatMap((format) => ["--format", format, "-o", project.path(`out/report.${format}`)]);

Deno.test("the example runs, and shows its planted fault", async () => {
  match(succeeded(await task(["run"])).out, / 1 warned · 0 failed · 0 errors/);
});

Deno.test("each result gives its rule, its counts and its rows", async () => {
  using project = new Project(FILES);
  const { out } = await project.task("run", "--samples", "1");
  match(out, /^✓ clean {2}note is unique · 4 rows checked$/m);
  match(out, /^✓ tolerated .* 1 violation, within the limit · 4 rows checked · limit 1$/m);
  match(
    out,
    /^! warned .* · 50% of 4 rows\n +No refunds\n +amount is at least 0\n.* amount\*\n.*\n +at pipelines/m,
  );
  match(out, /^○ idle {2}checked no row$/m);
  match(out, /^3 passed · 1 warned · 1 failed · 1 error · 1 checked no row · /m);

  const { tests } = JSON.parse((await project.task("run", "--format", "json")).out);
  deepEqual(tests.map(({ status, violations, checked }) => [status, violations, checked]), [
    ["pass", 0, 4],
    ["pass", 1, 4],
    ["fail", 2, 4],
    ["pass", 0, 0],
    ["error", null, null],
    ["fail", 1, 4],
  ]);
  deepEqual([tests[0].rule, tests[2].rule], ["note is unique", "No refunds"]);
});

Deno.test("the exit code and JUnit agree on what fails, with and without --strict", async () => {
  using project = new Project(FILES);
  const codes = {
    tolerated: [0, 0],
    warned: [0, 1],
    idle: [0, 1],
    absent: [1, 1],
    "failed*": [1, 1],
  };
  for (const [name, expected] of Object.entries(codes)) {
    for (const [index, flags] of [[], ["--strict"]].entries()) {
      const { code, out } = await project.task(
        "run",
        "--select",
        name,
        "--format",
        "junit",
        ...flags,
      );
      equal(code, expected[index], `${name} ${flags}`);
      equal(/<(failure|error) [^>]*>\w/.test(out), code === 1, out);
    }
  }
});

Deno.test("every report is written, and keeps users' text as text", async () => {
  using project = new Project({
    ...FILES,
    "pipelines/b.yaml": group([unique("clean")], { pipeline: "q" }),
  });
  const { out } = await project.task("run", ...pairs(project, "html", "junit", "json"));
  equal(out.includes("\x1b"), false);
  equal(JSON.parse(project.read("out/report.json")).tests.length, 7);

  const html = project.read("out/report.html");
  doesNotMatch(html, /<script|https?:/);
  match(html, /<td>&#60;script&#62;&#38;\ufffd\[2J<\/td>/);
  match(html, /<td class="offending">-2.5<\/td>/);
  match(html, /\(dev\) · duckdb on data · \d{4}-.* UTC/);
  deepEqual(html.match(/(?<=<h2>|<section class=")\w+/g), [
    "orders",
    "fail",
    "fail",
    "warn",
    "empty",
    "pass",
    "pass",
    "nowhere",
    "error",
  ]);

  const junit = project.read("out/report.junit");
  match(junit, /<testsuites name="plumbline" tests="7" failures="2" errors="1"/);
  match(junit, /name="failed &#60;&#34;&#38;&#62;" classname="p.f" .*<failure [^>]*>1 violation/);
  match(junit, /name="idle" .*<property name="checked" value="0"\/>/);
  deepEqual(junit.match(/[\w.]*clean/g), ["p.f.clean", "q.f.clean"]);
});

Deno.test("--samples 0 keeps row data out of every output, even out of errors", async () => {
  const cast = {
    name: "cast",
    type: "test",
    test_type: "custom_sql",
    sql: "SELECT * FROM orders WHERE CAST(id AS INT) > 0",
  };
  using project = new Project({
    "data/orders.csv": "id\nsecret\nsecret\n",
    "pipelines/a.yaml": group([unique("a"), cast]),
  });
  const printed = async (...flags) => {
    const { out, err } = await project.task(
      "run",
      ...flags,
      ...pairs(project, "html", "junit", "json"),
    );
    return [out + err, ...Object.values(project.files("out"))].map((text) =>
      text.includes("secret")
    );
  };
  deepEqual(await printed(), [true, true, true, true]);
  deepEqual(await printed("--samples", "0"), [false, false, false, false]);
});

Deno.test("a report replaces only a report, and none outlives a run that ends early", async () => {
  using project = new Project({ ...FILES, "out/tests.json": '{"tests": []}' });
  const before = project.files("");
  for (const path of ["data/orders.csv", "pipelines/a.yaml", "out/tests.json", "out"]) {
    const { code, err } = await project.task(
      "run",
      "--select",
      "clean",
      "--format",
      "json",
      "-o",
      project.path(path),
    );
    deepEqual([code, err.includes(project.path(path))], [1, true]);
  }
  deepEqual(project.files(""), before);

  const reports = pairs(project, "html", "junit", "json");
  for (const fault of [["--env", "../x"], ["--select", "nothing"], ["--samples", "x"]]) {
    succeeded(await project.task("run", "--select", "clean", ...reports));
    equal(Object.keys(project.files("out")).length, 4);
    ok((await project.task("run", ...fault, ...reports)).code > 0);
    deepEqual(project.files(""), before);
  }
});

Deno.test("--failures writes every violating row, safe for a spreadsheet, and only its own files", async () => {
  using project = new Project({ ...FILES, "rows/mine.csv": "mine" });
  const run = (name) =>
    project.task("run", "--select", name, "--samples", "1", "--failures", project.path("rows"));
  succeeded(await run("warned"));
  deepEqual(project.read("rows/warned.csv").trim().split("\r\n").sort(), [
    '"\'=1+1",1,-2.5',
    "::error::é,2,-1.0",
    "note,id,amount",
  ]);
  succeeded(await run("clean"));
  deepEqual(project.files("rows"), { "mine.csv": "mine" });
  project.write({ "rows/warned.csv": "mine" });
  match((await run("warned")).err, /warned.csv is in the way/);
  equal(project.read("rows/warned.csv"), "mine");
});

Deno.test("in GitHub Actions, problems are annotated on their lines and summarized", async () => {
  using top = new Project(
    Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`a,b/${path}`, text])),
  );
  const env = {
    GITHUB_ACTIONS: "true",
    GITHUB_WORKSPACE: top.root,
    GITHUB_STEP_SUMMARY: top.path("summary"),
  };
  const plumbline = (...args) => deno([...CLI, ...args], { cwd: top.path("a,b"), env });
  const commands = (await plumbline("run")).out.match(/^\s*::.*/gm);
  deepEqual(
    commands.map((line) =>
      line.match(/^::(\w+) file=a%2Cb\/pipelines\/a.yaml,line=\d+,.*title=(\w+)/).slice(1).join()
    ),
    ["error,failed", "error,absent", "warning,warned", "warning,idle"],
  );
  match(top.read("summary"), /1 warned · 1 failed[^]*<td>failed &#60;/);
  doesNotMatch(top.read("summary"), /=1\+1/);

  top.write({ "a,b/pipelines/b.yaml": "pipeline: q\npipeline: r\n" });
  match(
    (await plumbline("validate")).err,
    /^::error file=a%2Cb\/pipelines\/b.yaml,line=2,col=1::/m,
  );
});

Deno.test("options that contradict each other are wrong usage, and no token is echoed", async () => {
  using project = new Project(FILES);
  for (
    const args of [
      ["-o", "x"],
      ["--format", "json", "--format", "html"],
      ["--format", "json", "--format", "html", "-o", "x"],
      pairs(project, "json", "json"),
      ["--samples=-1"],
      ["--now", "soon"],
      ["--cases", "--engine", "warehouse"],
      ["--cases", "--data", "x"],
      ["sc://127.0.0.1/;token=hunter2"],
      ["--token=hunter2"],
    ]
  ) {
    const { code, err } = await project.task("run", ...args);
    deepEqual([code, err.includes("hunter2")], [2, false], args.join(" "));
  }
});

Deno.test("a missing Python gets the install command", async () => {
  using project = new Project(FILES);
  const env = { PYSPARK_PYTHON: project.path("no-python") };
  const { code, err } = await deno([...CLI, "run", "--engine", "spark"], {
    cwd: project.root,
    env,
  });
  equal(code, 1);
  match(err, /pip install 'pyspark/);
});
