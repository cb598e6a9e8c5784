// Type tests: a marked line must not compile, and every other must. Where a mark ends in words in
// quotes, the compiler's message must hold them.
import {
  acceptedValues,
  allLookupsFound,
  type Column,
  column,
  type Columns,
  completeness,
  flowgroup,
  freshness,
  hasColumns,
  noOverlap,
  notEmpty,
  range,
  referentialIntegrity,
  rowCount,
  type RowOf,
  type Table,
  table,
  uniqueness,
  withTokens,
} from "../../mod.ts";

interface Order {
  id: number;
  cid: number | null;
  state: "open" | "paid";
  home: { zip: string } | null;
  at: Date;
}
const source = table<Order>("orders");
const customers = table<{ key: number; name: string }>("customers");
const foreignKey = { source, reference: customers };
const lookup = { source, lookupTable: customers };

uniqueness({ source, columns: ["id", "home.zip"] }).onViolation("warn");
uniqueness({ source: "any_table", columns: ["any_column"], maxViolations: "0.5%" });
// @ts-expect-error: an unknown column
uniqueness({ source, columns: ["idd"] });
// @ts-expect-error: an unknown struct field
uniqueness({ source, columns: ["home.city"] });
// @ts-expect-error: no column
completeness({ source, requiredColumns: [] });
// @ts-expect-error: a bad action
uniqueness({ source, columns: ["id"] }).onViolation("error");
// @ts-expect-error: a bad limit
uniqueness({ source, columns: ["id"], maxViolations: "few" });

referentialIntegrity({ ...foreignKey, sourceColumns: ["cid"], referenceColumns: ["key"] });
referentialIntegrity({
  source: "a",
  reference: "b",
  sourceColumns: ["x", "y"],
  referenceColumns: ["p", "q"],
});
// @ts-expect-error: an unknown source column
referentialIntegrity({ ...foreignKey, sourceColumns: ["key"], referenceColumns: ["key"] });
// @ts-expect-error: the other table's column
referentialIntegrity({ ...foreignKey, sourceColumns: ["cid"], referenceColumns: ["cid"] });
// @ts-expect-error: too short
referentialIntegrity({ ...foreignKey, sourceColumns: ["cid", "id"], referenceColumns: ["key"] });
referentialIntegrity({
  source: "a",
  reference: "b",
  sourceColumns: ["x"],
  // @ts-expect-error: too long, also without handles
  referenceColumns: ["p", "q"],
});

allLookupsFound({ ...lookup, lookupColumns: ["cid"], lookupResultColumns: ["key"] });
allLookupsFound({
  ...lookup,
  lookupColumns: ["cid"],
  lookupKeyColumns: ["key"],
  lookupResultColumns: ["key", "name"],
});
// @ts-expect-error: unequal lengths
allLookupsFound({ ...lookup, lookupColumns: ["cid"], lookupResultColumns: ["key", "name"] });
allLookupsFound({
  ...lookup,
  lookupColumns: ["cid"],
  // @ts-expect-error: unequal keys
  lookupKeyColumns: ["key", "name"],
  lookupResultColumns: ["name"],
});

range({ source, column: "id", minValue: 1n, maxValue: "9.50" });
// @ts-expect-error: no bound
range({ source, column: "id" });

rowCount({ source: [source, "other"] });
// @ts-expect-error: one source
rowCount({ source: [source] });
// @ts-expect-error: three sources
rowCount({ source: [source, source, source] });

acceptedValues({ source, column: "state", values: ["open"] });
acceptedValues({ source: "any_table", column: "x", values: [1, 2] });
// @ts-expect-error: a value that the column cannot hold "ForColumn<"state">"
acceptedValues({ source, column: "state", values: ["lost"] });
// @ts-expect-error: no such unit
freshness({ source, column: "at", maxAge: "2 fortnights" });
// @ts-expect-error: text for a number "ForColumn<"id">"
acceptedValues({ source, column: "id", values: ["one"] });

range({ source, column: "at", minValue: new Date().toISOString(), maxValue: new Date() });
range({ source, column: "home.zip", minValue: "0", maxValue: "${highest}" });
// @ts-expect-error: a date for a number "The column id holds numbers"
range({ source, column: "id", minValue: "2020-01-01" });
// @ts-expect-error: a number for a date "The column at holds times"
range({ source, column: "at", maxValue: 3 });
// @ts-expect-error: a number for text "The column home.zip holds text"
range({ source, column: "home.zip", maxValue: 3 });
// @ts-expect-error: a number has no age "The column cid holds numbers"
freshness({ source, column: "cid", maxAge: "1 day" });
// @ts-expect-error: a parent key of text "The column cid holds numbers"
referentialIntegrity({ ...foreignKey, sourceColumns: ["cid"], referenceColumns: ["name"] });
// @ts-expect-error: a lookup key of text "The column cid holds numbers"
allLookupsFound({ ...lookup, lookupColumns: ["cid"], lookupResultColumns: ["name"] });

hasColumns({ source, columns: { id: "bigint", cid: null } });
// @ts-expect-error: an unknown column
hasColumns({ source, columns: { idd: "bigint" } });
// @ts-expect-error: an unknown group
noOverlap({ source, startColumn: "at", endColumn: "at", groupBy: ["idd"] });

const aCase = { name: "a case", violations: 1 };
notEmpty({ source, cases: [{ ...aCase, given: { orders: [{ id: null, state: "lost" }] } }] });
// @ts-expect-error: an unknown column "idd"
notEmpty({ source, cases: [{ ...aCase, given: { orders: [{ idd: 1 }] } }] });
// @ts-expect-error: text for a number
notEmpty({ source, cases: [{ ...aCase, given: { orders: [{ id: "one" }] } }] });

// Users' own generic functions.
export const forAnyTable = <Row>(source: Table<Row>, column: Column<Row>, key: Columns<Row>) => [
  range({ source, column, minValue: 0 }),
  freshness({ source, column, maxAge: "1 day", groupBy: key }),
  referentialIntegrity({
    ...foreignKey,
    source,
    sourceColumns: [column],
    referenceColumns: ["key"],
  }),
];
export const forAnyObject = <Row extends object>(source: Table<Row>, column: Column<Row>) =>
  range({ source, column, minValue: 0 });
export const forDatedTables = <Row extends { at: Date }>(source: Table<Row>) =>
  freshness({ source, column: "at", maxAge: "1 day" });

const declared = table("orders", {
  id: column.bigint().key(),
  cid: column.int().required().references(customers, "key"),
  state: column.string().values(["open", "paid"]),
  region: column.string().values([withTokens("${region}")]),
  amount: column.decimal(12, 2).min(0).max("9.50").values([1, 2n]),
  day: column.date().min("2020-01-01").max("current_date()").references("days.day"),
  home: column.of<{ zip: string }>("struct<zip: string>"),
}, { tests: (source) => [uniqueness({ source, columns: ["home.zip"] })] });
flowgroup({ pipeline: "p", flowgroup: "f", layout: "per_test", tables: [declared] });
// @ts-expect-error: a handle has no rules
flowgroup({ pipeline: "p", flowgroup: "f", tables: [source] });

type Row = RowOf<typeof declared>;
export const row: Pick<Row, "id" | "state" | "day"> = { id: 1n, state: "open", day: null };
// @ts-expect-error: a required column is never null
export const cid: Row["cid"] = null;
// @ts-expect-error: an unlisted value "ForColumn<"state">"
acceptedValues({ source: declared, column: "state", values: ["lost"] });
// @ts-expect-error: a number has no age "The column amount holds numbers"
freshness({ source: declared, column: "amount", maxAge: "1 day" });

table("wrong", {
  // @ts-expect-error: no bound "The column amount holds numbers"
  amount: column.decimal(12, 2).min("abc").required(),
  // @ts-expect-error: a number for a date "The column day holds times"
  day: column.date().max(1),
  // @ts-expect-error: a number for text "The column state holds text"
  state: column.string().values(["open", 1]),
  // @ts-expect-error: text for a number "The column grade holds numbers"
  grade: column.int().values(["1"]),
  // @ts-expect-error: a parent key of numbers "The column code holds text"
  code: column.string().references(customers, "key"),
  // @ts-expect-error: an unknown parent column "kee"
  cid: column.bigint().references(customers, "kee"),
});
