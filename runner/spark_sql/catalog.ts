// Unity Catalog's information_schema.columns, for one table at a time.
import { text } from "../duckdb/sql.ts";
import { type Field, type Relation, sparkType } from "../duckdb/types.ts";
import { conjunctsOf, type Select } from "./parser/tree.ts";
import { refuse } from "./refusal.ts";
import { sameName } from "./scope.ts";

const NAME_COLUMNS = ["table_catalog", "table_schema", "table_name"];

/** The parts of the name of the table whose columns the SELECT lists, if that is what it does. */
export function describedBy({ from, where }: Select): string[] | undefined {
  if (from?.kind !== "table") return undefined;
  if (!sameName(from.path.slice(1).join("."), "information_schema.columns")) return undefined;
  const equalities = (where ? conjunctsOf(where) : [])
    .flatMap((part) => part.kind === "call" && part.name === "=" ? [part.args] : []);
  return NAME_COLUMNS.map((column) => {
    const [, value] = equalities
      .find(([left]) => left.kind === "name" && sameName(left.path.at(-1)!, column)) ?? [];
    if (value?.kind === "constant" && typeof value.value === "string") return value.value;
    refuse(`information_schema.columns without a condition ${column} = '…'`);
  });
}

export function description(path: readonly string[], fields: readonly Field[]): Relation {
  const names = [...NAME_COLUMNS, "column_name", "full_data_type"];
  // Unity Catalog stores a table's name in lower case.
  const table = path.map((part) => text(part.toLowerCase()));
  const list = (of: (field: Field) => string): string =>
    `unnest([${fields.map(of).map(text)}]::VARCHAR[])`;
  return {
    sql: `(SELECT ${table}, ${list(({ name }) => name)}, ${list(({ type }) => sparkType(type))})`,
    fields: names.map((name) => ({ name, type: "string" })),
  };
}
