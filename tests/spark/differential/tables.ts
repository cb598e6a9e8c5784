// Random tables, with a column of each type.
import { join } from "node:path";
import { openDatabase } from "../../../runner/duckdb/database.ts";
import { text } from "../../../runner/duckdb/sql.ts";
import type { Random } from "../../support/random.ts";
import { python } from "../support/python.ts";

const words = (list: string) => list.split("|");

/** Each column's DuckDB type, its everyday values, and values at the edges. */
const COLUMNS: Record<string, [type: string, everyday: string[], edges: string[]]> = {
  tiny: ["TINYINT", words("1|2|3|-2|7"), words("0|127|-128")],
  qty: ["INTEGER", words("1|2|3|5|-7|10|100"), words("0|2147483647|-2147483648")],
  big: ["BIGINT", words("1|2|3|-4|10|12345"), words("0|9007199254740993|-9223372036854775808")],
  price: ["DECIMAL(10,2)", words("1|2.5|-2.5|0.15|19.99|10"), words("0|99999999.99|-0.01")],
  total: ["DECIMAL(18,4)", words("1|3|0.125|-7.0005|1234.5678"), words("0|99999999999999.9999")],
  fine: ["DECIMAL(38,18)", words("1|0.1|2.5|-3.333333333333333333"), words("0|1e-18|1e19")],
  ratio: ["FLOAT", words("1|0.1|2.5|-1.5|10"), words("0|NaN|inf|16777217|1e-30")],
  score: [
    "DOUBLE",
    words("1|0.1|2.5|-0.5|1.005|2.675|10"),
    words("0|-0.0|NaN|-inf|1e300|9e-40|9.5e-5|1.5e17"),
  ],
  name: [
    "VARCHAR",
    words("a|A|ab|abc|Abc|a b| a |ABC-123|a_c|50%|x@y.io|chef's|10|9"),
    words("|é|É|😀x|a\\b|abc\n|a\nb|\ta|a\vb|\u00a0a\u00a0|{x}|straße|ΟΔΟΣ|a\r\n|a\u2028"),
  ],
  digits: [
    "VARCHAR",
    words("1|2|007|10|-3|+5| 9 "),
    words("1.5|1e2|9e-9|9.1599e1|4.5e-4|.5|5.|1_0|0x1F||abc|NaN|inf|1d|3000000000|\t1|yes|T"),
  ],
  written: [
    "VARCHAR",
    words(
      "2024-01-31|2024-02-29|2024-3-1|2024-03-01 10:30:00|2024-03-01T23:59:59.5Z|01/02/2024|20240229",
    ),
    words(
      "2024-02-30|2024|1/2/2024|2024-03-01 24:00:00|2024-03-01 01:00:00+02:00|infinity|01 mar 2024|" +
        "31/04/2024|2024-03-01T10:00:00.120Z|March 1, 2024 9:05| 2024-01-31",
    ),
  ],
  day: [
    "DATE",
    words("2024-01-31|2024-02-29|2024-03-01|2023-12-31|2024-03-03"),
    words("1969-12-31|1582-10-10|2999-12-31"),
  ],
  moment: [
    "TIMESTAMPTZ",
    words("2024-03-01|2024-03-01 10:30:00|2024-02-29 23:59:59.999999|2024-01-31 12:00:00.5"),
    words("1969-12-31 23:59:59.5|2999-01-01 00:00:00"),
  ],
  clock: [
    "TIMESTAMP",
    words("2024-03-01|2024-03-01 10:29:30|2024-03-31 02:30:00"),
    words("1950-06-01|2024-10-27 02:30:00|2024-11-03 01:30:00"),
  ],
  flag: ["BOOLEAN", words("true|false"), ["true"]],
  items: ["INTEGER[]", words("[1,2]|[3,1,5]|[2,NULL]"), words("[]|[NULL]")],
  labels: ["MAP(VARCHAR, INTEGER)", words("{a=1}|{a=2,b=3}|{ab=5}"), words("{}|{a=NULL}")],
  document: [
    "VARCHAR",
    words(
      String.raw`{"a":1}|{"a":"x\ty","b":{"c":true}}|{ "l": [1, "two"], "a": 1.50 }|[7]|{"a":null}`,
    ),
    words(
      `{"a":1e10}|{"a":123456789012345678901}|{"a":1,}|{'a':1}|{"a":1} x|{"a":|text||{"b":{"c":-0}}`,
    ),
  ],
  home: [
    "STRUCT(zip VARCHAR, floor INTEGER)",
    words("{zip:a,floor:1}|{zip:10,floor:2}"),
    words("{zip:NULL,floor:NULL}"),
  ],
};

export const PLAIN_COLUMNS = Object.keys(COLUMNS).filter((name) =>
  !/^(items|home|labels)$/.test(name)
);

/** The rows of a table come in parts. Part 0 has only everyday values. */
export const PARTS = [0, 1, 2, 3, 4];
const ROWS_A_PART = 8;

/**
 * Writes `wild`, `tame` and `other` (both without edges) and `blank` (without rows). Spark writes
 * copies of the first two, with statistics of its own.
 */
export async function writeTables(dataDir: string, random: Random) {
  using database = await openDatabase([], [dataDir]);
  const tables = { wild: PARTS, tame: [0, 0, 0], other: [0], blank: [0] };
  for (const [table, parts] of Object.entries(tables)) {
    const rows = parts.flatMap((part) => Array(ROWS_A_PART).fill(part)).map((part, id) => {
      const values = Object.values(COLUMNS).map(([type, everyday, edges]) => {
        const value = random.pick(part > 0 && random.next() < 1 / 3 ? edges : everyday);
        return `CAST(${random.next() < 1 / 8 ? "NULL" : text(value)} AS ${type})`;
      });
      return `(${id}, ${part}, ${values})`;
    });
    await database.query(`
      COPY (FROM (VALUES ${rows}) AS t(id, part, ${Object.keys(COLUMNS)}) WHERE ${
      table !== "blank"
    })
      TO ${text(join(dataDir, `${table}.parquet`))}`);
  }
  const copies = ["wild", "tame"].map((table) => [
    join(dataDir, `${table}_by_spark`),
    `SELECT * FROM parquet.\`${join(dataDir, `${table}.parquet`)}\``,
  ]);
  await python("write_tables", Object.fromEntries(copies));
}
