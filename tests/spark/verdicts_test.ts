import { DefinitionError, parseYaml } from "../../mod.ts";
import { deepEqual, equal, throws } from "../support/assert.ts";
import { group, Project, succeeded, task } from "../support/project.ts";
import { CASES } from "./support/cases.ts";
import { ENV, python } from "./support/python.ts";

const cases = CASES.filter(({ expect }) => expect !== "refused");

/** It has an error only in ANSI mode, which shows that the mode was set. */
const ANSI_PROBE = {
  name: "probe",
  type: "test",
  test_type: "custom_sql",
  sql: "SELECT 1 WHERE 1 / 0 = 1",
};

/** A failing case may leave its count open. */
function assertVerdicts(expected, found) {
  const wrong = expected.flatMap(
    ({ name, expect, violations = expect === "pass" ? 0 : undefined }) => {
      const result = found.find((each) => each.name === name);
      const isRight = result.status === expect &&
        (violations === undefined || result.violations === violations);
      return isRight
        ? []
        : [`${name}: wanted ${expect} ${violations}, got ${JSON.stringify(result)}`];
    },
  );
  deepEqual(wrong, []);
}

Deno.test("invalid cases are refused", () => {
  for (const { action } of CASES.filter(({ expect }) => expect === "refused")) {
    throws(() => parseYaml(JSON.stringify(group([action]))), DefinitionError);
  }
});

Deno.test("every case has the right verdict and count", async (t) => {
  using project = new Project({
    "pipelines/a.yaml": group([...cases.map(({ action }) => action), ANSI_PROBE]),
  });
  const pathOf = (table) => project.path("data", table);
  await python(
    "write_tables",
    Object.fromEntries(
      cases.flatMap(({ tables }) => tables.map(({ table, query }) => [pathOf(table), query])),
    ),
  );

  const run = async (engine, ansi) => {
    const env = {
      ...ENV,
      PYSPARK_SUBMIT_ARGS: `--conf spark.sql.ansi.enabled=${ansi} pyspark-shell`,
    };
    const { out, err } = await task([
      "run",
      "--project",
      project.root,
      "--engine",
      engine,
      "--format",
      "json",
    ], { env });
    const { tests } = JSON.parse(out || JSON.stringify({ err }));
    assertVerdicts(cases, tests);
    equal(tests.at(-1).status, ansi ? "error" : "pass");
  };
  await t.step("on DuckDB", () => run("duckdb", true));
  await t.step("on Spark, ANSI on", () => run("spark", true));
  await t.step("on Spark, ANSI off", () => run("spark", false));

  await t.step("through the reporting hook, with tables that Delta can store", async () => {
    const checkable = cases.filter(({ expect }) => expect !== "error");
    project.write({
      "pipelines/a.yaml": group(checkable.map(({ action }) => action)),
      "lhp.yaml": {
        test_reporting: { provider: "delta", config: { volume: project.path("results") } },
      },
    });
    succeeded(await project.generate());
    const tables = checkable.flatMap(({ action, tables }) => {
      const isDescribed = action.test_type === "schema_match";
      const named = isDescribed
        ? [action.source, action.reference].map((name) => name.toLowerCase())
        : tables.map(({ table }) => table);
      return named.map((name) => (
        {
          parts: name.split("."),
          path: pathOf(name),
          isDescribed,
          isMissing: !tables.some(({ table }) => table === name),
        }
      ));
    });
    const stored = checkable.filter(({ name, tables }) =>
      /alias|struct|one_table/.test(name) || tables.some(({ query }) => query.includes("`"))
    );
    const { result: actions } = await python("pipeline", {
      folder: project.path("generated/dev/p"),
      tables,
      stored: stored.map(({ name }) => `tmp_test_${name}`),
    });

    for (const { name, decorator } of checkable.filter((each) => each.decorator)) {
      deepEqual(actions[`tmp_test_${name}`], [decorator]);
    }
    const published = Map.groupBy(
      JSON.parse(project.read("results/u.json")),
      ({ test_id }) => test_id,
    );
    assertVerdicts(
      checkable,
      [...published].map(([name, results]) => ({
        name,
        status: (results.find(({ status }) => status !== "PASS") ?? results[0]).status
          .toLowerCase(),
        violations: Math.max(...results.map(({ failed_records }) => failed_records)),
      })),
    );
  });
});
