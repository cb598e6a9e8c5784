// The columns that tables declare, which win over what is guessed from a file or a case.
import type { TableShape } from "../../dsl/model/flowgroup.ts";
import { quoted } from "../../dsl/source/diagnostic.ts";
import { nameParts } from "../../dsl/sql/names.ts";
import { sparkType, type SqlType } from "../duckdb/types.ts";
import { parseType } from "../spark_sql/parser/queries.ts";

interface DeclaredColumn {
  readonly name: string;
  type?: SqlType;
  /** What is declared through paths such as `home.floor`. */
  readonly members: Declared;
}

/** By name, in lower case. */
export type Declared = Map<string, DeclaredColumn>;

export function declaredColumns(shapes: readonly TableShape[]): Declared {
  const table: DeclaredColumn = { name: "", members: new Map() };
  for (const { columns, key = [] } of shapes) {
    for (const path of [...Object.keys(columns), ...key]) {
      let column = table;
      for (const { text: name } of nameParts(path)) {
        const { members } = column;
        column = members.get(name.toLowerCase()) ?? { name, members: new Map() };
        members.set(name.toLowerCase(), column);
      }
      if (!Object.hasOwn(columns, path) || columns[path] === null) continue;
      const type = parseType(columns[path]);
      if (column.type && sparkType(column.type) !== sparkType(type)) {
        throw new Error(
          `its column ${quoted(path)} is declared both ${sparkType(column.type)} and ` +
            `${
              sparkType(type)
            }. If these are two tables, name each one's data with more of its name`,
        );
      }
      column.type = type;
    }
  }
  return table.members;
}

/** A guessed type, in which each declared member has its declared type. */
export function withDeclared(guessed: SqlType, column: DeclaredColumn | undefined): SqlType {
  if (column?.type) return column.type;
  if (!column || typeof guessed === "string" || guessed.kind !== "struct") return guessed;
  const fields = guessed.fields.map(({ name, type }) => ({
    name,
    type: withDeclared(type, column.members.get(name.toLowerCase())),
  }));
  return { kind: "struct", fields };
}
