// Whole queries, with the gaps of expressions.ts.
import type { Random } from "../../support/random.ts";
import { fill } from "./expressions.ts";
import { PLAIN_COLUMNS } from "./tables.ts";

const lines = (block: string) => block.trim().split(/\n\s*/);

export const QUERIES = lines(`
  SELECT DISTINCT «number» AS v FROM «table» WHERE «bool»
  SELECT «number» AS a, a + 1 AS v FROM «table»
  SELECT qty + 1 AS qty, qty AS v FROM «table»
  SELECT * EXCEPT (id), «int» AS v FROM «table»
  SELECT name, count(*) AS v FROM «table» GROUP BY name HAVING v > 1
  SELECT score, count(*) AS v FROM «table» GROUP BY 1
  SELECT lower(name) AS k, sum(price) AS v FROM «table» GROUP BY k HAVING sum(qty) > 2
  SELECT flag, date(moment) AS d, avg(total) AS v FROM «table» GROUP BY ALL
  SELECT sum(qty) AS qty, count(*) AS v FROM «table» GROUP BY qty HAVING qty > 2
  SELECT name, sum(qty) AS qty, count(*) AS v FROM tame GROUP BY name HAVING qty > 3 AND max(qty) < 99
  SELECT total / price AS v FROM tame GROUP BY total / price HAVING avg(price) > 0 ORDER BY 1
  SELECT count_if(flag) AS v FROM blank
  SELECT qty AS v FROM «table» ORDER BY v, id LIMIT 5
  SELECT score AS v FROM «table» ORDER BY 1 DESC LIMIT 5
  SELECT -qty AS qty, id AS v FROM tame ORDER BY qty NULLS LAST, price DESC NULLS FIRST, id LIMIT 3
  SELECT a.qty + b.price AS v FROM tame a JOIN other b ON a.digits = b.big
  SELECT b.qty AS v FROM «table» a LEFT JOIN other b ON a.score = b.ratio AND b.flag
  SELECT qty AS v, other.name FROM «table» RIGHT JOIN other USING (qty)
  SELECT qty AS v, a.qty AS left_qty FROM «table» a FULL OUTER JOIN other b USING (qty, flag)
  SELECT a.*, qty AS v FROM «table» a LEFT ANTI JOIN other b ON a.day = b.moment
  SELECT qty AS v FROM «table» a LEFT SEMI JOIN other b ON a.name <=> b.name
  SELECT a.qty AS v FROM «table» a, other b WHERE a.price < b.total
  SELECT a.qty AS v FROM other a CROSS JOIN «table»
  SELECT qty AS v FROM «table» WHERE qty NOT IN (SELECT tiny FROM other)
  SELECT qty AS v FROM «table» WHERE flag OR qty NOT IN (SELECT tiny FROM other WHERE tiny > 2)
  SELECT qty AS v FROM «table» WHERE price IN (SELECT qty FROM other WHERE «bool»)
  SELECT qty AS v FROM «table» a WHERE qty NOT IN (SELECT tiny FROM other WHERE flag = a.flag)
  SELECT qty AS v FROM «table» a WHERE NOT EXISTS (SELECT 1 FROM other WHERE big = a.qty)
  SELECT (SELECT count(*) FROM other b WHERE b.name = a.name) AS v FROM «table» a
  SELECT price AS v FROM «table» WHERE price > (SELECT avg(price) FROM other)
  WITH other(n) AS (SELECT qty FROM other), twice AS (SELECT n * 2 AS v FROM other) SELECT * FROM twice
  SELECT qty AS v FROM «table» UNION SELECT price FROM other
  SELECT qty AS v FROM tame UNION ALL SELECT digits FROM other ORDER BY v DESC LIMIT 9
  SELECT qty AS v FROM «table» EXCEPT ALL SELECT tiny FROM other
  SELECT score AS v FROM «table» INTERSECT SELECT ratio FROM other
  SELECT v FROM VALUES (1, 'a'), (2.5, NULL), (NULL, 'b') AS t(v, label)
  SELECT row_number() OVER (PARTITION BY flag ORDER BY qty, id) - id AS v FROM «table»
  SELECT rank() OVER (ORDER BY name) - dense_rank() OVER (ORDER BY score DESC) AS v FROM «table»
  SELECT lag(qty) OVER (ORDER BY day, id) - lead(price, 2) OVER (ORDER BY id) AS v FROM tame
  SELECT avg(price) OVER (PARTITION BY name ORDER BY qty) AS v FROM «table»
  SELECT sum(qty) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS v FROM «table»
  SELECT sum(count(*)) OVER (ORDER BY tiny) AS v FROM «table» GROUP BY tiny
  SELECT 'all' AS k, count(*) AS v FROM blank GROUP BY ALL
  SELECT 1 AS one, true AS yes, NULL AS nothing FROM «table» GROUP BY ALL
  SELECT count(*) AS v, (SELECT count(*) FROM other) AS w FROM blank GROUP BY ALL
  SELECT 7 AS k, count(*) AS v FROM blank GROUP BY k
  SELECT 1 AS v FROM «table» HAVING true
  SELECT typeof(max(qty)) AS v FROM «table»
  SELECT 2 AS k, id FROM tame ORDER BY k, 1 + 0, id DESC LIMIT 3 OFFSET 2
  SELECT upper(substring(substring(name, tiny), -2, qty)) AS k, count(*) AS v FROM tame GROUP BY k
  SELECT string(round(avg(score / 3), 2) / sum(qty / tiny)) IS NULL AS v FROM tame
  SELECT 1 AS v UNION SELECT 2 INTERSECT SELECT 3 UNION ALL SELECT 1 EXCEPT ALL SELECT 1
  (SELECT id FROM tame ORDER BY id LIMIT 3) MINUS (SELECT 1) ORDER BY id LIMIT 1
  SELECT NULL AS v, day FROM other UNION ALL SELECT name, NULL FROM other UNION ALL SELECT NULL, moment FROM other
  SELECT items, home FROM tame EXCEPT ALL SELECT items, home FROM other
  SELECT a.id, c.id AS v FROM other a, other b RIGHT JOIN other c ON a.qty = c.qty AND b.id = c.id
  SELECT a.id, c.id AS v FROM other a LEFT JOIN (other b JOIN tame c ON b.id = c.id) ON a.qty = c.qty
  SELECT a.id, b.id AS v FROM «table» a FULL JOIN other b ON a.score <=> b.score AND a.name <=> b.name
  SELECT one, typeof(b.home) AS v FROM (SELECT 1 AS one) LEFT JOIN (SELECT * FROM wild LIMIT 0) b ON false
  SELECT id FROM «table» WHERE tiny <> 0 AND 10 / tiny > 2 AND flag
  SELECT id FROM «table» WHERE NOT (tiny <> 0 AND 10 / tiny > 2) OR qty = 0 OR 1 % qty = 0
  SELECT id, CASE WHEN flag THEN NOT EXISTS (SELECT 1 FROM other WHERE «text» <=> a.digits) END AS v FROM tame a
  SELECT id, EXISTS (SELECT 1 FROM other b WHERE b.score = a.score AND b.flag) AS v FROM «table» a
  SELECT id, EXISTS (SELECT 1 FROM other b WHERE a.qty = b.big AND a.name <=> b.name) AS v FROM «table» a
  SELECT id FROM «table» a WHERE NOT EXISTS (SELECT 1 FROM other b WHERE b.tiny = a.tiny AND b.id < a.id)
  SELECT id FROM «table» a WHERE EXISTS (SELECT max(id) FROM other b WHERE b.tiny = a.tiny)
  SELECT id FROM «table» WHERE (qty, name) IN (SELECT tiny, name FROM other)
  SELECT id FROM «table» WHERE (qty, name) NOT IN (SELECT big, name FROM other)
  SELECT explode(sequence(min(day), max(day), INTERVAL 7 DAYS)) AS v FROM other
  SELECT explode(sequence(last, first)) AS v FROM (SELECT min(day) AS first, max(day) AS last FROM other)
  SELECT id, coalesce(qty NOT IN (SELECT tiny FROM other), false) AS v, (qty IN (SELECT tiny FROM other)) IS TRUE AS w FROM tame
  SELECT id, if(NOT (flag AND qty IN (SELECT tiny FROM other)), 1, 0) AS v FROM tame
  SELECT id FROM tame WHERE (qty IN (SELECT tiny FROM other WHERE tiny > 0)) IS NOT FALSE
  SELECT id, CASE WHEN id < 0 THEN cast('x' AS int) WHEN id > 99 THEN 1 div 0 ELSE id END AS v FROM other
  SELECT string(DATE '0001-01-01' - id * 200) AS v, TIMESTAMP '9999-12-31 23:00:00' + INTERVAL 1 HOUR * id AS w FROM other
  SELECT '007' AS v UNION ALL SELECT 2 UNION ALL SELECT 3.5
  SELECT home.* FROM «table»
  SELECT id, explode(items) AS v FROM «table»
  SELECT id, explode_outer(labels) AS (k, v) FROM «table»
  SELECT id, e.* FROM «table» LATERAL VIEW OUTER posexplode(items) e AS place, v
  SELECT key, count(*) AS v FROM «table» LATERAL VIEW explode(labels) e LATERAL VIEW explode(items) f WHERE col > value GROUP BY key
  SELECT id, word FROM tame, LATERAL explode(split(name, ' ')) AS words(word)
  SELECT id * 2 AS v FROM range(2, 9, 3)
  VALUES (1, array(1)), (2, array(2.5)) t(v, w)
  SELECT id, count(*) OVER () AS v, count_if(flag) OVER w AS n FROM «table» WINDOW w AS (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
  SELECT id, max(score) OVER (PARTITION BY flag ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 3 FOLLOWING) AS v FROM «table»
  SELECT id, count(*) OVER (ORDER BY qty DESC RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING) AS v FROM tame
  SELECT id, count(*) OVER (ORDER BY moment RANGE INTERVAL 11 HOURS PRECEDING) AS v FROM «table»
  SELECT id, count(*) OVER (ORDER BY day RANGE BETWEEN 2 PRECEDING AND CURRENT ROW) AS v FROM «table»
  SELECT id, first_value(qty) IGNORE NULLS OVER w AS v, last_value(qty) OVER w AS l, first(name) OVER w AS f, last(name) IGNORE NULLS OVER w AS g FROM «table» WINDOW w AS (PARTITION BY flag ORDER BY id)
  SELECT id, ntile(3) OVER (ORDER BY id) AS v, lag(price, 1, 0) OVER (ORDER BY id) AS l FROM «table»
  SELECT id, percent_rank() OVER (ORDER BY qty) AS v, cume_dist() OVER (ORDER BY name) AS c FROM «table»
  SELECT id, round(stddev(qty) OVER (PARTITION BY flag), 3) AS v, median(price) OVER (PARTITION BY tiny) AS m FROM tame
  SELECT * FROM main.information_schema.columns WHERE table_catalog = 'main' AND table_schema = 's' AND table_name = 'absent'
  SELECT column_name, full_data_type FROM main.information_schema.columns WHERE table_catalog = 'main' AND table_schema = 's' AND table_name = 'wild'
  SELECT typeof(CAST(NULL AS array<struct<a: integer, \`b c\` map<string, dec(3)>>>)) AS v, typeof(NULL::varchar(3)) AS w
`);

/** What an engine may answer from the statistics in a Parquet file, without reading its rows. */
export function statisticsQueries(table: string): string[] {
  const counts = ["score", "ratio"].flatMap((
    name,
  ) => [`${name} > 1e301`, `${name} < 99`, `${name} <> 1`])
    .concat("name >= 'é'", "day < '1900-01-01'", "moment IS NULL")
    .map((condition, i) => `(SELECT count(*) FROM ${table} WHERE ${condition}) AS n${i}`);
  return [
    ...["min", "max", "count"].map((summary) =>
      `SELECT ${PLAIN_COLUMNS.map((name) => `${summary}(${name}) AS ${name}`)} FROM ${table}`
    ),
    `SELECT ${
      ["score", "ratio"].map((name) => `(SELECT max(${name}) FROM ${table}) AS ${name}`)
    }, ${counts}`,
  ];
}

/** Spark rejects each before it reads a row. */
export const IMPOSSIBLE = lines(`
  day > DATE '2024-02-30'
  day > DATE '2023-02-29'
  day > DATE '2024-13-01'
  day > '2024-04-31'
  day = 'never'
  moment < TIMESTAMP '2024-03-01 25:00:00'
  moment < TIMESTAMP '2024-02-30 10:00:00'
  clock < TIMESTAMP_NTZ '2024-03-01 10:61:00'
  moment < now() - INTERVAL 1 QUARTER
  moment < now() - INTERVAL 1 MONTH 1 DAY
  if(flag, TIMESTAMP '2024-03-01 25:00:00', NULL) IS NULL
  qty = 'x'
  qty = '1.5'
  tiny = 128Y
  score = 1e400
  qty > 1 / 0
  qty > 2147483647 + 1
  qty > cast(300 AS tinyint)
  day > to_date('31/02/2024', 'dd/MM/yyyy')
  day > make_date(2024, 2, 30)
  name LIKE 'a\\\\b'
  name RLIKE '(a'
`).map((condition) => `SELECT count_if(${condition}) AS v FROM blank`);

/**
 * Queries that keep the columns `id`, `n` and `s`, each of any other: `$` stands for that. None has
 * a correlated scalar subquery: beside one, Spark 4.1 can lose the ORDER BY of a LIMIT in FROM.
 */
const STEPS = lines(`
  SELECT id, n, s FROM $ a WHERE n > 2 OR s LIKE «like»
  SELECT DISTINCT id % 5 AS id, n, 'k' AS s FROM $ a
  SELECT max(id) AS id, sum(n) AS n, s FROM $ a GROUP BY ALL
  SELECT 1 AS id, count(n) AS n, min(s) AS s FROM $ a GROUP BY ALL
  SELECT count(*) AS id, n, max(s) AS s FROM $ a GROUP BY 2 HAVING count(s) > 0
  SELECT id, n / 4.0 AS n, substring(s, -2, id) AS s FROM $ a
  SELECT id, sum(n) OVER (PARTITION BY s ORDER BY id) AS n, s FROM $ a
  SELECT * FROM $ a ORDER BY n DESC, s, id LIMIT 7
  SELECT a.id, b.n, a.s FROM $ a LEFT JOIN $ b ON a.s = b.s AND a.id <= b.id
  SELECT id, coalesce(a.n, b.n) AS n, b.s FROM $ a FULL JOIN $ b USING (id)
  SELECT * FROM $ a WHERE n NOT IN (SELECT n FROM $ b WHERE n > 2)
  SELECT * FROM $ a WHERE NOT EXISTS (SELECT 1 FROM $ b WHERE b.n = a.id)
  SELECT * FROM $ a UNION ALL SELECT * FROM $ b
  SELECT * FROM $ a EXCEPT SELECT * FROM $ b WHERE id > 3
  WITH t AS $ SELECT * FROM t INTERSECT ALL SELECT id, abs(n), s FROM t
`);

export function nestedQuery(random: Random, depth: number): string {
  if (depth === 0) {
    const table = random.pick(["tame", "tame", "tame", "other", "other", "blank"]);
    return `SELECT id, ${random.pick(["qty", "price", "big"])} AS n, name AS s FROM ${table}`;
  }
  return fill(random.pick(STEPS), random).replaceAll(
    "$",
    () => `(${nestedQuery(random, depth - 1)})`,
  );
}
