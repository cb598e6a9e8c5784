// The differential test checks these rules against Spark itself.
import { existsSync } from "node:fs";
import { sqlString } from "../../dsl/sql/text.ts";
import { text } from "../../runner/duckdb/sql.ts";
import { syntaxProblem } from "../../runner/spark_sql/syntax.ts";
import { prepare } from "../../runner/spark_sql/translate.ts";
import { deepEqual, equal, match, ok, rejects } from "../support/assert.ts";
import { Project } from "../support/project.ts";
import { samplesOf } from "./samples.ts";

const raw = String.raw;
const FILES = {
  "t.jsonl": '{"id": 1, "code": "010", "price": 10.00, "tags": ["a", "b"], "day": "2024-01-31"}',
  "u.csv": "n,word,nothing\n0,x,\n2,4,\n4,4,\n",
};

Deno.test("SQL that DuckDB would read differently means what it means on Spark", async () => {
  using data = await samplesOf(FILES);
  const results = {
    "tags[0]": "a",
    "cast(1.9 AS int)": "1",
    "concat(code, NULL)": null,
    '"code"': "code",
    [raw`'it\'s\t\d'`]: "it's\td",
    "price / 3": "3.333333",
    "7 div 2": "3",
    "code = 10": "true",
    "round(1.005D, 2)": "1.01",
    "cast(9.9159e1 AS decimal(4, 2))": "99.16",
    "array(1e7, 1.25e-4, 0.5D, NULL)": "[1.0E7, 1.25E-4, 0.5, null]",
    "substring(code, 0, 2)": "01",
    "lpad(code, 2, '')": "01",
    "ln(0)": null,
    "day + INTERVAL 1 MONTH": "2024-02-29",
    "timestampdiff(HOUR, '2024-01-01 10:59:00', '2024-01-01 11:01:00')": "0",
    "timestampdiff(MONTH, day, '2024-02-29')": "0",
    "dayofweek(day)": "4",
    "try_to_date('1/2/2024', 'dd/MM/yyyy')": null,
    [raw`'a\n' RLIKE '^a$'`]: "true",
    [raw`'ab' LIKE 'a\_'`]: "false",
    "false BETWEEN false AND 1 = 2": "true",
    "1 + 2 || 3": "33",
    "if(typeof(id) LIKE 'string%', soundex(id), 'dead branch')": "dead branch",
  };
  const columns = Object.keys(results).map((expression, i) => `${expression} AS v${i}`);
  const [row] = await data.rows(`SELECT ${columns} FROM t`);
  deepEqual(Object.fromEntries(Object.keys(results).map((sql, i) => [sql, row[i]])), results);
});

Deno.test("whole queries give Spark's rows", async () => {
  using data = await samplesOf(FILES);
  const results = {
    "SELECT * FROM VALUES (1), (NULL) AS v(n) ORDER BY n": ",1",
    "SELECT 'all', count(*) FROM u WHERE false GROUP BY ALL": "",
    "SELECT typeof(max(word)) FROM u": "string",
    "SELECT 1 UNION SELECT 2 INTERSECT SELECT 3": "1",
    "SELECT n FROM u WHERE n <> 0 AND 4 / n > 1": "2",
    "SELECT n = 0 OR 4 / n > 1 FROM u": "true,true,false",
    "SELECT count_if(word <> 'x' AND int(word) > n) FROM u": "1",
    "SELECT n FROM u WHERE NOT EXISTS (SELECT 1 FROM t WHERE id * 2 = n) ORDER BY n": "0,4",
    "SELECT EXISTS (SELECT 1 FROM u b WHERE b.nothing <=> u.nothing AND b.n = u.n + 2) FROM u ORDER BY n":
      "true,true,false",
    "SELECT tag FROM t LATERAL VIEW explode(tags) e AS tag": "a,b",
    // Only Databricks has QUALIFY.
    "SELECT n FROM u QUALIFY row_number() OVER (PARTITION BY word ORDER BY n DESC) = 1 ORDER BY 1":
      "0,4",
    "SELECT word, count(*) OVER (PARTITION BY word) AS copies FROM u QUALIFY copies = 1": "x,1",
  };
  for (const [sql, result] of Object.entries(results)) {
    equal(String(await data.rows(sql)), result, sql);
  }
});

Deno.test("a column without values serves as any type", async () => {
  using data = await samplesOf(FILES);
  const uses = [
    "NOT nothing",
    "nothing > DATE '2024-01-01'",
    "nothing LIKE 'a%'",
    "nothing * 1.5",
    "nothing + INTERVAL 1 DAY",
    "datediff(nothing, nothing)",
    "size(nothing)",
    "nothing.field",
    "to_date(nothing, 'yyyy')",
    "unix_timestamp(nothing)",
  ];
  const counts = [...uses.map((use) => `count(${use})`), "max(nothing)", "median(nothing)"];
  const [row] = await data.rows(`SELECT ${counts} FROM u`);
  deepEqual(row, [...uses.map(() => "0"), null, null]);
});

Deno.test("what is an error on Spark is an error here", async () => {
  using data = await samplesOf(FILES);
  const errors = {
    "price / 0 FROM t": /Division by zero/,
    "2147483647 + int(id) > 0 FROM t": /Overflow/,
    "code || '.5' > id FROM t": /Cannot cast "010\.5" to bigint/,
    "cast(id * 1000 AS tinyint) > 0 FROM t": /out of range/,
    "tags[2] FROM t": /index outside its array/,
    "t FROM t": /no column "t"/,
    "prize FROM t": /no column "prize"\. Did you mean "price"/,
    "id = true FROM t": /no common type for = on bigint and boolean/,
    "if(typeof(id) = 'date', id = true, false) FROM t": /no common type/,
    "DATE '2024-02-30' FROM t WHERE false": /Cannot cast "2024-02-30" to date/,
    "1 / 0 FROM t WHERE false": /Division by zero/,
    "id, code AS ID FROM t": /two columns named "ID"/,
    "id FROM t WHERE count(*) > 0": /count cannot stand here/,
    "1 FROM bronze.t, silver.t": /matches both bronze\.t and silver\.t/,
  };
  for (const [rest, message] of Object.entries(errors)) {
    await data.refuses(`SELECT ${rest}`, message);
  }
});

Deno.test("what is not known to agree is refused by name", async () => {
  using data = await samplesOf(FILES);
  const refusals = {
    "SELECT soundex(code) FROM t": "the function soundex",
    "SELECT date_format(day, 'G') FROM t": "the time format",
    "SELECT code RLIKE '(?=0)' FROM t": "the regular expression",
    "SELECT upper('straße')": "upper of a letter such as ß",
    "SELECT try_cast('2024' AS date)": "a cast of unusually written text to date",
    "SELECT 1 IN (SELECT NULL)": "IN .* with a NULL",
    "SELECT first(id) FROM t": "first without OVER",
    "SELECT * FROM t TABLESAMPLE (1 PERCENT)": "this use of TABLESAMPLE",
    [`SELECT ${"(".repeat(5000)}1${")".repeat(5000)}`]: "SQL that is nested over",
  };
  for (const [sql, construct] of Object.entries(refusals)) {
    await data.refuses(sql, new RegExp(`for ${construct}.*Use --engine spark`));
  }
});

Deno.test("the translation grows no faster than the query", async () => {
  using data = await samplesOf(FILES);
  const forms = {
    "substring($, -3, int(id) + 2)": ["code", "010"],
    "upper(lower($))": ["code", "010"],
    "string(cast($ AS decimal(9, 1)))": ["code", "10.0"],
    "string(double($))": ["code", "10.0"],
    "round(id / $, 1)": ["1D", "1.0"],
    "nullif($, 5)": ["id", "1"],
    "CASE $ WHEN 0 THEN 0 WHEN 1 THEN 1 END": ["id", "1"],
    "($ BETWEEN false AND true AND id / id > 0 OR id % id > 0)": ["true", "true"],
    "filter($, x -> x > id)": ["array(1, 2)", "[2]"],
  };
  const catalog = {
    table: () => ({
      sql: "t",
      fields: [{ name: "id", type: "int" }, {
        name: "code",
        type: "string",
      }],
    }),
  };
  for (const [form, [start, result]] of Object.entries(forms)) {
    const nested = (depth) => depth === 0 ? start : form.replace("$", nested(depth - 1));
    const size = (depth) => prepare(`SELECT ${nested(depth)} FROM t`).translate(catalog).sql.length;
    ok(size(40) < 2.3 * size(20), form);
    deepEqual(await data.rows(`SELECT ${nested(12)} FROM t`), [[result]], form);
  }
  const doubling = Array.from({ length: 40 }, (_, i) => `a${i} + a${i} AS a${i + 1}`);
  await data.refuses(`SELECT 1 AS a0, ${doubling}`, /repeats its parts so often/);
});

Deno.test("a syntax problem is found at its place, and only where Spark finds one", () => {
  const faults = {
    "amount >‸": /Expected a value, but the SQL ends/,
    "amount > 0 AND ‸AND id > 0": /Expected a value/,
    "status IN ('a', 'b',‸)": /Expected a value, but found "\)"/,
    "CASE WHEN a THEN 1‸": /Expected "END"/,
    "a IS NULL ‸= b": /Unexpected "="/,
    "cast(a AS ‸float64) > 0": /one of Spark's types/,
    "a > 0 ‸LIMIT 0": /Unexpected "LIMIT"/,
    "SELECT a, ‸FROM t": /Expected a value/,
    "SELECT a FROM t ‸WHERE (active) ORDER BY a": /table alias.*Drop the brackets/,
    "SELECT a FROM t GROUP ‸a": /Expected "BY"/,
  };
  const kindOf = (sql) => /^(SELECT|FROM|WITH)/.test(sql) ? "query" : "condition";
  for (const [marked, message] of Object.entries(faults)) {
    const problem = syntaxProblem(marked.replace("‸", ""), kindOf(marked));
    equal(problem?.offset, marked.indexOf("‸"), marked);
    match(problem.message, message);
  }
  const valid = [
    "v:a.b[0]::int > 0 AND v:['c'] IS NULL AND w?::date IS NULL",
    "end >= start AND left(order, 1) = group AND interval - 1 < offset",
    "aggregate(a, 0, (sum, x) -> sum + x) > mask(s, upperChar => 'Q')",
    "name COLLATE UTF8_LCASE = 'a' AND flags & 1 << 2 >> 1 = 0",
    "FROM t |> WHERE a > 0 |> SELECT a",
    "SELECT a FROM t |> WHERE a > 0",
    "SELECT a FROM t WHERE (active) AND a IN (SELECT a FROM u x WHERE (active))",
    "SELECT * FROM t PIVOT (sum(a) FOR b IN (1, 2))",
    "SELECT * FROM t VERSION AS OF 3",
    "SELECT * FROM STREAM read_files('x')",
    "SELECT a FROM t GROUP BY GROUPING SETS ((a), ())",
    "SELECT a FROM t GROUP BY a WITH ROLLUP SORT BY a",
    "SELECT /*+ BROADCAST(u) */ * FROM t NATURAL JOIN u;",
    "WITH RECURSIVE r AS (SELECT 1) SELECT * FROM r",
  ];
  deepEqual(valid.filter((sql) => syntaxProblem(sql, kindOf(sql))), []);
});

Deno.test("SQL reads only the sample data, and writes nothing", async () => {
  using data = await samplesOf(FILES);
  using elsewhere = new Project({ "private.csv": "a\n1\n" });
  const [secret, copy] = ["private.csv", "copy.csv"].map((name) => elsewhere.path(name));
  await data.refuses(`SELECT * FROM read_csv(${sqlString(secret)})`, /read_csv in FROM/);
  await data.refuses(`SELECT * FROM csv.\`${secret}\``, /no sample data/);

  const { query } = data.database;
  await rejects(query(`FROM read_csv(${text(secret)})`), /disabled by configuration/);
  await rejects(query(`COPY (SELECT 1) TO ${text(copy)}`), /disabled by configuration/);
  await rejects(query("SET enable_external_access = true"), /locked|while database is running/);
  ok(!existsSync(copy));
});
