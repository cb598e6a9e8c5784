// Whole queries: WITH, set operations and VALUES.
import type { Relation } from "../duckdb/types.ts";
import { distinguishable, unify } from "./coercion.ts";
import { expression } from "./expression.ts";
import { clauseOver, type Enclosing, named, renamed } from "./from.ts";
import {
  type InlineRows,
  type QueryBody,
  type QueryTree,
  type SetOperation,
  STAR,
} from "./parser/tree.ts";
import { refuse } from "./refusal.ts";
import { projection, select } from "./select.ts";
import { sqlList, type TypedSql } from "./value.ts";

export function query(node: QueryBody, enclosing: Enclosing): Relation {
  switch (node.kind) {
    case "query":
      return withCommonTables(node, enclosing);
    case "select":
      return select(node, { orderBy: [] }, enclosing);
    case "set":
      return setOperation(node, enclosing);
    case "values":
      return inlineRows(node, enclosing);
  }
}

function withCommonTables(node: QueryTree, enclosing: Enclosing): Relation {
  const commonTables = new Map(enclosing.commonTables);
  const definitions = node.definitions.map(({ alias, query: defined }) => {
    const key = alias.name.toLowerCase();
    if (commonTables.get(key) !== enclosing.commonTables.get(key)) refuse(`WITH ${key} twice`);
    const { sql, fields } = query(defined, { ...enclosing, commonTables, outer: [] });
    const name = enclosing.newName();
    commonTables.set(key, renamed({ sql: name, fields }, alias));
    return `${name} AS ${sql}`;
  });
  const rows = ordered(node, { ...enclosing, commonTables });
  if (definitions.length === 0) return rows;
  return { ...rows, sql: `(SELECT * FROM (WITH ${definitions} FROM ${rows.sql}))` };
}

function ordered(node: QueryTree, enclosing: Enclosing): Relation {
  const { body, orderBy, limit, offset } = node;
  if (body.kind === "select") return select(body, node, enclosing);
  if (orderBy.length === 0 && !limit && !offset) return query(body, enclosing);
  return select(
    { kind: "select", items: [STAR], from: { kind: "derived", body } },
    node,
    enclosing,
  );
}

function setOperation({ operator, sides }: SetOperation, enclosing: Enclosing): Relation {
  const inputs = sides.map((side) =>
    named(query(side, { ...enclosing, outer: [] }), [], enclosing)
  );
  const [{ columns: first }] = inputs;
  if (inputs.some(({ columns }) => columns.length !== first.length)) {
    throw new Error(`The sides of ${operator} differ in their number of columns`);
  }
  // Spark widens the types side by side, from the left.
  const merged = first.map((_, i) =>
    inputs.reduce<TypedSql[]>(
      (earlier, { columns }) => unify(operator, [...earlier, columns[i]]),
      [],
    )
  );
  if (operator !== "UNION ALL") merged.forEach(([column]) => distinguishable(operator, column));
  const selects = inputs.map(({ sql }, side) =>
    `SELECT ${projection(merged.map((column) => column[side]), enclosing)} FROM ${sql}`
  );
  return {
    sql: `(${selects.join(` ${operator} `)})`,
    fields: first.map(({ name }, i) => ({ name, type: merged[i][0].type })),
  };
}

function inlineRows(node: InlineRows, enclosing: Enclosing): Relation {
  const clause = { ...clauseOver([], enclosing), constants: [] };
  const rows = node.rows.map((row) => row.map((value) => expression(value, clause)));
  if (rows.some((row) => row.length !== rows[0].length)) refuse("VALUES of unequal lengths");
  const columns = rows[0].map((_, i) => {
    const column = rows.map((row) => row[i]);
    const types = column.map(({ type }) => type).filter((type) => type !== "void");
    if (new Set(types.map((type) => type === "string")).size > 1) refuse("VALUES of mixed types");
    return unify("VALUES", column);
  });
  const tuples = rows.map((_, i) => `(${sqlList(columns.map((column) => column[i]))})`);
  return {
    sql: `(SELECT * FROM (VALUES ${tuples}))`,
    fields: columns.map(([{ type }], i) => ({ name: `col${i + 1}`, type })),
  };
}
