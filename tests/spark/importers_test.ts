// The importers' cases, against the tools that they come from and on Spark.
import { join } from "node:path";
import { exists } from "../../project/files.ts";
import { deepEqual } from "../support/assert.ts";
import { dbtCases, verdictsOf } from "../support/dbt_cases.ts";
import { odcsCases } from "../support/odcs_cases.ts";
import { exec, Project, REPOSITORY, succeeded, task } from "../support/project.ts";
import { ENV } from "./support/python.ts";

/** With dbt_utils, dbt_expectations and dbt_date in it, dbt runs their cases too. They are not on PyPI. */
const PACKAGES = join(REPOSITORY, ".bench/dbt_packages");

/** Installs a peer in a virtual environment of its own, and gives a way to run it. */
async function install(program, ...requirements) {
  const venv = join(REPOSITORY, ".bench", program);
  if (!exists(venv)) succeeded(await exec("python3", ["-m", "venv", venv]));
  const pip = ["-m", "pip", "install", "--quiet", ...requirements];
  succeeded(await exec(join(venv, "bin/python"), pip));
  const env = { TZ: "UTC", DO_NOT_TRACK: "1" };
  return (cwd, ...args) => exec(join(venv, "bin", program), args, { cwd, env });
}

async function importedVerdicts({ data, verdicts }, kind, source, ...engine) {
  using project = new Project(data);
  succeeded(await project.task("import", kind, source, "--strict"));
  const run = ["run", "--project", project.root, "--format", "json", ...engine];
  const { out, err } = await task(run, { env: { ...ENV, TZ: "UTC" } });
  if (!out) throw new Error(err);
  return verdictsOf(JSON.parse(out).tests, verdicts);
}

Deno.test("imported dbt tests give dbt's verdicts, from the folder and the manifest", async () => {
  const dbt = await install("dbt", "dbt-core==1.11.17", "dbt-duckdb==1.12.0");
  const everything = dbtCases({ withPackages: true });
  const cases = exists(PACKAGES) ? everything : dbtCases({ withPackages: false });
  using source = new Project(cases.files);
  if (exists(PACKAGES)) Deno.symlinkSync(PACKAGES, source.path("dbt_packages"));
  else console.log(`${PACKAGES} is missing, so dbt runs only its own tests.`);

  const statuses = (file, name) =>
    JSON.parse(source.read(file)).results.map((result) => ({
      ...result,
      name: name(result.unique_id),
    }));
  await dbt(source.root, "build", "--exclude-resource-type", "test").then(succeeded);
  await dbt(source.root, "test");
  const tests = statuses("target/run_results.json", (id) => id);
  await dbt(source.root, "source", "freshness");
  const sources = statuses("target/sources.json", (id) => `${id}_freshness`)
    .map(({ name, status }) => ({ name, status: status === "error" ? "fail" : status }));
  deepEqual(verdictsOf([...tests, ...sources], cases.verdicts), cases.verdicts);

  const manifest = source.path("target/manifest.json");
  deepEqual(await importedVerdicts(cases, "dbt", manifest), cases.verdicts);
  using folder = new Project(everything.files);
  const onSpark = await importedVerdicts(everything, "dbt", folder.root, "--engine", "spark");
  deepEqual(onSpark, everything.verdicts);
});

Deno.test("an imported contract gives datacontract-cli's verdicts", async () => {
  const datacontract = await install("datacontract", "datacontract-cli[duckdb]==1.2.8");
  const cases = odcsCases();
  using source = new Project({ "shop.yaml": cases.contract, ...cases.data });
  await datacontract(
    source.root,
    "test",
    "shop.yaml",
    "--output",
    "out.json",
    "--output-format",
    "json",
  );
  const status = { passed: "pass", warning: "warn", failed: "fail" };
  const checks = JSON.parse(source.read("out.json")).checks
    // It casts a CSV file to the contract's types, so it has none to check.
    .filter(({ model, type }) => model && type !== "field_type")
    .map(({ model, result }) => ({ name: model, status: status[result] ?? "error" }));
  deepEqual(verdictsOf(checks, cases.verdicts), cases.verdicts);
  const onSpark = await importedVerdicts(
    cases,
    "odcs",
    source.path("shop.yaml"),
    "--engine",
    "spark",
  );
  deepEqual(onSpark, cases.verdicts);
});
