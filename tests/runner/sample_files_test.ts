import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { deepEqual, equal, match } from "../support/assert.ts";
import { Random } from "../support/random.ts";
import { samplesIn, samplesOf } from "./samples.ts";

const numbers = (count: number) => Array.from({ length: count }, (_, i) => String(i));

Deno.test("a table is the file that spells most of its name, which is never a pattern", async () => {
  using data = await samplesOf({
    "Orders.CSV": "layer\nany\n",
    "orders.xlsx": "",
    "silver.orders.tsv": "layer\nsilver\n",
    "dev-lake.gold.orders.jsonl": '{"layer": "gold"}\n',
    "g[1].csv": "a\nown\n",
    "g1.csv": "a\nother\n",
    "h[1].json": '{"a": "own"}',
    "h1.json": '{"a": "other"}',
    "p[1]/0.parquet": { parquet: "SELECT 'own' AS a" },
    "p1/0.parquet": { parquet: "SELECT 'other' AS a" },
  });
  deepEqual(await data.rows("SELECT * FROM main.bronze.orders"), [["any"]]);
  deepEqual(await data.rows("SELECT * FROM main.SILVER.orders"), [["silver"]]);
  deepEqual(await data.rows("SELECT * FROM `dev-lake`.gold.orders"), [["gold"]]);
  for (const name of "ghp") deepEqual(await data.rows(`SELECT * FROM \`${name}[1]\``), [["own"]]);
});

Deno.test("a missing, ambiguous or unreadable table is an error that names the files", async () => {
  using folder = await samplesOf({
    "a.csv": "x\n1\n",
    "A.jsonl": '{"x": 1}',
    "orders.csv": "x\n1\n",
    "sheet.orders.xlsx": "",
    "zipped.orders.csv.zip": "",
    "parts.orders/part-0.csv": "x\n1\n",
  });
  Deno.symlinkSync("nowhere", join(folder.path, "link.orders.csv"));
  using data = await samplesIn(folder.path);
  await data.refuses("SELECT * FROM a", /ambiguous: it matches A\.jsonl and a\.csv/);
  await data.refuses(
    "SELECT * FROM c.s.order",
    /Add order\.csv or s\.order\.csv or c\.s\.order\.csv .* Did you mean "orders"/,
  );
  await data.refuses(
    "SELECT 1 FROM c.bronze.orders, c.silver.orders",
    /orders\.csv is ambiguous: it matches both c\.bronze\.orders and c\.silver/,
  );
  for (const schema of ["sheet", "zipped", "parts", "link"]) {
    await data.refuses(`SELECT * FROM ${schema}.orders`, RegExp(`Cannot read ${schema}.orders`));
  }
});

Deno.test("a CSV column gets a type only if no value changes, however late it comes", async () => {
  const columns = {
    zeros: ["string", "7", "007"],
    code: ["string", "1", "12E3"],
    phone: ["string", "4930", "+4940"],
    version: ["string", "1.1", "1.10"],
    either_order: ["string", "2024-02-01", "03/04/2024"],
    no_day: ["string", "2024-02-01", "2024-02-30"],
    too_long: ["string", "1", "1".repeat(39)],
    list: ["string", "1", '"100,200"'],
    empty: ["void", "", '""'],
    late: ["bigint", "null", "1"],
    count: ["bigint", "-1", "9007199254740993"],
    long_key: ["decimal(38,0)", "1", "9223372036854775808"],
    amount: ["decimal(18,2)", "2.5", "1000000000000000.01"],
    grouped: ["decimal(18,1)", "1.5", '"1,234.5"'],
    measured: ["double", "1", "1.5e-7"],
    flag: ["boolean", "TRUE", "false"],
    day: ["date", "2024-02-29", ""],
    moment: ["timestamp", "2024-03-01", "2024-03-01T01:00:00+02:00"],
  };
  const cells = (row: number) => Object.values(columns).map((column) => column[row]);
  const file = (early: number) => [Object.keys(columns), ...Array(early).fill(cells(1)), cells(2)];
  using data = await samplesOf({ "t.csv": file(1).join("\n"), "long.csv": file(1500).join("\n") });
  deepEqual(Object.values(await data.types("t")), cells(0));
  deepEqual(Object.values(await data.types("long")), cells(0));
  deepEqual(await data.rows("SELECT zeros, count, amount, empty, string(moment) FROM t"), [
    ["7", "-1", "2.50", null, "2024-03-01 00:00:00"],
    ["007", "9007199254740993", "1000000000000000.01", null, "2024-02-29 23:00:00"],
  ]);
});

Deno.test("the tests' use of a column settles whether 1.10 is 1.1", async () => {
  using data = await samplesOf(
    { "t.csv": "version,parent,amount,day\n1.1,1.0,9.5,01/02/2024\n1.2,2.0,9.50,03/02/2024\n" },
    `actions:
      - {name: a, type: test, test_type: referential_integrity, source: t, reference: u,
         source_columns: [version, parent], reference_columns: [v, id]}
      - {name: b, type: test, test_type: not_empty, source: t, filter: t.amount > 9}
      - {name: c, type: test, test_type: freshness, source: t, column: day, max_age: 1 day}`,
  );
  deepEqual(await data.types("t"), {
    version: "string",
    parent: "decimal(18,1)",
    amount: "decimal(18,2)",
    day: "string",
  });
  equal(data.warnings.length, 1);
  match(data.warnings[0], /t\.csv, tests compare the column "day" as text, since "01\/02\/2024"/);
});

Deno.test("a spreadsheet's dates are dates where one is wanted, if their order is clear", async () => {
  using data = await samplesOf(
    {
      "t.csv": `a,b,c,d,raw
01/02/2024,2/1/2024 1:30 PM,01.02.2024,1 Feb 2024,01/02/2024
13/02/2024,2/13/2024,,,13/02/2024`,
    },
    "tables: [{name: t, columns: {a: date, b: timestamp, c: date, d: {min: 2024-01-01}}}]",
  );
  deepEqual((await data.rows("SELECT * FROM t"))[0], [
    "2024-02-01",
    "2024-02-01 13:30:00",
    "2024-02-01",
    "2024-02-01",
    "01/02/2024",
  ]);
  deepEqual(data.warnings, []);
});

Deno.test("a file as people save it gives the rows of a clean one", async () => {
  const files = {
    "clean.csv": 'id,amount,note\n1,1234.5,"a ""b"", c"\n2,0.5,\n',
    "spark.csv": 'id,amount,note\n1,1234.5,"a \\"b\\", c"\n2,0.5,""\n',
    "databricks.csv": 'id,amount,note\n1,1234.5,"a ""b"", c"\n2,0.5,null\n',
    "quoted.csv": '\uFEFF"id";"amount";"note"\r\n"1";"1234.5";"a ""b"", c"\r\n"2";"0.5";""\r\n',
    "german.csv": 'id;amount;note\n1;1.234,5;"a ""b"", c"\n2;0,5;\n',
    "french.csv": 'id;amount;note\n1;1\u202f234,5;"a ""b"", c"\n2;0,5;\n',
    "grouped.csv": 'id,amount,note\n1,"1,234.5","a ""b"", c"\n2,0.5,\n',
    "pipes.csv": 'id|amount|note\n1|1234.5|"a ""b"", c"\n2|0.5|NULL',
    "tabs.tsv": 'id\tamount\tnote\n1\t1234,5\ta "b", c\n2\t0,5\t\n',
    "spaced.csv": 'id, amount, note\n1, 1234.5, "a ""b"", c"\n2, 0.5, null\n',
    "stated.csv": 'sep=^\nid^amount^note\n1^1234.5^a "b", c\n2^0.5^\n',
    "title.csv": 'Orders\n\nid,amount,note\n1,1234.5,"a ""b"", c"\n2,0.5,\n',
    "sheet.csv": 'Orders,,,\n,,,\nid,amount,note,\n1,1234.5,"a ""b"", c",\n2,0.5,,\n,,,\n',
    "gaps.csv": '\nid,amount,note\n\n1,1234.5,"a ""b"", c"\n,\n  \n2,0.5,\n,,\n',
    "endings.csv": 'id,amount,note\r\n1,1234.5,"a ""b"", c"\n2,0.5,\r',
    "packed.csv.gz": gzipSync('id,amount,note\r\n1,1234.5,"a ""b"", c"\n2,0.5,\n'),
    "array.json":
      '\uFEFF[\n{"id": 1, "amount": 1234.5,\n"note": "a \\"b\\", c"},\n{"id": 2, "amount": 0.5}]',
    "lines.jsonl.gz": gzipSync(
      '{"id":1,"amount":1234.5,"note":"a \\"b\\", c"}\r\n\n{"id":2,"amount":0.5}',
    ),
  };
  using data = await samplesOf(files);
  for (const [table] of Object.keys(files).map((name) => name.split("."))) {
    deepEqual([table, ...await data.rows(`SELECT id + 1, amount + 1, note FROM ${table}`)], [
      table,
      ["2", "1235.5", 'a "b", c'],
      ["3", "1.5", null],
    ]);
  }
});

Deno.test("no row or character is lost to the dialect", async () => {
  using data = await samplesOf({
    "one.csv": 'a\nx\n\n""\nnull\n"null"\n#y\n\'z\'\n',
    "tags.csv": 'tags\na\nb;c\n"d,\ne"\nf\n',
    "nulls.csv": "a,b\nnull,null\n",
    "breaks.csv": 'a,b\n1,"x\r\n\r\ny"\r\n2,"c:\\d\\"\n',
    "late.csv": ["a,b", ...numbers(21_000).map((a) => `${a},"x"`), '-1,"\\"y\\""'].join("\n"),
  });
  deepEqual((await data.rows("SELECT * FROM one")).flat(), ["x", null, null, "null", "#y", "'z'"]);
  deepEqual((await data.rows("SELECT tags FROM tags")).flat(), ["a", "b;c", "d,\ne", "f"]);
  deepEqual(await data.rows("SELECT count(*) FROM nulls"), [["1"]]);
  deepEqual(await data.rows("SELECT b FROM breaks"), [["x\r\n\r\ny"], ["c:\\d\\"]]);
  deepEqual(await data.rows("SELECT b FROM late WHERE a < 0"), [['"y"']]);
});

Deno.test("any text comes back from any dialect", async () => {
  const random = new Random(1);
  const pieces = ["a", "é", ",", ";", "|", "\t", '"', "'", "\\", "\n", "\r\n", " ", "#", "null"];
  const cell = () => random.several(() => random.pick(pieces)).join("");
  const tables = numbers(20).map(() => {
    const rows = numbers(4).map((id) => [cell(), id, cell()]);
    const [separator, ending] = [random.pick([...",;|\t"]), random.pick(["\n", "\r\n"])];
    // Spark's way can be told from the usual one only by a quote.
    const asSpark = /"/.test(String(rows)) && random.next() < 0.5;
    const inQuotes = (text) =>
      `"${asSpark ? text.replace(/["\\]/g, "\\$&") : text.replaceAll('"', '""')}"`;
    const lines = rows.map(([a, id, b]) => [inQuotes(a), id, inQuotes(b)]);
    return {
      rows,
      file: [["a", "id", "b"], ...lines].map((line) => line.join(separator)).join(ending),
    };
  });
  using data = await samplesOf(
    Object.fromEntries(tables.map(({ file }, i) => [`t${i}.csv`, file])),
  );
  for (const [i, { rows, file }] of tables.entries()) {
    deepEqual(await data.rows(`SELECT * FROM t${i}`), rows, file);
  }
});

Deno.test("a broken or ambiguous file is an error that names the cause", async () => {
  const faults: Record<string, [string | Uint8Array, string]> = {
    "short.csv": ["a,b\n1,2\n3\n", 'line 3, "3", has fewer columns'],
    "long.csv": ["a,b\n1,2\n3,4,5\n6,7,8\n", 'line 3, "3,4,5", has more columns'],
    "unclosed.csv": ['a,b\n1,"2\n3,4\n', "line 2.*unterminated quote"],
    "commas.csv": ["name\nDoe, John\nRoe, Jane\n", 'first line, "name", may be a title'],
    "fractions.csv": ["amount\n1,5\n2,5\n", "may be a title"],
    "banner.csv": ["Orders,2024,\na,b,c\n1,2,3\n", "column 3 has no name.*title"],
    "latin.csv": [Uint8Array.of(97, 10, 0xe9, 10), "not UTF-8"],
    "twice.csv": ["a,A\n1,2\n", 'two columns named "a"'],
    "nothing.csv": ["", "it is empty"],
    "cut.jsonl": ['{"a": 1}\n{"a": ', "Malformed JSON"],
    "numbers.json": ["[1, 2]", "must hold JSON objects"],
    "none.json": ["[]", "Declare the table"],
    "text.parquet": ["a,b\n1,2\n3,4\n5,6\n", "(Parquet|magic)"],
  };
  using data = await samplesOf(
    Object.fromEntries(Object.entries(faults).map(([name, [content]]) => [name, content])),
  );
  for (const [name, [, cause]] of Object.entries(faults)) {
    const sql = `SELECT 1 FROM \`${name.split(".")[0]}\``;
    await data.refuses(sql, RegExp(`Cannot read ${name}: .*${cause}`));
  }
});

Deno.test("JSON keeps every digit, and quoted numbers stay text", async () => {
  using data = await samplesOf({
    "t.jsonl": String.raw`{"id": "1", "amount": 1000000000000000.01, "note": "a \"1\" -2"}
      {"id": "2", "home": {"since": "2024-02-29", "floors": [1, -2]}, "size": 1e3, "note": 3}`,
  });
  deepEqual(await data.types("t"), {
    id: "string",
    amount: "decimal(18,2)",
    note: "string",
    home: "struct<since:date,floors:array<bigint>>",
    size: "double",
  });
  deepEqual(await data.rows("SELECT amount, note, home.floors[1], home IS NULL FROM t"), [
    ["1000000000000000.01", 'a "1" -2', null, "true"],
    [null, "3", "-2", "false"],
  ]);
});

Deno.test("declared types win over guessed ones, and hold every value or none", async () => {
  const types = {
    zip: "string",
    id: "int",
    amount: "decimal(20,2)",
    flag: "boolean",
    tags: "map<string,array<smallint>>",
  };
  const misfits = {
    int: "1.5",
    tinyint: "300",
    "decimal(5,2)": "1.005",
    date: "01/02/2024",
    float: '"1,234"',
    "array<int>": "x",
  };
  const tables = [
    ...["csv", "json", "none"].map((name) => ({ name: `c.s.${name}`, columns: types })),
    ...Object.keys(misfits).map((type, i) => ({ name: `misfit${i}`, columns: { a: type } })),
    { name: "nested", columns: { "home.zip": "string" } },
    { name: "bronze.twin", columns: { a: "string" } },
    { name: "silver.twin", columns: { a: "int" } },
  ];
  using data = await samplesOf({
    "csv.csv": 'zip;id;amount;flag;tags\n10115;007;2,5;1;"{""a"": [1]}"\n',
    "json.json": '{"zip": 10115, "id": 7.0, "amount": "2.5", "flag": true, "tags": {"a": [1]}}',
    "none.json": "[]",
    "nested.json": '{"home": {"zip": 10115, "floor": 1}}',
    "twin.csv": "a\n1\n",
    ...Object.fromEntries(
      Object.values(misfits).map((cell, i) => [`misfit${i}.csv`, `a\n${cell}`]),
    ),
  }, `tables: ${JSON.stringify(tables)}`);
  for (const table of ["csv", "json", "none"]) {
    deepEqual(await data.types(table), types);
    deepEqual(
      await data.rows(`SELECT zip, id, amount, flag, tags IS NULL FROM ${table}`),
      table === "none" ? [] : [["10115", "7", "2.50", "true", "false"]],
    );
  }
  for (const i of Object.keys(misfits).keys()) {
    await data.refuses(
      `SELECT 1 FROM misfit${i}`,
      /its column "a" holds ".+" where .+ is declared/,
    );
  }
  deepEqual(await data.types("nested"), { home: "struct<zip:string,floor:bigint>" });
  await data.refuses("SELECT 1 FROM silver.twin", /declared both string and int/);
});

Deno.test("a file is parsed once, however many tests read it", async () => {
  using data = await samplesOf({ "t.csv": "a\n1\n" });
  await data.rows("SELECT 1 FROM t");
  Deno.removeSync(join(data.path, "t.csv"));
  deepEqual(await data.rows("SELECT a FROM t"), [["1"]]);
});
