// One SELECT, with its ORDER BY and LIMIT.
import type { Relation } from "../duckdb/types.ts";
import { describedBy, description } from "./catalog.ts";
import type { SqlClause } from "./clause.ts";
import { distinguishable } from "./coercion.ts";
import { expression, itemColumns } from "./expression.ts";
import { clauseOver, type Enclosing, explosion, filterSql, input, withNames } from "./from.ts";
import type { Expression, QueryTree, Select } from "./parser/tree.ts";
import { refuse } from "./refusal.ts";
import { type Attribute, dottedName, sameName } from "./scope.ts";
import { sortSql } from "./summaries.ts";
import { literalCount, type TypedSql } from "./value.ts";

type Ending = Pick<QueryTree, "orderBy" | "limit" | "offset">;

interface Output extends Attribute {
  readonly isAggregate: boolean;
}

export function select(node: Select, ending: Ending, enclosing: Enclosing): Relation {
  const { isDistinct, where, groupBy, having, qualify, windows } = node;
  const described = describedBy(node);
  const table = described
    ? () => description(described, enclosing.fieldsIfAny(dottedName(described)))
    : enclosing.table;
  const source = node.from && input(node.from, { ...enclosing, table });
  const inputs = source?.columns ?? [];
  const eachRow = clauseOver(inputs, enclosing);
  const aggregates: Expression[] = [];
  const overRows = { ...eachRow, windows, aggregates, shared: groupBy ? [] : inputs };
  const outputs = selectList(node.items, overRows);
  // Spark makes the rows before it applies a window, and DuckDB after.
  const hasWindow = qualify || outputs.some(({ sql }) => sql.includes(" OVER ("));
  if (hasWindow && outputs.some(({ sql }) => sql.startsWith("unnest("))) {
    refuse("explode beside a window function");
  }
  if (isDistinct) outputs.forEach((column) => distinguishable("DISTINCT", column));

  const clauses = [`SELECT ${isDistinct ? "DISTINCT " : ""}${projection(outputs, enclosing)}`];
  if (source) clauses.push(`FROM ${source.sql}`);
  if (where) {
    clauses.push(
      `WHERE ${filterSql(expression(where, { ...eachRow, scope: [inputs, enclosing.outer] }))}`,
    );
  }

  const keys =
    (groupBy === "all"
      ? outputs.filter(({ isAggregate }) => !isAggregate)
      : groupBy?.map((key) => keyOf(key, outputs, { ...eachRow, scope: [inputs, outputs] })) ?? [])
      .map((key) => distinguishable("GROUP BY", key).sql);
  const later = [];
  if (having) {
    const scope = [inputs.filter(({ sql }) => keys.includes(sql)), outputs, inputs];
    later.push(`HAVING ${filterSql(expression(having, { ...overRows, scope }))}`);
  }
  if (qualify) {
    // A name that both a column and another output have is ambiguous.
    const added = outputs.filter((output) =>
      !inputs.some(({ sql, name }) => sql === output.sql && sameName(name, output.name))
    );
    const scope = [[...inputs, ...added]];
    later.push(`QUALIFY ${filterSql(expression(qualify, { ...overRows, scope }))}`);
  }
  // Spelt out, because an aggregate inside `typeof` leaves no trace in the SQL.
  const isGrouped = groupBy || having || aggregates.length > 0;
  if (isGrouped) clauses.push(`GROUP BY ${keys.join(", ") || "()"}`);

  const scope = isDistinct ? [outputs] : [outputs, inputs];
  const sorting = {
    ...overRows,
    scope,
    shared: [],
    aggregates: isGrouped ? aggregates : undefined,
  };
  const order = ending.orderBy.map((key) => {
    const value = keyOf(key.value, outputs, sorting);
    const position = outputs.findIndex(({ sql }) => sql === value.sql) + 1;
    // Spark cannot always resolve such a key.
    if (having && !position) refuse("ORDER BY a value that is not selected, after HAVING");
    return sortSql(key, position ? { ...value, sql: String(position) } : value);
  });
  if (order.length > 0) later.push(`ORDER BY ${order}`);
  for (const keyword of ["limit", "offset"] as const) {
    const count = ending[keyword] && expression(ending[keyword], eachRow);
    if (count) later.push(`${keyword} ${literalCount(count, `a ${keyword.toUpperCase()}`)}`);
  }
  return {
    sql: `(${[...clauses, ...later].join(" ")})`,
    fields: outputs.map(({ name, type }) => ({ name, type })),
  };
}

function selectList(
  items: readonly Expression[],
  clause: SqlClause & { aggregates: Expression[] },
): Output[] {
  const { inputs, aggregates } = clause;
  const aliased: Attribute[] = [];
  let explosions = 0;
  return items.flatMap((item, i) => {
    const before = aggregates.length;
    const [value, names] = item.kind === "alias" ? [item.value, item.names] : [item, []];
    const made = value.kind === "call" ? explosion(value, clause) : undefined;
    if (made && ++explosions > 1) refuse("two calls of explode in one select list");
    const columns = made
      ? withNames(made, names)
      : itemColumns(item, label(value, i + 1), { ...clause, scope: [inputs, aliased] });
    if (item.kind === "alias" && !made) aliased.push(...columns);
    return columns.map((column) => ({ ...column, isAggregate: aggregates.length > before }));
  });
}

/** A name for a column without one. But for a cast of a column, Spark spells out the expression. */
function label(node: Expression, position: number): string {
  if (node.kind === "cast" && node.value.kind === "name") return node.value.path.at(-1)!;
  return `${node.kind === "call" && /^\w+$/.test(node.name) ? node.name : "column"} #${position}`;
}

export function projection(values: readonly TypedSql[], { newName }: Enclosing): string {
  return values.map(({ sql }) => `${sql} AS ${newName()}`).join(", ");
}

/** In GROUP BY and ORDER BY, an integer is a position in the select list. */
function keyOf(node: Expression, outputs: readonly TypedSql[], clause: SqlClause): TypedSql {
  if (node.kind !== "number" || !/^-?\d+$/.test(node.text)) return expression(node, clause);
  return outputs[Number(node.text) - 1] ?? refuse(`the position ${node.text}`);
}
