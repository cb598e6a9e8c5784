// Every verdict, on the embedded engine. The Spark tests hold the same cases to Spark.
import { DefinitionError, parseYaml } from "../../mod.ts";
import { openDatabase } from "../../runner/duckdb/database.ts";
import { text } from "../../runner/duckdb/sql.ts";
import { prepare } from "../../runner/spark_sql/translate.ts";
import { TEST_TYPES } from "../../dsl/model/schema.ts";
import { Project } from "../cli/in_process.ts";
import { deepEqual, throws } from "../support/assert.ts";
import { assertVerdicts, CASES, VALID_CASES } from "../support/cases.ts";
import { group, unique } from "../support/project.ts";
import { randomSuite } from "../support/random_suite.ts";

/** The results of `run` on Parquet files of the tables' queries. */
async function run(tables, flowgroup) {
  using project = new Project({ "pipelines/f.yaml": flowgroup, "data/.keep": "" });
  {
    using database = await openDatabase([], [project.path("data")]);
    for (const { table, query } of tables) {
      const { sql, fields } = prepare(query).translate({}, new Date());
      const names = fields.map(({ name }) => JSON.stringify(name));
      const file = text(project.path("data", `${table}.parquet`));
      await database.query(`COPY (FROM ${sql} AS t(${names})) TO ${file}`);
    }
  }
  const { out, err } = await project.task("run", "--format", "json");
  return JSON.parse(out || JSON.stringify({ tests: [{ err }] })).tests;
}

Deno.test("every case has the right verdict and count", async () => {
  const flowgroup = group(VALID_CASES.map(({ action }) => action));
  assertVerdicts(VALID_CASES, await run(VALID_CASES.flatMap(({ tables }) => tables), flowgroup));
});

Deno.test("invalid cases are refused", () => {
  for (const { name, action } of CASES.filter(({ expect }) => expect === "refused")) {
    throws(() => parseYaml(JSON.stringify(group([action]))), DefinitionError, name);
  }
});

Deno.test("every type has a case that passes and one that fails", () => {
  for (const verdict of ["pass", "fail"]) {
    const covered = CASES.filter(({ expect }) => expect === verdict).map(({ action }) =>
      action.test_type
    );
    deepEqual(TEST_TYPES.filter((type) => !covered.includes(type)), [], verdict);
  }
});

Deno.test("random suites have the counts that plain code gives, declared or not", async () => {
  const suites = [1, 2, 3].map((seed) => randomSuite(seed, 20));
  const [cases, tables, declared] = ["cases", "tables", "declared"].map((key) =>
    suites.flatMap((suite) => suite[key])
  );
  const actions = cases.map(({ action }) => action);
  for (const fields of [{}, { tables: declared }]) {
    assertVerdicts(cases, await run(tables, group(actions, fields)));
  }
});

Deno.test("a repeated key's sample is its rows, also where it is named like its table", async () => {
  const tables = [{ table: "sku", query: "VALUES ('b', 1), ('a', 2), ('b', 3) t(sku, n)" }];
  const [{ sample }] = await run(tables, group([unique("key", { source: "sku", columns: "sku" })]));
  deepEqual(sample.rows.toSorted(), [["b", "1"], ["b", "3"]]);
});
