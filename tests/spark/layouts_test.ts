import { deepEqual, equal, ok } from "../support/assert.ts";
import { assertVerdicts } from "../support/cases.ts";
import { randomSuite } from "../support/random_suite.ts";
import { runUpdates, verdictOf } from "./support/updates.ts";

const LAYOUTS = ["per_test", "per_table"];
const queriesOf = (tables) => Object.fromEntries(tables.map(({ table, query }) => [table, query]));

Deno.test("random suites have the same verdicts and counts in both layouts", async () => {
  const suites = [1, 2].map((seed) => randomSuite(seed));
  const updates = await runUpdates(
    queriesOf(suites.flatMap(({ tables }) => tables)),
    suites.flatMap(({ cases, declared }, index) =>
      LAYOUTS.map((layout) => ({
        fields: {
          layout,
          actions: cases.map(({ action }) => action),
          tables: index === 0 ? declared : undefined,
        },
      }))
    ),
  );
  for (const [index, { cases }] of suites.entries()) {
    const [own, shared] = updates.slice(index * 2);
    for (const update of [own, shared]) {
      assertVerdicts(
        cases,
        cases.map(({ action }) => verdictOf(update, action)),
      );
    }
    for (const { name, violations, action } of cases) {
      const reportOf = ({ reported }) =>
        reported.get(name).map((
          { expectation_name, status, failed_records },
        ) => [name, expectation_name, status, failed_records]);
      // Lakeflow records no count for a table that stopped the update.
      if (own.datasets[`tmp_test_${name}`].tripped.length === 0) {
        deepEqual(reportOf(shared), reportOf(own));
      } else if (!action.expectations) {
        equal(shared.reported.get(name)[0].failed_records, violations, name);
      }
    }
  }
});

Deno.test("violating rows carry the declared key, and only stored failures are published", async () => {
  const name = "spark_catalog.shop.orders";
  const query =
    "VALUES (1, 5, 'a', 'x'), (2, -5, 'b', 'x'), (3, 500, 'c', 'x'), (3, 7, 'd', 'x') t(id, amount, secret, note)";
  const table = {
    name,
    key: "id",
    columns: { amount: { min: 0 } },
    tests: [
      {
        name: "small",
        test_type: "custom_expectations",
        store_failures: true,
        expectations: [{ name: "e", expression: "amount < 100" }],
      },
    ],
  };
  const shown = [
    "small_failures",
    "tmp_test_f__orders_amount_range",
    "tmp_test_f__orders_violations",
  ];
  const [own, shared] = await runUpdates(
    { [name]: query },
    LAYOUTS.map((layout) => ({ fields: { layout, tables: [table] }, shown })),
  );

  for (const { datasets } of [own, shared]) {
    const published = Object.keys(datasets).filter((name) =>
      !datasets[name].options.temporary && !datasets[name].options.private
    );
    deepEqual(published, ["small_failures"]);
    deepEqual(datasets.small_failures.content, [{ id: 3, amount: 500, is_violation: true }]);
  }
  deepEqual(own.datasets[shown[1]].content, [{ id: 2, amount: -5, is_violation: true }]);
  const { content } = shared.datasets[shown[2]];
  deepEqual(content.map(({ id, amount }) => [id, amount]).sort(), [[2, -5], [3, null], [3, 500]]);
  ok(!("secret" in content[0]));
  deepEqual(Object.keys(shared.datasets).length, 3);
  equal(shared.datasets.tmp_test_f__orders_gate.tripped.length, 3);
});

Deno.test("a table with 500 tests works, though every row violates", async () => {
  const source = "spark_catalog.wide.t";
  const columns = Array.from({ length: 100 }, (_, index) => `c${index}`);
  const query = `SELECT ${columns.map((name) => `id + 10 AS ${name}`)} FROM range(2000)`;
  const actions = columns.flatMap((column) =>
    [
      { test_type: "range", column, max_value: 5 },
      { test_type: "accepted_values", column, values: [1, 2] },
      { test_type: "matches", column, pattern: "^x" },
      {
        test_type: "custom_expectations",
        expectations: [{ name: "e", expression: `${column} < 0` }],
      },
      { test_type: "range", column, min_value: 5000.5, max_violations: "1%" },
    ].map((test, index) => ({
      name: `${column}_${index}`,
      test_id: `${column}_${index}`,
      type: "test",
      source,
      ...test,
    }))
  );
  const [update] = await runUpdates({ [source]: query }, [{
    fields: { layout: "per_table", actions },
  }]);
  assertVerdicts(
    actions.map(({ name }) => ({ name, expect: "fail", violations: 2000 })),
    actions.map((action) => verdictOf(update, action)),
  );
  deepEqual(Object.values(update.datasets).map(({ tripped }) => tripped.length), [0, 500]);
});
