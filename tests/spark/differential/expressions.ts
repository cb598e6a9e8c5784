// A grammar of Spark expressions, in which «kind» stands for any expression of that kind.
import type { Random } from "../../support/random.ts";

const lines = (block: string) => block.trim().split(/\s*\n\s*| {2,}/);
const raw = String.raw;

const LEAVES: Record<string, string[]> = {
  int: lines("tiny  qty  qty  tiny  home.floor  0  1  2  -1  3  -3"),
  number: lines(`tiny  qty  big  price  total  fine  ratio  score  price  total  score
    2  10  -7  0.1  2.50  .5  1e2  3000000000  1.5D`),
  exact: lines("tiny  qty  big  price  total  fine  3  0.5"),
  numeric: lines("digits  digits  '2'  '10'  NULL"),
  text: lines(raw`name  name  name  name  digits  home.zip  'a'  ''  "ab"  'b'  'chef\'s'
    'a\\b'  '\u00e9'  '\ta'  r'a\b'  '\{x\}'  '50\%'  '\141'  'chef''s'`),
  date: lines("day  day  DATE '2024-02-29'"),
  moment: lines("day  moment  clock  moment  TIMESTAMP '2024-03-01 10:30:00'"),
  dated: lines("written  '2024-03-01'  '2024-03-01 10:30:00'"),
  table: lines("wild  wild  tame"),
  bool: lines("flag  flag  true  false"),
  compares: lines("=  ==  <>  !=  <  <=  >  >=  <=>  IS DISTINCT FROM  IS NOT DISTINCT FROM"),
  unit: lines("SECOND  MINUTE  HOUR  DAY  WEEK"),
  span: lines(`INTERVAL 2 HOURS  INTERVAL 90 MINUTES  INTERVAL 1 DAY  INTERVAL '3' DAY
    INTERVAL -1 WEEK  INTERVAL '45 seconds'  INTERVAL 1 DAY 2 HOURS`),
  like: lines(raw`'a%'  '%b%'  '_'  'a_c'  'a\_c'  '%\%'  '%\\\\%'  'A%'  '_x'  ''`),
  regex: lines(raw`'^a'  'c$'  '^[A-Z]{3}-\\d{3}$'  '^.+$'  'a.b'  '\\s'  '^\\S+$'  '[\\s,]'
    '\d'  r'\d+'  '^\\w+@\\w+\\.[a-z]{2,}$'  '(?i)^abc$'  '(?s)a.b'  '^(a|ab)$'  'c$|^1'
    '\\{x\\}'  '^[^a-c]*$'  '^\\p{L}+$'  '^.$'  '^(?:a+?b?)+'  '[+-]'  '^[\\w-.]+$'   '\\W'`),
  match: lines(raw`'([a-c])'  '(\\d+)'  '^(.)(.)?'  '([^0-9])'  '(\\s+)'  '(a|ab)(c)?'  '(.)$'`),
};

export const FORMS: Record<string, string[]> = {
  int: lines(`length(«text»)  char_length(«text»)  len(«int»)  instr(«text», «text»)  size(items)
    items[0]  items[1]  items[tiny % 2]  int(«number»)  cast(«number» AS int)  cast(«bool» AS int)
    try_cast(«number» AS tinyint)  try_cast(digits AS int)  cast(«numeric» AS smallint)
    year(«moment»)  quarter(«dated»)  month(«moment»)  day(«moment»)  dayofmonth(«date»)
    dayofweek(«moment»)  hour(«moment»)  minute(«dated»)  second(«moment»)
    extract(MONTH FROM «moment»)  datediff(«moment», «dated»)  date_diff(«date», «moment»)
    («int» + «int»)  («int» % «int»)`),
  number: lines(`(«number» + «number»)  («number» - «number»)  («number» * «number»)
    («number» / «number»)  («exact» / «exact»)  («exact» * «exact» / «exact»)  («exact» % «exact»)
    («number» % «number»)  («int» div «int»)  (big div «int»)  (- «number»)
    («number» + «number» * «number» - «int»)  («number» + «numeric»)  («numeric» / «number»)
    mod(«number», «number»)  try_divide(«number», «number»)  abs(«number»)  abs(«numeric»)
    ceil(«number»)  ceiling(«numeric»)  floor(«number»)  round(«number»)  round(«number», 2)
    round(score, 2)  round(«exact», 1)  greatest(«number», «number»)
    least(«number», «number», NULL)  coalesce(«number», «number»)  nvl(«number», «numeric»)
    ifnull(«exact», 0)  nullif(«number», «number»)  if(«bool», «number», «number»)
    CASE WHEN «bool» THEN «number» WHEN «bool» THEN «number» END
    CASE «text» WHEN 'a' THEN «number» ELSE «int» END  bigint(«number»)  double(«number»)
    cast(«number» AS decimal(12, 1))  cast(«number» AS decimal)  cast(«number» AS float)
    try_cast(«number» AS decimal(4, 2))  try_cast(digits AS decimal(10, 2))
    try_cast(digits AS double)  try_cast(digits AS float)  «exact»::long  double(«numeric»)
    timestampdiff(«unit», «moment», «moment»)  datediff(«unit», «dated», «moment»)`),
  text: lines(`lower(«text»)  upper(«text»)  trim(«text»)  ltrim(«text»)  rtrim(«text»)
    substring(«text», «int», «int»)  substr(«text», «int»)  left(«text», 2)  right(«text», 1)
    right(«text», 0)  concat(«text», «text»)  concat(«text», «exact», «moment»)  («text» || «int»)
    concat_ws('-', «text», «text», NULL)  concat_ws(«text», «int», «bool»)
    replace(«text», «text», «text»)  regexp_replace(«text», «match», '#')
    regexp_extract(«text», «match»)  regexp_extract(«text», «match», 0)  string(«exact»)
    cast(«moment» AS string)  string(«exact» / «exact»)  coalesce(«text», «text»)
    nullif(«text», «text»)  greatest(«text», «text»)`),
  date: lines(`date(«moment»)  to_date(«dated»)  try_cast(written AS date)  last_day(«moment»)
    date_add(«moment», «int»)  dateadd(«dated», «int»)  date_sub(«date», «int»)  («date» + «int»)
    («date» - 1)  add_months(«moment», «int»)  («date» + INTERVAL 1 MONTH)`),
  moment: lines(`timestamp(«moment»)  to_timestamp(«dated»)  try_cast(written AS timestamp)
    cast(«moment» AS timestamp_ntz)  try_cast(written AS timestamp_ntz)  («moment» + «span»)
    («moment» - «span»)  («span» + «moment»)  («moment» - INTERVAL 1 YEAR)
    date_trunc('month', «moment»)  date_trunc('WEEK', «dated»)  date_trunc('hour', «moment»)
    date_trunc('quarter', «moment»)  timestampadd(«unit», «int», «moment»)
    dateadd(MONTH, «int», «moment»)  date_add(«unit», «int», «dated»)
    coalesce(«moment», «moment»)  least(«moment», «moment»)`),
  bool: lines(`(«number» «compares» «number»)  («exact» «compares» «exact»)
    («number» «compares» «numeric»)  («text» «compares» «text»)  («moment» «compares» «moment»)
    («moment» «compares» «dated»)  («bool» «compares» «bool»)  (flag = 'true')  (string(«moment») «compares» '2024-03-01') 
    (try_cast(«exact» AS tinyint) > 5)  (cast(«exact» AS smallint) <> 0)  (date(«moment») = '2024-03-01')
    («moment» - «moment» «compares» «span»)  («moment» < current_timestamp() - «span»)
    («moment» <= current_date())  («date» > now())  («moment» < current_date)
    («bool» AND «bool»)  («bool» OR «bool» AND NOT «bool»)  (qty = 0 OR «number» / qty > 1)
    («number» IS NULL)  («text» IS NOT NULL)  («bool» IS TRUE)  («bool» IS NOT FALSE)
    («number» BETWEEN «number» AND «number»)  («moment» NOT BETWEEN «dated» AND «moment»)
    («number» IN («number», «number», 1))  («text» NOT IN ('a', «text»))  («int» NOT IN (1, NULL))
    (digits IN (1, 7))  («date» IN ('2024-02-29', '2024-03-01'))  («text» LIKE «like»)
    («text» NOT ILIKE «like»)  («text» LIKE 'a!_%' ESCAPE '!')  (name LIKE concat(digits, '%'))
    (name RLIKE «regex»)  (name NOT RLIKE «regex»)  («text» REGEXP «regex»)  («exact» RLIKE «regex»)
    regexp_like(name, «regex»)  isnull(«number»)  isnotnull(home)  isnan(«number»)
    contains(«text», «text»)  startswith(«text», «text»)  endswith(«text», «text»)
    array_contains(items, «int»)  cast(«number» AS boolean)  try_cast(digits AS boolean)`),
};

/** Aggregates, each to be taken over a whole table. */
export const SUMMARIES = lines(`count(*)  count(«number»)  count(DISTINCT «number»)
  count(DISTINCT name, qty)  count_if(«bool»)  sum(«number»)  sum(«exact»)  sum(«numeric»)
  sum(DISTINCT «exact»)  sum(«exact») FILTER (WHERE «bool»)  avg(«number»)  avg(price)  avg(fine)
  avg(qty)  sum(total) / sum(price)  sum(price) / count(*)  min(«number»)  max(«text»)
  max(«moment»)  min(«bool»)  bool_and(«bool»)  bool_or(«bool»)`);

/** Queries for a column `v` of numbers, in which «table» stands for any table. */
export const QUERIES = `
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
`.trim().split(/\n\s*/);

/** Fills each gap of `form`, with forms up to `depth` deep. */
export function fill(form: string, random: Random, depth = 1): string {
  return form.replace(
    /«(\w+)»/g,
    (_, kind) =>
      depth > 0 && kind in FORMS && random.next() < 1 / 3
        ? fill(random.pick(FORMS[kind]), random, depth - 1)
        : random.pick(LEAVES[kind]),
  );
}
