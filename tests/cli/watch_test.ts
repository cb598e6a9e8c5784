import { match } from "../support/assert.ts";
import { CLI, Project, spawn } from "../support/project.ts";

const FILES = {
  "data/orders.csv": "id,day\n1,1\n2,1\n",
  "pipelines/_key.ts": 'export const key = "id";',
  "pipelines/a.ts": `import { flowgroup, uniqueness } from "@plumbline/plumbline";
import { key } from "./_key.ts";
export default flowgroup({ pipeline: "p", flowgroup: "f", actions: [uniqueness({ source: "orders", columns: [key] })] });`,
};

/** Starts a watch. `after` edits files, and waits for a run that prints `expected`. */
function watching(project, args) {
  const child = spawn("sh", [
    "-c",
    'exec "$@" 2>&1',
    "sh",
    Deno.execPath(),
    ...CLI,
    ...args,
    "--watch",
  ], {
    cwd: project.root,
    stderr: "null",
    signal: AbortSignal.timeout(60_000),
  });
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  return {
    async after(edits, expected) {
      project.write(edits);
      let printed = "";
      while (!expected.test(printed) || !printed.trimEnd().endsWith("Ctrl-C stops.")) {
        const { value, done } = await reader.read();
        if (done) throw new Error(`The watch ended without ${expected}:\n${printed}`);
        printed += value;
      }
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await Promise.all([child.status, reader.cancel()]);
    },
  };
}

Deno.test("generate --watch picks up edits to modules, and survives a broken one", async () => {
  using project = new Project(FILES);
  await using watch = watching(project, ["generate", "--include-tests"]);
  await watch.after({}, /1 file/);
  await watch.after({ "pipelines/_key.ts": "export const = ;" }, /_key.ts:1:\d+: error/);
  await watch.after({ "pipelines/_key.ts": 'export const key = "day";' }, /1 file/);
  match(project.read("generated/dev/p/f.py"), /GROUP BY .*day/);
});

Deno.test("run --watch picks up edits to definitions and data", async () => {
  using project = new Project(FILES);
  await using watch = watching(project, ["run"]);
  await watch.after({}, /1 passed/);
  await watch.after({ "pipelines/_key.ts": 'export const key = "day";' }, /1 failed/);
  await watch.after({ "data/orders.csv": "id,day\n1,1\n2,2\n" }, /1 passed/);
});
