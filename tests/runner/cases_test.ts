import { customSql, flowgroup, parseYaml, uniqueness } from "../../mod.ts";
import { run } from "../../runner/run.ts";
import { Project } from "../cli/in_process.ts";
import { deepEqual, equal, match, rejects } from "../support/assert.ts";

const TABLES = `
tables:
  - name: main.silver.orders
    columns: {id: int, zip: string, amount: "decimal(5,2)", home: "struct<floor:int>"}
  - name: main.bronze.orders
    columns: {id: string}`;

/** Runs cases, each `[test, given, violations]`, and gives the message of each, or else "pass". */
async function outcomesOf(cases: [string, string, number][], now?: string) {
  const actions = cases.map(([test, given, violations], i) => `
  - {name: t${i}, type: test, ${test}, cases: [{name: c, given: {${given}}, violations: ${violations}}]}`);
  const flowgroups = parseYaml(`pipeline: p\nflowgroup: f${TABLES}\nactions:${actions.join("")}`);
  const results = await run(flowgroups, { cases: true, throws: false, now });
  equal(results.length, cases.length);
  return results.map(({ status, message }) => status === "pass" ? status : message);
}

const query = (sql: string) => `test_type: custom_sql, sql: ${JSON.stringify(sql)}`;
const orphans = "test_type: referential_integrity, source: s.lines, reference: s.customers, " +
  "source_columns: customer_id, reference_columns: id";
const complete = "test_type: completeness, source: main.silver.orders, required_columns: zip";

Deno.test("a case counts the violations in its own rows", async () => {
  const cases: [string, string, number][] = [
    [orphans, "lines: [{customer_id: 9}], customers: []", 1],
    [orphans, "S.Lines: [{customer_id: 9}, {customer_id: null}], customers: [{ID: 9}]", 0],
    [orphans, "lines: [{customer_id: 1.1}], customers: [{id: 1.10}]", 1],
    [complete, "orders: [{id: 1}, {zip: ''}, {}]", 2],
    [complete, "orders: []", 0],
    ["test_type: not_empty, source: t", "t: []", 1],
    [
      "test_type: uniqueness, source: t, columns: v",
      "t: [{v: 1.1}, {v: 1.10}, {v: 007}, {v: 7}]",
      0,
    ],
    ["test_type: uniqueness, source: t, columns: v, max_violations: 5", "t: [{v: 1}, {v: 1}]", 1],
    [
      query("SELECT 1 FROM main.silver.orders WHERE zip = '01' AND home.floor = 2"),
      "orders: [{zip: 01, home: {floor: 2}}]",
      1,
    ],
    [
      query(
        "SELECT 1 FROM t WHERE a + 1 = 11.5 AND typeof(b) = 'string' AND year(c) = 2024 AND d[0].e",
      ),
      "t: [{a: 10.50, b: '5', c: 2024-02-29, d: [{e: true}]}]",
      1,
    ],
    [
      query("SELECT a FROM t LEFT JOIN u ON a = b AND u.a2 > 0 WHERE NOT coalesce(ok, false)"),
      "t: [{a: 1}], u: []",
      1,
    ],
    [query("SELECT count(*) AS n FROM t HAVING n = 0"), "t: []", 1],
  ];
  deepEqual(await outcomesOf(cases), cases.map(() => "pass"));
});

Deno.test("a case never passes by accident", async () => {
  const faults: [string, string, RegExp][] = [
    [orphans, "lines: [{customer_id: 1}], customers: [{id: 1}]", /expected 1 violation, found 0/],
    [orphans, "lines: [{customer_id: 9}]", /reads s\.customers, which the case does not give/],
    [query("SELECT 1 FROM t, u"), "t: [{a: 1}]", /reads u, which the case does not give/],
    ["test_type: schema_match, source: c.s.t, reference: c.s.u", "t: [{a: 1}]", /reads c\.s\.u/],
    ["test_type: has_columns, source: t, columns: [a]", "t: []", /columns are unknown/],
    [complete, "orders: [{}], returns: []", /gives returns, which the test does not read/],
    [complete, "orders: [{zipp: a}]", /Unknown column "zipp"\. Did you mean "zip"/],
    [complete, "orders: [{home: {flor: 1}}]", /Unknown field "flor"/],
    [complete, "orders: [{id: one}]", /"id" holds "one" where int is declared/],
    [complete, "orders: [{id: 3000000000}]", /3000000000/],
    [complete, "orders: [{amount: 1.005}]", /"amount" holds "1.005"/],
    [complete, "orders: [{zip: [1]}, {}]", /is no string/],
    [orphans, "lines: [{customer_id: 9}, {custmer_id: 1}], customers: []", /"custmer_id"/],
    [orphans, "lines: [{customer: 9}], customers: []", /customer_id/],
    ["test_type: row_count, source: [a.t, b.t]", "t: [{a: 1}]", /ambiguous/],
  ];
  const outcomes = await outcomesOf(faults.map(([test, given]) => [test, given, 1]));
  for (const [i, [, , message]] of faults.entries()) match(outcomes[i], message);
});

Deno.test("now fixes the clock, in users' SQL too", async () => {
  const truths = [
    "current_date = DATE'2020-02-29' AND CURRENT_DATE ( /* today */ ) = curdate()",
    "now() = TIMESTAMP'2020-02-29 23:30:00' AND current_timestamp = now()",
    "unix_timestamp() = 1583019000 AND hour(localtimestamp()) = 23",
    "DATE'yesterday' = DATE'2020-02-28' AND CAST('now' AS TIMESTAMP) = now()",
    "now = 'now()' AND t.current_date = 1",
  ];
  const fresh = "test_type: freshness, source: t, column: at, max_age: 1 hour";
  const cases: [string, string, number][] = [
    ...truths.map((
      truth,
    ) => [query(`SELECT 1 FROM t WHERE ${truth}`), "t: [{now: now(), current_date: 1}]", 1]),
    [fresh, "t: [{at: 2020-02-29 22:31}]", 0],
    [fresh, "t: [{at: 2020-02-29 22:29}]", 1],
  ];
  cases[0][1] = "t: [{a: 1}]";
  deepEqual(await outcomesOf(cases, "2020-03-01T00:30:00+01:00"), cases.map(() => "pass"));
});

Deno.test("run --cases needs no data, points at the case, and fails for a warn test too", async () => {
  using project = new Project({
    "pipelines/f.yaml": `pipeline: p
flowgroup: f
actions:
  - name: past
    type: test
    test_type: range
    source: t
    column: day
    max_value: current_date()
    on_violation: warn
    cases:
      - {name: own time, now: 2020-01-01, given: {t: [{day: 2020-01-02}]}, violations: 1}
      - {name: given time, given: {t: [{day: 2020-01-02}]}, violations: 1}
`,
  });
  equal((await project.task("run", "--cases", "--now", "2020-01-01T23:59:59Z")).code, 0);
  const { code, out } = await project.task("run", "--cases");
  equal(code, 1);
  match(out, /✓ past: own time.*✗ past: given time.*expected 1 violation, found 0.*f\.yaml:13:/s);

  project.write({ "data/t.csv": "day\n2020-01-02\n" });
  equal((await project.task("run", "--strict")).code, 0);
  equal((await project.task("run", "--strict", "--now", "2020-01-01")).code, 1);
});

Deno.test({
  name: "the library's run rejects unless everything passed, and leaks nothing",
  sanitizeOps: true,
  sanitizeResources: true,
  async fn() {
    using project = new Project({ "t.csv": "id\n1\n1\n" });
    const groups = (test) => [flowgroup({ pipeline: "p", flowgroup: "f", actions: [test] })];
    const key = groups(uniqueness({ source: "${db}.t", columns: ["id"] }).name("key"));
    const options = { data: project.root, tokens: { db: "main" } };
    await rejects(run(key, options), /1 of 1 did not pass:\n {2}key: 1 violation/);
    const [{ status, checked, sample }] = await run(key, { ...options, throws: false });
    deepEqual([status, checked, sample[0].id], ["fail", 2, "1"]);

    const late = groups(customSql({ sql: "SELECT id FROM t WHERE year(now()) > 2000" }));
    equal((await run(late, { ...options, now: new Date(0) }))[0].status, "pass");
    await rejects(run(late, { cases: true }), /no case to run/);
    await rejects(run(late, {}), /Give "data"/);
    await rejects(run([], options), /no test to run/);
  },
});
