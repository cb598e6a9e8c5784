import { deepEqual, equal } from "../support/assert.ts";
import { CLI, Project, spawn } from "../support/project.ts";
import { filesUnder } from "../../project/files.ts";

for (const [signal, ...more] of [["SIGINT", "--watch"], ["SIGTERM"]]) {
  Deno.test(`${signal} ends a run at once, and leaves no copy of the data`, async () => {
    const sql = "SELECT 1 FROM t a, t b, t c, t d, t e WHERE a.n + b.n + c.n + d.n + e.n = 0.5";
    using project = new Project({
      "pipelines/f.yaml":
        `{pipeline: p, flowgroup: f, actions: [{name: slow, type: test, test_type: custom_sql, sql: "${sql}"}]}`,
      // Mixed line endings, for which the file is copied.
      "data/t.csv": `n\r\n${Array.from({ length: 900 }, (_, n) => n).join("\n")}`,
      "tmp/.keep": "",
    });
    const temporary = project.path("tmp");
    const child = spawn(Deno.execPath(), [...CLI, "run", "--project", project.root, ...more], {
      env: { TMPDIR: temporary },
    });
    let hasEnded = false;
    const ended = child.output().finally(() => hasEnded = true);
    while (!hasEnded && !filesUnder(temporary, "").some((file) => file.endsWith(".csv"))) {
      await new Promise((done) => setTimeout(done, 20));
    }
    child.kill(signal);
    equal((await ended).signal, signal);
    deepEqual([...Deno.readDirSync(temporary)].map(({ name }) => name), [".keep"]);
  });
}
