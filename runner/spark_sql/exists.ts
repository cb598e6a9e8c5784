// EXISTS. Tied to the outer row by equalities, it becomes an IN, which DuckDB answers in one pass.
import { describedBy } from "./catalog.ts";
import { expression } from "./expression.ts";
import { clauseOver, type Enclosing, filterSql, input } from "./from.ts";
import { condition, needsGuard, partsIfTrue } from "./functions/logic.ts";
import type { QueryTree, Select } from "./parser/tree.ts";
import type { Attribute } from "./scope.ts";
import { truth, type TypedSql } from "./value.ts";

export function exists(query: QueryTree, enclosing: Enclosing): TypedSql {
  const { from, where } = plainSelect(query) ?? {};
  if (!from || !where) return truth(`EXISTS ${enclosing.query(query, enclosing).sql}`);

  const { outer } = enclosing;
  const { sql: source, columns } = input(from, enclosing);
  const clause = { ...clauseOver(columns, enclosing), scope: [columns, outer] };
  const matching = expression(where, clause);
  const parts = partsIfTrue(condition(matching));
  const ties = parts.filter(({ sql }) => reads(sql, outer));
  const keys = ties.flatMap(({ equates }) => {
    const own = equates?.sides.find((side) => !reads(side, outer));
    const other = equates?.sides.find((side) => side !== own && !reads(side, columns));
    return own && other ? { own, other, isNullSafe: equates!.isNullSafe } : [];
  });
  if (keys.length === 0 || keys.length < ties.length || needsGuard(matching.sql)) {
    return truth(`EXISTS (SELECT 1 FROM ${source} WHERE ${filterSql(matching)})`);
  }
  const filters = [
    ...parts.filter((part) => !ties.includes(part)).map(({ sql }) => sql),
    ...keys.filter(({ isNullSafe }) => !isNullSafe).map(({ own }) => `${own} IS NOT NULL`),
  ].join(" AND ");
  // Inside a struct, NULL equals NULL.
  const [own, other] = (["own", "other"] as const).map((side) =>
    keys.length === 1 && !keys[0].isNullSafe
      ? keys[0][side]
      : `{${keys.map((key, i) => `k${i}: ${key[side]}`)}}`
  );
  return truth(
    `coalesce(${other} IN (SELECT ${own} FROM ${source} WHERE ${filters || true}), false)`,
  );
}

/** The SELECT, if it has a row for each row that its WHERE keeps. */
function plainSelect({ body, definitions, orderBy, limit, offset }: QueryTree): Select | undefined {
  if (body.kind !== "select" || definitions.length + orderBy.length > 0 || limit || offset) return;
  const isConstant = body.items.every((item) =>
    item.kind === "number" ||
    item.kind === "star" && item.qualifier.length + item.except.length === 0
  );
  return isConstant && !body.groupBy && !body.having && !body.qualify && !describedBy(body)
    ? body
    : undefined;
}

/** No two columns have the same name in the SQL. */
function reads(sql: string, columns: readonly Attribute[]): boolean {
  return columns.some((column) => sql.includes(column.sql));
}
