// Runs the manual's YAML and checks its output. `deno test --doc` runs its TypeScript.
import { dirname, join } from "node:path";
import { readYaml } from "../../dsl/source/yaml.ts";
import { filesUnder } from "../../project/files.ts";
import { plumbline, Project } from "../cli/in_process.ts";
import { equal, ok } from "../support/assert.ts";
import { group, REPOSITORY, succeeded, unique } from "../support/project.ts";

const pages = ["README.md", ...filesUnder(REPOSITORY, "docs")]
  .map((file) => ({ file, text: Deno.readTextFileSync(join(REPOSITORY, file)) }));

function blocks(language, { text }) {
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) =>
    code
  );
}

/** The file of a project that an example stands for. */
function fileFor(example) {
  const [{ value }] = readYaml(example, "example");
  if (Array.isArray(value)) {
    return { "pipelines/example.yaml": group(value, { flowgroup: "example" }) };
  }
  if (value.actions || value.tables) return { "pipelines/example.yaml": example };
  if (value.global || value.secrets) return { "substitutions/dev.yaml": example };
  if (value.test_reporting || value.plumbline_reporting || value.layout) {
    return { "lhp.yaml": example };
  }
  ok(value.resources, `What is this an example of?\n${example}`);
}

Deno.test("every YAML example generates without a warning", async () => {
  for (const example of pages.flatMap((page) => blocks("yaml", page))) {
    using project = new Project({
      "substitutions/dev.yaml": "dev: {catalog: lake, silver: lake.silver}",
      "pipelines/reported.yaml": group([unique("reported", { test_id: 1 })]),
      "providers/publish.py": pages.flatMap((page) => blocks("python", page)).find((code) =>
        code.startsWith("def publish")
      ),
      ...fileFor(example),
    });
    equal(succeeded(await project.generate()).err, "", example);
  }
});

Deno.test("the README shows what the example really gives", async () => {
  using output = new Project();
  const example = ["--project", join(REPOSITORY, "examples/shop")];
  succeeded(await plumbline("generate", ...example, "--include-tests", "--output", output.root));
  const python = Object.values(output.files("")).join("");
  for (const code of blocks("python", pages[0])) ok(python.includes(code), code);
  const { out } = succeeded(await plumbline("run", ...example));
  ok(out.includes(blocks("text", pages[0])[0]), out);
});

Deno.test("links lead somewhere", () => {
  for (const { file, text } of pages) {
    for (const [, path, anchor] of text.matchAll(/\]\((?!https:)([^)#]+)(?:#([^)]+))?\)/g)) {
      const target = join(REPOSITORY, dirname(file), path);
      ok(Deno.statSync(target));
      if (anchor) {
        ok(
          Deno.readTextFileSync(target).toLowerCase().includes(
            `# ${anchor.replaceAll("-", " ")}\n`,
          ),
          `${file}: ${anchor}`,
        );
      }
    }
  }
});
