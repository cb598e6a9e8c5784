import { deepEqual, equal } from "../support/assert.ts";
import { assertVerdicts, VALID_CASES } from "../support/cases.ts";
import { group, Project, task } from "../support/project.ts";
import { ENV, python } from "./support/python.ts";
import { runUpdates, verdictOf } from "./support/updates.ts";

/** It has an error only in ANSI mode, which shows that the mode was set. */
const ANSI_PROBE = {
  name: "probe",
  test_id: "probe",
  type: "test",
  test_type: "custom_sql",
  sql: "SELECT 1 WHERE 1 / 0 = 1",
};
const actions = [...VALID_CASES.map(({ action }) => action), ANSI_PROBE];
const tables = VALID_CASES.flatMap(({ tables }) => tables);

function assertAll(results, ansi) {
  assertVerdicts(VALID_CASES, results);
  equal(results.at(-1).status, ansi ? "error" : "pass");
}

Deno.test("run gives every case its verdict and count, on Parquet that Spark wrote", async (t) => {
  using project = new Project({ "pipelines/a.yaml": group(actions) });
  await python(
    "write_tables",
    Object.fromEntries(tables.map(({ table, query }) => [project.path("data", table), query])),
  );
  for (const [engine, ansi] of [["duckdb", true], ["spark", true], ["spark", false]]) {
    await t.step(`${engine}, ANSI ${ansi}`, async () => {
      const env = {
        ...ENV,
        PYSPARK_SUBMIT_ARGS: `--conf spark.sql.ansi.enabled=${ansi} pyspark-shell`,
      };
      const args = ["--project", project.root, "--engine", engine, "--format", "json"];
      const { out, err } = await task(["run", ...args], { env });
      equal(Boolean(out), true, err);
      assertAll(JSON.parse(out).tests, ansi);
    });
  }
});

Deno.test("a pipeline gives every case its verdict and count, on views", async (t) => {
  const modes = ["per_test", "per_table"].flatMap((layout) =>
    [true, false].map((ansi) => ({ layout, ansi }))
  );
  const awkward = VALID_CASES.filter(({ name, tables, expect }) =>
    expect !== "error" &&
    (/alias|struct|one_table/.test(name) || tables.some(({ query }) => query.includes("`")))
  );
  const stored = awkward.map(({ action }) => ({ ...action, store_failures: true }));
  const updates = await runUpdates(
    Object.fromEntries(tables.map(({ table, query }) => [table, query])),
    [
      ...modes.map(({ layout, ansi }) => ({ fields: { layout, actions }, ansi })),
      ...["per_test", "per_table"].map((layout) => ({
        fields: { layout, actions: stored },
        format: "delta",
      })),
    ],
  );

  for (const [index, { layout, ansi }] of modes.entries()) {
    await t.step(`${layout}, ANSI ${ansi}`, () => {
      assertAll(actions.map((action) => verdictOf(updates[index], action)), ansi);
    });
  }
  await t.step("with the decorator that it asks for", () => {
    for (const { name, decorator } of VALID_CASES.filter((each) => each.decorator)) {
      deepEqual(Object.values(updates[0].datasets[`tmp_test_${name}`].actions), [decorator]);
    }
  });
  await t.step("stopping the update for just the cases that should", () => {
    for (
      const { name, expect, decorator, action } of VALID_CASES.filter(({ expect }) =>
        expect !== "error"
      )
    ) {
      const [own, shared] = [updates[0], updates[2]].map(({ datasets }) => datasets);
      const isStopped = own[`tmp_test_${name}`].tripped.length > 0;
      const gate = Object.values(shared).find(({ actions }) =>
        Object.keys(actions).some((each) =>
          new RegExp(`^stop on (limit of )?${name}(:|$)`).test(each)
        )
      );
      equal((gate ?? shared[`tmp_test_${name}`])?.tripped.length > 0, isStopped, name);
      if (action.warn_above === undefined) {
        equal(isStopped, expect === "fail" && (decorator ?? "fail") === "fail", name);
      }
    }
  });
  await t.step("in tables that Delta can store", () => {
    for (const update of updates.slice(modes.length)) {
      assertVerdicts(awkward, stored.map((action) => verdictOf(update, action)));
      for (const { name, violations = 0 } of awkward) {
        const { status, rows } = update.datasets[`${name}_failures`];
        deepEqual([name, status, rows], [name, "COMPLETED", violations]);
      }
    }
  });
});
