// The two routes by which a user gets the package, each from an empty folder.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { deno, exec, Project, REPOSITORY, succeeded, task } from "../support/project.ts";

/** The files that `deno publish` would upload, by their path in the package. */
async function publishedFiles() {
  const { err } = succeeded(
    await deno(["publish", "--dry-run", "--allow-dirty", "--no-check"], { cwd: REPOSITORY }),
  );
  const root = pathToFileURL(REPOSITORY).href;
  return new Map(
    err.match(/file:\S+/g).map((
      url,
    ) => [url.slice(root.length), Deno.readTextFileSync(new URL(url))]),
  );
}

function serveRegistry(files) {
  const { name, version, exports } = manifest;
  const checksums = [...files].map(([path, text]) => [
    `/${path}`,
    {
      size: new Blob([text]).size,
      checksum: `sha256-${createHash("sha256").update(text).digest("hex")}`,
    },
  ]);
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const path = new URL(url).pathname.slice(`/${name}/`.length);
    if (path === "meta.json") {
      return Response.json({ latest: version, versions: { [version]: {} } });
    }
    if (path === `${version}_meta.json`) {
      return Response.json({ exports, manifest: Object.fromEntries(checksums) });
    }
    const text = files.get(path.slice(version.length + 1));
    const headers = { "content-type": path.endsWith(".ts") ? "text/typescript" : "text/plain" };
    return new Response(text, { status: text ? 200 : 404, headers });
  });
}

async function generatesAtOnce(project, env) {
  const inProject = (...args) => deno(args, { cwd: project.root, env });
  succeeded(await inProject("task", "generate", "--include-tests"));
  deepEqual(Object.keys(project.files()), [
    "data_quality/customers.py",
    "data_quality/orders.py",
    "data_quality.pipeline.yml",
  ]);
  succeeded(await inProject("task", "generate", "--include-tests", "--env", "prod"));
  succeeded(await inProject("check", "pipelines/customers.ts"));
  return inProject;
}

Deno.test("from a registry, with an empty cache, and without DuckDB until a run", async () => {
  await using registry = serveRegistry(await publishedFiles());
  using cache = new Project();
  using project = new Project();
  const env = { JSR_URL: `http://127.0.0.1:${registry.addr.port}/`, DENO_DIR: cache.root };
  const cli = "jsr:@plumbline/plumbline/cli";
  succeeded(
    await deno(["run", "--allow-read", "--allow-write", cli, "init"], { cwd: project.root, env }),
  );
  equal(
    JSON.parse(project.read("deno.json")).imports[manifest.name],
    `jsr:${manifest.name}@^${manifest.version}`,
  );
  const inProject = await generatesAtOnce(project, env);

  project.write({ "lhp.yaml": "test_reporting: {provider: delta, config: {table: a.b.c}}" });
  project.write({
    "pipelines/orders.yaml": `${project.read("pipelines/orders.yaml")}    test_id: 1\n`,
  });
  succeeded(await inProject("task", "generate", "--include-tests"));
  match(project.read("generated/dev/data_quality/plumbline_reporting_hook.py"), /saveAsTable/);

  const downloaded = () =>
    [...Deno.readDirSync(cache.path("npm"))]
      .flatMap(({ name }) => [...Deno.readDirSync(cache.path("npm", name))]).map(({ name }) =>
        name
      );
  ok(downloaded().includes("zod"));
  deepEqual(downloaded().filter((name) => /duckdb|polyglot/.test(name)), []);
  match(succeeded(await inProject("task", "run")).out, /3 passed · 1 warned/);
});

Deno.test("from a clone of a git URL", async () => {
  using origin = new Project(Object.fromEntries(await publishedFiles()));
  using clone = new Project();
  using project = new Project();
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (
    const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Release"], [
      "clone",
      pathToFileURL(origin.root).href,
      clone.root,
    ]]
  ) {
    succeeded(await exec("git", args, { cwd: origin.root }));
  }
  succeeded(await task(["init", project.root], { cwd: clone.root }));
  const inProject = await generatesAtOnce(project, {});
  match(succeeded(await inProject("task", "run")).out, /3 passed · 1 warned/);
});

Deno.test("init overwrites nothing", async () => {
  using project = new Project({ ".gitignore": "mine", "databricks.yml": "mine" });
  equal((await project.task("init")).code, 1);
  deepEqual(project.files(""), { ".gitignore": "mine", "databricks.yml": "mine" });
  Deno.removeSync(project.path("databricks.yml"));
  succeeded(await project.task("init"));
  equal(project.read(".gitignore"), "mine");
});
