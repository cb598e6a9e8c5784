// The routes by which a user gets the package, each into a folder that has a package.json.
import { createHash } from "node:crypto";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { readYaml } from "../../dsl/source/yaml.ts";
import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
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

const published = await publishedFiles();

/** Runs the commands of the project's workflow as GitHub would, and gives what they printed. */
async function runWorkflow(cwd, env) {
  const text = Deno.readTextFileSync(join(cwd, ".github/workflows/data-tests.yml"));
  const { steps } = readYaml(text, "workflow")[0].value.jobs["data-tests"];
  const script = steps.map(({ run = "" }) => run).join("\n");
  const PATH = [dirname(Deno.execPath()), Deno.env.get("PATH")].join(delimiter);
  return succeeded(await exec("bash", ["-e", "-c", script], { cwd, env: { ...env, PATH } })).out;
}

Deno.test("from a registry, with an empty cache, and without DuckDB until a run", async () => {
  await using registry = serveRegistry(published);
  using cache = new Project();
  using project = new Project({ "package.json": {} });
  const env = { JSR_URL: `http://127.0.0.1:${registry.addr.port}/`, DENO_DIR: cache.root };
  const inProject = async (...args) => succeeded(await deno(args, { cwd: project.root, env }));
  await inProject(
    "run",
    "--no-config",
    "--allow-read",
    "--allow-write",
    `jsr:${manifest.name}/cli`,
    "init",
  );
  deepEqual(JSON.parse(project.read("deno.json")).imports, {
    [manifest.name]: `jsr:${manifest.name}@^${manifest.version}`,
  });

  const reported = "{ name: r, type: test, test_type: not_empty, source: orders, test_id: 1 }";
  project.write({
    "lhp.yaml": "test_reporting: {provider: delta, config: {table: a.b.c}}",
    "pipelines/reported.yaml": `{ pipeline: p, flowgroup: f, actions: [${reported}] }`,
  });
  await inProject("task", "generate", "--include-tests");
  match(project.read("generated/dev/p/plumbline_reporting_hook.py"), /saveAsTable/);
  const downloaded = [...Deno.readDirSync(cache.path("npm"))]
    .flatMap(({ name }) => [...Deno.readDirSync(cache.path("npm", name))]).map(({ name }) => name);
  ok(downloaded.includes("zod"));
  doesNotMatch(downloaded.join(), /duckdb/);

  // DuckDB is too large to download on every run of the tests.
  Deno.removeSync(cache.path("npm"), { recursive: true });
  Deno.symlinkSync(JSON.parse((await deno(["info", "--json"])).out).npmCache, cache.path("npm"));
  match(await runWorkflow(project.root, env), / 1 warned · 0 failed[^]* up to date in generated/);
});

Deno.test("from a clone of a git URL, and then on a colleague's machine", async () => {
  using top = new Project({ "mine/tests/package.json": {} });
  top.write(Object.fromEntries([...published].map(([path, text]) => [`origin/${path}`, text])));
  const git = async (...args) => succeeded(await exec("git", args, { cwd: top.path("origin") }));
  await git("init");
  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Release");
  const url = pathToFileURL(top.path("origin")).href;
  await git("clone", url, top.path("mine/plumb line"));

  const { out } = succeeded(await task(["init", "../tests"], { cwd: top.path("mine/plumb line") }));
  ok(out.includes(`git clone '${url}' '../plumb line'`), out);
  succeeded(await task(["generate", "--include-tests"], { cwd: top.path("mine/tests") }));

  Deno.mkdirSync(top.path("theirs"));
  Deno.renameSync(top.path("mine/tests"), top.path("theirs/tests"));
  Deno.removeSync(top.path("mine"), { recursive: true });
  match(await runWorkflow(top.path("theirs/tests"), {}), / 1 warned · 0 failed[^]* up to date in/);
});

Deno.test("from the URL that --from gives", async () => {
  await using server = serveRegistry(published);
  using project = new Project({ "package.json": {} });
  const from = `http://127.0.0.1:${server.addr.port}/${manifest.name}/${manifest.version}`;
  succeeded(await project.task("init", "--from", from));
  equal(JSON.parse(project.read("deno.json")).imports[manifest.name], `${from}/mod.ts`);
  succeeded(await task(["generate", "--include-tests"], { cwd: project.root }));
});
