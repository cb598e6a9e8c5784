// The embedded engine gives Spark's result or none. DIFFERENTIAL_SEED tries other cases.
import { customExpectations, flowgroup, parseFlowgroups, type TestBuilder } from "../../mod.ts";
import { duckdbEngine } from "../../runner/duckdb/engine.ts";
import { AGGREGATES, WINDOW_FUNCTIONS } from "../../runner/spark_sql/aggregates.ts";
import { FUNCTIONS } from "../../runner/spark_sql/functions.ts";
import type { Outcome } from "../../runner/engine.ts";
import { sparkEngine } from "../../runner/spark/engine.ts";
import { deepEqual, equal, ok } from "../support/assert.ts";
import { randomTests } from "./differential/data_tests.ts";
import { fill, FORMS, QUERIES, SUMMARIES } from "./differential/expressions.ts";
import { Random } from "../support/random.ts";
import { writeTables } from "./differential/tables.ts";
import { writeClaims } from "./differential/values.ts";

const SEED = Number(Deno.env.get("DIFFERENTIAL_SEED") ?? 1);

function resolved(builders: TestBuilder[]) {
  const actions = builders.map((builder, i) => builder.name(`case_${i}`));
  return parseFlowgroups([flowgroup({ pipeline: "p", flowgroup: "f", actions })])[0].actions;
}

function withoutSample(outcome: Outcome) {
  return "error" in outcome ? outcome : { ...outcome, sample: undefined };
}

Deno.test(`the engines agree on random tables, tests and expressions (seed ${SEED})`, async (t) => {
  const dataDir = Deno.makeTempDirSync();
  using cleanup = new DisposableStack();
  cleanup.defer(() => Deno.removeSync(dataDir, { recursive: true }));

  const random = new Random(SEED);
  await writeTables(dataDir, random);
  const expressions = [
    ...Object.values(FORMS).flat().flatMap((form) =>
      [0, 0, 1, 1].map((n) => fill(form, random, n))
    ),
    ...SUMMARIES.map((form) => `(SELECT ${fill(form, random, 0)} FROM tame)`),
  ];
  const claims = await writeClaims(dataDir, expressions);
  const batches = [...Map.groupBy(claims, ({ table }) => table)];
  const claimTests = resolved(batches.map(([source, batch]) =>
    customExpectations({
      source,
      expectations: batch.map(({ condition }, i) => ({
        name: `claim_${i}`,
        expression: condition,
      })),
    })
  ));

  const tests = resolved(randomTests(random, 7));
  const embedded = await Array.fromAsync(duckdbEngine(dataDir)(tests));
  const judged = tests.map((test, i) => ({ test, outcome: embedded[i] }))
    .filter(({ outcome }) => !("error" in outcome));
  const onSpark = await Array.fromAsync(
    sparkEngine({ dataDir })([...claimTests, ...judged.map(({ test }) => test)]),
  );

  await t.step("every value and type is Spark's", () => {
    const wrong = batches.flatMap(([, batch], i) => {
      const outcome = onSpark[i];
      if ("error" in outcome) return [outcome.error];
      return batch.filter((_, n) => outcome.failed[`claim_${n}`] !== 0).map((c) => c.expression);
    });
    deepEqual(wrong, []);
  });

  await t.step("every verdict and count is Spark's", () => {
    for (const [i, { test, outcome }] of judged.entries()) {
      deepEqual(
        { test, ...withoutSample(outcome) },
        { test, ...withoutSample(onSpark[claimTests.length + i]) },
      );
    }
  });

  await t.step("most cases get a result, and every test type and function does", () => {
    ok(claims.length > 0.9 * expressions.length, `${claims.length} values`);
    ok(judged.length > 0.8 * tests.length, `${judged.length} verdicts`);
    equal(new Set(judged.map(({ test }) => test.test_type)).size, 9);
    const queries = judged.flatMap(({ test }) => "sql" in test ? [test.sql] : []);
    ok(queries.length > 0.8 * QUERIES.length, `${queries.length} queries`);
    const words = [...claims.map(({ expression }) => expression), ...queries].join(" ");
    const names = [FUNCTIONS, AGGREGATES, WINDOW_FUNCTIONS].flatMap((known) => [...known.keys()]);
    deepEqual(names.filter((name) => !new RegExp(`\\b${name}\\(`).test(words)), []);
  });
});
