import { deepEqual, equal, match } from "../support/assert.ts";
import { group, Project, succeeded, unique } from "../support/project.ts";

const IMPORT = 'import { flowgroup, range, sqlValue, uniqueness } from "@plumbline/plumbline";\n';

Deno.test("YAML and TypeScript mix, share tokens and give the same Python", async () => {
  using project = new Project({
    "substitutions/dev.yaml": "dev: {db: lake.silver}",
    "pipelines/a.yaml": group([unique("key", { source: "${db}.orders" })]),
    "pipelines/_names.ts": 'export const source = "${db}.orders";',
    "pipelines/deep #1/b.ts": `${IMPORT}import { source } from "../_names.ts";
const actions = [uniqueness({ name: "key", source, columns: ["id"] })];
export default ["q", "r"].map((pipeline) => flowgroup({ pipeline, flowgroup: "f", actions }));`,
  });
  succeeded(await project.generate());
  const bodies = Object.values(project.files()).map((text) => text.slice(text.indexOf("\n\n")));
  deepEqual(bodies, Array(3).fill(bodies[0]));
});

Deno.test("every faulty module is reported, with the user's file and line", async () => {
  using project = new Project({
    "pipelines/_standard.ts": `${IMPORT}
export const positive = (column: string) => range({ source: "t", column, minValue: 1, maxValue: 0 });`,
    "pipelines/a.ts": `${IMPORT}import { positive } from "./_standard.ts";
export default flowgroup({ pipeline: "p", flowgroup: "f", actions: [
  positive("x").onViolation("warn"),
  uniqueness({ source: "\${nope}", columns: ["x"] }),
] });`,
    "pipelines/b.ts": "export const tests = [];",
    "pipelines/c.ts": "\nconst = 1;",
    "pipelines/d.ts": `${IMPORT}\nsqlValue(null);`,
    "pipelines/e.ts": '\n\nimport "./absent.ts";',
    "pipelines/f.ts": `${IMPORT}export default uniqueness({ source: "t", columns: ["x"] });`,
  });
  const { code, err } = await project.generate();
  equal(code, 1);
  match(
    err,
    /^pipelines\/_standard.ts:3:45: error: "min_value" 1 is above.*\n.*\n.*\npipelines\/a.ts:4:3: note: used here/m,
  );
  match(err, /^pipelines\/a.ts:5:3: error: Unknown token/m);
  match(err, /^pipelines\/b.ts:1:1: error: Add "export default/m);
  match(err, /^pipelines\/c.ts:2:7: error/m);
  match(err, /^pipelines\/d.ts:3:1: error: "null" is not text/m);
  match(err, /^pipelines\/e.ts:3:8: error: .*absent.ts/m);
  match(err, /^pipelines\/f.ts:1:1: error: Add "export default/m);
});
