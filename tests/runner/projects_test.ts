// Small projects that `run` must get right. The fixture's first lines give its format.
import { readYaml } from "../../dsl/source/yaml.ts";
import fixture from "../fixtures/projects.yaml" with { type: "text" };
import { Project } from "../cli/in_process.ts";
import { deepEqual, equal, match } from "../support/assert.ts";

function flowgroupWith(test: string) {
  const action = test.startsWith("{")
    ? `{name: t, type: test, ${test.slice(1)}`
    : `name: t\ntype: test\n${test}`.replaceAll("\n", "\n    ");
  return `pipeline: p\nflowgroup: g\nactions:\n  - ${action}\n`;
}

for (
  const { case: name, test, files, expect, says } of readYaml(fixture, "projects.yaml")[0].value
) {
  Deno.test(`project: ${name}`, async () => {
    using project = new Project({
      ...test && { "pipelines/g.yaml": flowgroupWith(test) },
      ...files,
    });
    const { code, out, err } = await project.task("run", "--format", "json");
    const results = out ? JSON.parse(out).tests : [];
    if (expect === "refused") {
      deepEqual(results.filter(({ status }) => status !== "error"), []);
      match(err + results.map(({ error }) => error), RegExp(says));
    } else deepEqual([...new Set(results.map(({ status }) => status))], [expect], out + err);
    equal(code, expect === "pass" ? 0 : 1);
  });
}
