// Spark SQL as DuckDB SQL that gives the same rows, or else an error.
//
// Much looks alike in both dialects, though `arr[0]`, `7 / 2.0` or `'10' > 9` mean something else in
// each. So every name is resolved and every expression typed as Spark would, and what is not known
// to agree is refused.
import { identifier } from "../duckdb/sql.ts";
import type { Relation } from "../duckdb/types.ts";
import { describedBy } from "./catalog.ts";
import { exists } from "./exists.ts";
import type { Enclosing } from "./from.ts";
import { parseStatement } from "./parser/queries.ts";
import { query } from "./query.ts";
import { dottedName, refuseRepeatedNames } from "./scope.ts";

export type Catalog = Pick<Enclosing, "table" | "fieldsIfAny">;

/** The relation has its `fields` in order, under other names. */
export interface Translated extends Relation {
  /** SQL for values that must be computable, whatever rows there are. */
  readonly constants: readonly string[];
}

export interface Translatable {
  /** The names that it may ask the catalog for, among them those that its WITH defines. */
  readonly tables: readonly string[];
  translate(catalog: Catalog): Translated;
}

/** The characters that an expression may become, for each of the query's and beyond those. */
const ROOM = { each: 400, spare: 50_000 };

export function prepare(sql: string): Translatable {
  const statement = parseStatement(sql);
  const described = statement.selects.map(describedBy).filter((path) => path !== undefined);
  return {
    tables: [...new Set([...statement.tables, ...described].map(dottedName))],
    translate(catalog: Catalog): Translated {
      const constants: string[] = [];
      let count = 0;
      const rows = query(statement.query, {
        ...catalog,
        constants,
        room: ROOM.each * sql.length + ROOM.spare,
        commonTables: new Map(),
        outer: [],
        newName: () => identifier(`#${++count}`),
        query,
        exists,
      });
      refuseRepeatedNames(rows.fields.map(({ name }) => name));
      return { ...rows, constants };
    },
  };
}
