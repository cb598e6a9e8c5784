import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { CLI, exec, group, Project, spawn, succeeded, unique } from "../support/project.ts";

const TWO_PIPELINES = {
  "pipelines/a.yaml": group([unique("a")]),
  "pipelines/b.yaml": group([unique("b")], { pipeline: "q" }),
};

/** Many flowgroups in one file, so that writing them takes a while. */
function large(source) {
  const flowgroups = Array.from(
    { length: 400 },
    (_, i) => group([unique(`t${i}`, { source })], { flowgroup: `f${i}` }),
  );
  return { "pipelines/a.yaml": { flowgroups } };
}

Deno.test("stale files go, unchanged files stay as they are, and hand-written ones are not touched", async () => {
  using project = new Project({
    ...TWO_PIPELINES,
    "generated/dev/p/mine.py": "x = 1\n",
    "generated/dev/notes.md": "hi",
  });
  succeeded(await project.generate());
  Deno.utimeSync(project.path("generated/dev/p/f.py"), 1, 1);
  Deno.removeSync(project.path("pipelines/b.yaml"));
  match(succeeded(await project.generate()).out, /1 stale file removed/);
  deepEqual(Object.keys(project.files()), ["notes.md", "p/f.py", "p/mine.py"]);
  equal(Deno.statSync(project.path("generated/dev/p/f.py")).mtime.getTime(), 1000);
  succeeded(await project.task("generate"));
  deepEqual(project.files(), { "notes.md": "hi", "p/mine.py": "x = 1\n" });
});

Deno.test("a file in the way, or a failed validation, changes nothing", async () => {
  using project = new Project({ ...TWO_PIPELINES, "generated/dev/q/f.py": "# mine\n" });
  const blocked = await project.generate();
  equal(blocked.code, 1);
  match(blocked.err, /q\/f.py is in the way/);
  deepEqual(project.files(), { "q/f.py": "# mine\n" });

  succeeded(await project.generate("-p", "p"));
  const before = project.files();
  project.write({ "pipelines/a.yaml": group([unique("other"), unique("bad", { columns: [] })]) });
  equal((await project.generate("-p", "p")).code, 1);
  deepEqual(project.files(), before);
});

Deno.test("--pipeline leaves the other pipelines' files alone", async () => {
  using project = new Project(TWO_PIPELINES);
  await project.generate();
  const before = project.read("generated/dev/q/f.py");
  project.write({
    "pipelines/a.yaml": group([unique("a")], { flowgroup: "g" }),
    "pipelines/b.yaml": "",
  });
  succeeded(await project.generate("-p", "p"));
  deepEqual(Object.keys(project.files()), ["p/g.py", "q/f.py"]);
  equal(project.read("generated/dev/q/f.py"), before);
});

Deno.test("--output may be the project root", async () => {
  using project = new Project({ ...TWO_PIPELINES, "src/job.py": "x = 1\n" });
  await project.generate();
  const before = project.files("");
  succeeded(await project.generate("-o", project.root));
  const { "p/f.py": p, "q/f.py": q, ...rest } = project.files("");
  ok(p && q);
  deepEqual(rest, before);
});

Deno.test("links are neither followed nor replaced", async () => {
  using project = new Project(TWO_PIPELINES);
  await project.generate("-o", project.path("elsewhere"));
  const before = project.files("elsewhere");
  project.write({ "pipelines/a.yaml": group([unique("changed")]), "generated/dev/p/keep": "" });
  Deno.symlinkSync(project.path("elsewhere/p/f.py"), project.path("generated/dev/p/f.py"));
  Deno.symlinkSync(project.path("elsewhere/q"), project.path("generated/dev/q"));
  const { code, err } = await project.generate();
  equal(code, 1);
  equal(err.match(/is in the way/g).length, 2);
  succeeded(await project.task("generate"));
  deepEqual(project.files("elsewhere"), before);
});

Deno.test("names cannot leave the output folder", async () => {
  for (
    const fields of [{ pipeline: ".." }, { pipeline: "/tmp/x" }, { flowgroup: "../../x" }, {
      flowgroup: "a\\b",
    }, { pipeline: "${up}" }]
  ) {
    using project = new Project({
      "pipelines/a.yaml": group([unique("a")], fields),
      "substitutions/dev.yaml": "dev: {up: ../x}",
    });
    const { code, err } = await project.generate();
    equal(code, 1);
    match(err, /cannot name a file/);
    equal(Object.keys(project.files("")).length, 2);
  }
});

Deno.test("a failing write changes nothing and does not exit 0", async () => {
  using project = new Project(TWO_PIPELINES);
  await project.generate();
  const before = project.files();
  const long = unique("b", { description: "x".repeat(3_000_000) });
  project.write({
    "pipelines/a.yaml": group([unique("changed")]),
    "pipelines/b.yaml": group([long], { pipeline: "q" }),
  });
  // A limit on file size fails a write as a full disk does. Deno's own cache would exceed it too.
  const limited = 'trap "" XFSZ; ulimit -f 4000; exec "$@"';
  const args = [
    CLI[0],
    "--no-code-cache",
    ...CLI.slice(1),
    "generate",
    "--include-tests",
    "--project",
    project.root,
  ];
  const { code, err } = await exec("sh", ["-c", limited, "sh", Deno.execPath(), ...args]);
  equal(code, 1, err);
  match(err, /too large/);
  deepEqual(project.files(), before);
});

Deno.test("a kill leaves only whole files, and the next run finishes the job", async () => {
  using project = new Project(large("old"));
  await project.generate();
  const before = project.files();
  project.write(large("new"));
  await project.generate("-o", project.path("expected"));
  const after = project.files("expected");

  // Once while files are being staged, and once while they are being moved into place.
  for (const folder of ["generated/dev", "generated/dev/p"]) {
    using watcher = Deno.watchFs(project.path(folder), { recursive: false });
    const child = spawn(Deno.execPath(), [
      ...CLI,
      "generate",
      "--include-tests",
      "--project",
      project.root,
    ]);
    const finished = child.output().finally(() => watcher.close());
    for await (const { kind } of watcher) if (kind !== "access") break;
    await exec("kill", ["-KILL", String(child.pid)]);
    await finished.catch(() => {});
    const python = Object.entries(project.files()).filter(([path]) => path.endsWith(".py"));
    equal(python.length, 400);
    for (const [path, text] of python) ok(text === before[path] || text === after[path], path);
  }
  succeeded(await project.generate());
  deepEqual(project.files(), after);
});

Deno.test("runs at once leave the whole output of one of them", async () => {
  using project = new Project({ ...large("${workspace_env}_orders") });
  const runs = ["one", "two", "three"].map((env) =>
    project.generate("-e", env, "-o", project.path("out"))
  );
  (await Promise.all(runs)).forEach(succeeded);
  const texts = Object.values(project.files("out"));
  equal(texts.length, 400);
  equal(new Set(texts.map((text) => text.match(/FROM (\w+)_orders[^]*"""\)\n$/)[1])).size, 1);
});
