import { readYaml } from "../../dsl/source/yaml.ts";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { group, succeeded, unique } from "../support/project.ts";
import { Project } from "./in_process.ts";

Deno.test("init overwrites nothing", async () => {
  const mine = { ".gitignore": "mine", "deno.json": "mine" };
  using project = new Project(mine);
  equal((await project.task("init")).code, 1);
  deepEqual(project.files(""), mine);
  Deno.removeSync(project.path("deno.json"));
  succeeded(await project.task("init"));
  equal(project.read(".gitignore"), "mine");
});

Deno.test("within a bundle and a repository, init says what to add and what to move", async () => {
  using top = new Project({ "databricks.yml": "mine", ".git/HEAD": "" });
  const { out } = succeeded(await top.task("init", top.path("checks")));
  equal(top.read("databricks.yml"), "mine");
  ok(!("databricks.yml" in top.files("checks")));
  ok(out.includes('- "checks/generated/*/*.pipeline.yml"'), out);
  match(out, /move .github\/workflows\/data-tests.yml there/);
  match(top.read("checks/.github/workflows/data-tests.yml"), /working-directory: "checks"/);
});

Deno.test("--from takes a git URL for the workflow, and no credential", async () => {
  using project = new Project();
  for (const from of ["https://me:secret@example.com/p.git", "somewhere"]) {
    const { code, err } = await project.task("init", "--from", from);
    deepEqual([code, err.includes("secret"), project.files("")], [2, false, {}]);
  }
  succeeded(await project.task("init", "--from", "git@example.com:a/p.git"));
  match(project.read("deno.json"), /"@plumbline\/plumbline": "\.\.\//);
  match(project.read(".github/workflows/data-tests.yml"), /git clone .* git@example.com:a\/p.git /);
});

Deno.test("in a bundle, each pipeline that has only tests gets a resource beside its source", async () => {
  const load = { name: "l", type: "load", source: { type: "sql", sql: "SELECT 1" }, target: "v" };
  using project = new Project({
    "databricks.yml": "",
    "pipelines/a.yaml": group([unique("a")]),
    "pipelines/b.yaml": group([unique("b")], { pipeline: "2 q" }),
    "pipelines/c.yaml": group([load, unique("c")], { pipeline: "lhp" }),
  });
  succeeded(await project.generate());
  const resources = () => Object.keys(project.files()).filter((path) => path.endsWith(".yml"));
  deepEqual(resources(), ["2 q.pipeline.yml", "p.pipeline.yml"]);
  const pipelinesIn = (path) =>
    readYaml(project.files()[path], path)[0].value.targets.dev.resources.pipelines;
  deepEqual(pipelinesIn("p.pipeline.yml").p.libraries, [{ glob: { include: "./p/**" } }]);
  match(Object.keys(pipelinesIn("2 q.pipeline.yml"))[0], /^[a-z]\w+$/);

  Deno.removeSync(project.path("generated/dev/p.pipeline.yml"));
  equal((await project.generate("--check")).code, 1);
  succeeded(await project.task("generate", "-p", "p"));
  deepEqual(resources(), ["2 q.pipeline.yml"]);
  succeeded(await project.task("generate", "-p", "2 q"));
  deepEqual(resources(), []);
  project.write({ "generated/dev/p.pipeline.yml": "mine" });
  match((await project.generate()).err, /p.pipeline.yml is in the way/);
});
