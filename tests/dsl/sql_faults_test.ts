import { sqlFault } from "../../dsl/sql/faults.ts";
import { equal, match } from "../support/assert.ts";
import { Random } from "../support/random.ts";

/** `‸` stands before the place of the fault. */
const FAULTS = [
  [/nothing after/, [
    "amount ‸>",
    "amount ‸> -- later",
    "a > 0 ‸AND",
    "a > 0 ‸OR OR b",
    "(a ‸= ) AND b",
    "a ‸=< 1",
    "a ‸&& b",
    "a IN (1, 2‸,)",
    "a IN (1‸,, 2)",
    "a > 0‸,",
    "price ‸*",
    "a IS ‸NOT",
    "a ‸BETWEEN",
    "name ‸LIKE;",
    "t‸.",
    "CASE WHEN a ‸> THEN 1 END = 1",
    "CASE WHEN a THEN 1 ‸ELSE END = 1",
    "SELECT a‸, FROM t",
    "SELECT a FROM t ‸WHERE",
    "SELECT a FROM t ‸WHERE AND b",
    "SELECT a FROM t WHERE b ‸AND GROUP BY a",
    "SELECT a FROM t GROUP BY a‸, HAVING count(*) > 1",
    "SELECT a FROM t ORDER ‸BY",
    "SELECT * ‸FROM",
  ]],
  [/nothing before/, ["‸> 0", "‸AND a", "a AND (‸OR b)"]],
  [/never closed/, ["a IN ‸(1, 2", "a‸[0 = 1", "f(a‸[0) = 1", "a = ‸'b", "a ‸/* b /* c */"]],
  [/closes nothing/, ["a‸) OR (b", "a‸] = 1"]],
  [/CASE without END/, [
    "‸CASE WHEN a THEN b",
    "(‸CASE a WHEN 1 THEN 2) = 2",
    "‸case when a then case when b then 1 end",
  ]],
  [/statement/, [
    "‸DELETE FROM t",
    "‸update s.t set a = 1",
    "‸DROP TABLE t",
    "‸INSERT INTO t VALUES (1)",
  ]],
  [/only reads/, [
    "WITH a AS (SELECT 1) ‸DELETE FROM t",
    "WITH a AS (SELECT 1) ‸UPDATE `t` AS u SET b = 1",
    "FROM a ‸INSERT INTO t SELECT *",
  ]],
  [/one expression/, ["a > 0‸, b > 0"]],
  [/at least/, ["a ‸=> 0"]],
  [/reads as text/, [
    '‸"email" IS NOT NULL',
    'id > 0 AND (‸"Unit Price" > 0)',
    '0 < ‸"amount"',
    `‸"status" IN ('a', 'b')`,
    '‸"status" = "open"',
    `‸"name" NOT LIKE 'a%'`,
    '‸"n" BETWEEN 1 AND 5',
    'NOT ‸"deleted"',
    'a AND ‸"active"',
    'length(trim(‸"name")) > 0',
    `coalesce(‸"email", '') <> ''`,
    'cast(‸"n" AS int) > 0',
    '‸"created" > current_date() - 7',
    '‸"created" >= date_sub(current_date(), 7)',
    `‸"day" >= DATE '2024-01-01'`,
    'end_date >= ‸"start_date"',
    'total = ‸"price" * quantity',
    't.‸"id" = u.id',
    'sum(‸"amount")',
    'CASE WHEN ‸"a" IS NULL THEN 1 ELSE b END = 1',
    'SELECT a FROM t WHERE ‸"b" IS NULL',
    'SELECT id, ‸"email" FROM t',
    'SELECT a FROM ‸"t"',
    'SELECT count(*) FROM t GROUP BY a, ‸"id" HAVING count(*) > 1',
    'SELECT a FROM t GROUP BY a HAVING count(DISTINCT ‸"b") > a',
    'SELECT row_number() OVER (PARTITION BY ‸"id" ORDER BY b) FROM t',
  ]],
];

const SOUND = String.raw`
status = "open" OR "paid" = status OR upper(a) = upper("x") OR a IN ("x", "y") OR "x" IN (a, b)
name BETWEEN "a" AND "m" AND name NOT LIKE "a%" ESCAPE "x" AND m["key"] IS NULL
a IS NOT DISTINCT FROM "x" AND a || "x" IS NOT NULL AND coalesce(a, "none") <> "none"
CASE status WHEN "open" THEN "x" ELSE "y" END = "x"
day > "2024-01-01" AND "2024-01-01T10:00" < current_timestamp() AND d - INTERVAL "1 day" < e
current_user() = "bob" OR date_format(current_date(), "EEEE") = "Monday"
trim(BOTH "x" FROM a) = trim(LEADING FROM "ab") || b AND array_contains(tags, "x")
start < end AND case = 1 AND t.case > t.end AND from < to AND like > 0 AND v:end IS NULL
CASE WHEN end > start THEN end ELSE start END > CASE WHEN a THEN 1 WHEN a < end THEN end END
CASE WHEN a THEN CASE b WHEN 1 THEN 2 END ELSE CASE WHEN c THEN 3 END END = - -1
delete IS NULL AND update > 0 AND NOT NOT a AND !b AND ~c & 1 = +1 AND a DIV 2 << 1 >= .5
a::array<int> IS NULL OR cast(a AS map<string, array<int>>) IS NULL OR b::struct<>
v:a.b[*].c::string = 'x' AND v:['k']?::int > 1. AND exists(xs, x -> x > 0) AND f(a => 1)
count(*) FILTER (WHERE -a > 0) * 2
SELECT *, t.*, count(*), count(DISTINCT like), id, from, to, order, when FROM t
SELECT DISTINCT * FROM t UNION ALL SELECT ALL * EXCEPT (a) FROM u GROUP BY ALL ORDER BY ALL
SELECT "negative" AS problem, "bad row", id FROM t UNION ALL SELECT "missing", "x", id FROM t
SELECT count(*) delete FROM t QUALIFY row_number() OVER (ORDER BY a, from DESC) = 1
SELECT sum(a) OVER (ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t@v1, LATERAL explode(b)
SELECT a FROM t WHERE b = "x" ORDER BY c = "y", a
SELECT * FROM t PIVOT (sum(a) FOR b IN ("x", "y" AS z)) WHERE EXISTS (SELECT * FROM u)
SELECT * FROM VALUES ("a", 1), ("b", 2) AS v(a, b)
FROM t |> AGGREGATE count(*) AS n GROUP BY a AS b |> WHERE n > 1 |> SELECT *
WITH merge AS (SELECT 1 FROM t GROUP BY 1), b AS (SELECT 2) SELECT * FROM merge AS c;
SELECT ';', '(', r'\', 'insert into' FROM t; -- it's fine`.trim().split("\n");

function faultOf(sql) {
  return sqlFault(sql, /^(select|with|from) /i.test(sql) ? "query" : "condition");
}

Deno.test("what a lexer can tell is a fault, at its place", () => {
  for (const [cause, examples] of FAULTS) {
    for (const marked of examples) {
      const fault = faultOf(marked.replace("‸", ""));
      match(fault?.message ?? "", cause, `${marked}: ${fault?.message}`);
      equal(fault.offset, marked.indexOf("‸"), marked);
    }
  }
});

Deno.test("sound SQL is not refused", () => {
  for (const sql of SOUND) {
    equal(faultOf(sql), undefined, `${sql}: ${JSON.stringify(faultOf(sql))}`);
  }
});

Deno.test("any SQL gets an answer", () => {
  const random = new Random(1);
  const words = SOUND.join(" ").split(/ |\b/);
  for (let round = 0; round < 5000; round++) {
    const sql = random.several(() => random.pick(words), random.pick([1, 2, 4, 9])).join(" ");
    equal((faultOf(sql)?.offset ?? 0) <= sql.length, true);
  }
  equal(faultOf(`${"(".repeat(20_000)}a = "b"${")".repeat(20_000)}`), undefined);
});
