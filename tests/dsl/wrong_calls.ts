// Type tests: `deno check` fails if a marked line compiles, or if another does not.
import {
  acceptedValues,
  allLookupsFound,
  completeness,
  freshness,
  range,
  referentialIntegrity,
  rowCount,
  table,
  uniqueness,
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
// @ts-expect-error: a value that the column cannot hold
acceptedValues({ source, column: "state", values: ["lost"] });
// @ts-expect-error: no such unit
freshness({ source, column: "at", maxAge: "2 fortnights" });
