import { readYaml } from "../../dsl/source/yaml.ts";
import { openSampleTables } from "../../runner/samples/sample_tables.ts";
import { sparkSession } from "../../runner/spark/session.ts";
import { CATALOG_FILES, onCatalogFiles, SALES_TABLES } from "../runner/catalog.ts";
import { WarehouseServer } from "../runner/warehouse_server.ts";
import { deepEqual, ok } from "../support/assert.ts";
import { assertVerdicts, VALID_CASES } from "../support/cases.ts";
import { group, Project, succeeded, task } from "../support/project.ts";
import { PYTHON, python } from "./support/python.ts";

Deno.test("a warehouse that runs on real Spark", async (t) => {
  using lake = new Project(CATALOG_FILES);
  const tables = VALID_CASES.flatMap(({ tables }) => tables);
  await python(
    "write_tables",
    Object.fromEntries(tables.map(({ table, query }) => [lake.path("data", table), query])),
  );
  using samples = await openSampleTables(lake.path("data"));
  Deno.env.set("PYSPARK_PYTHON", PYTHON);
  await using spark = await sparkSession(samples);
  await using server = await WarehouseServer.start((sql) => spark.query(onCatalogFiles(sql)));
  using project = new Project({
    "pipelines/a.yaml": group(VALID_CASES.map(({ action }) => action)),
  });
  const ask = (...args) => task([...args, "--project", project.root], { env: server.env });

  await t.step("gives every case its verdict and count", async () => {
    const { out, err } = await ask("run", "--engine", "warehouse", "--format", "json");
    ok(out, err);
    assertVerdicts(VALID_CASES, JSON.parse(out).tests);
  });
  await t.step("answers infer's queries of the catalog", async () => {
    succeeded(await ask("infer", "dev-lake.sales", "--format", "yaml"));
    const [{ value }] = readYaml(project.read("pipelines/inferred_sales.yaml"), "");
    deepEqual(value.tables, SALES_TABLES);
  });
});
