// The other Spark tests are only as strict as the stand-in for Lakeflow.
import { deepEqual, match } from "../support/assert.ts";
import { python } from "./support/python.ts";

const dataset = (name, decorators, query = "SELECT 1") =>
  `${decorators.join("\n")}\ndef ${name}():\n    return spark.sql(${JSON.stringify(query)})\n`;
const VIEW = "@dp.materialized_view(private=True)";
const HOOK = "@dp.on_event_hook\ndef hook(event): ...\n";

const REFUSED = [
  [dataset("a", ["@dp.table(privat=True)"]), /does not take privat/],
  [dataset("a", ["@dp.materialized_view(temporary=True)"]), /does not take temporary/],
  [dataset("a", ['@dp.table(refresh_policy="full")']), /does not take refresh_policy/],
  [dataset("a", ['@dp.materialized_view(refresh_policy="ful")']), /refresh_policy is one of/],
  [dataset("a", [VIEW]) + dataset("A", [VIEW]), /redefine dataset A/],
  [dataset("a", [VIEW, '@dp.expect("x", "x")', '@dp.expect_all({"x": "y"})']), /two expectations/],
  [dataset("a", ['@dp.expect("x", "x")', VIEW]), /go below/],
  [HOOK + HOOK, /two event hooks/],
];

const UPDATE = [
  dataset("after", [VIEW], "SELECT * FROM gate"),
  dataset(
    "gate",
    [VIEW, '@dp.expect_all_or_fail({"few": "n < 2", "some": "n > 0"})'],
    "WITH c AS (SELECT (SELECT count(*) FROM Rows) AS n) SELECT n, 'after' AS note FROM c",
  ),
  dataset(
    "rows",
    [VIEW, '@dp.expect("small", "n < 3")', '@dp.expect_or_drop("known", "n IS NOT NULL")'],
    "VALUES (1), (5), (NULL) t(n)",
  ),
  dataset("nothing", [VIEW, '@dp.expect_or_fail("never", "false")'], "SELECT 1 AS n WHERE false"),
  dataset("twins", [VIEW], "SELECT 1 AS n, 2 AS N"),
].join("");

Deno.test("the stand-in refuses what Lakeflow would, and runs an update in order", async () => {
  const { result } = await python("try_sources", [...REFUSED.map(([source]) => source), UPDATE]);
  REFUSED.forEach(([, cause], index) => match(result[index].refused, cause));

  const { outcomes: { twins, ...outcomes }, events } = result.at(-1);
  match(twins.error, /COLUMN_ALREADY_EXISTS/);
  const flow = (status, rows, failed, tripped = []) => ({
    status,
    rows,
    failed,
    tripped,
    error: "",
  });
  deepEqual(outcomes, {
    rows: flow("COMPLETED", 3, { known: 1, small: 2 }),
    gate: flow("FAILED", 1, { few: 1, some: 0 }, ["few"]),
    after: flow("SKIPPED", 0, {}),
    nothing: flow("COMPLETED", 0, { never: 0 }),
  });
  const counted = events.filter(({ details }) => details.flow_progress?.data_quality);
  deepEqual(counted.map(({ origin }) => origin.flow_name), ["rows"]);
  deepEqual(events.at(-1).details, { update_progress: { state: "FAILED" } });
});
