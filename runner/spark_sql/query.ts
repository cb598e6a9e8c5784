// Spark queries as DuckDB SQL. A clause that is not listed here is refused.
import { type Relation, sparkType } from "../duckdb/types.ts";
import { sortKey } from "./calls.ts";
import { unify } from "./coercion.ts";
import { type Context, expression, pathOf, predicate } from "./expression.ts";
import { expandStar, from, inlineRows, type Input, named, renamed } from "./from.ts";
import { kindOf, type Node, only, refuseSyntax } from "./parser.ts";
import type { Column, Scope } from "./scope.ts";
import { literalCount, refuse, refuseTypes, type Value } from "./value.ts";

export interface Environment {
  table(name: string): Relation;
  /** What WITH has defined, by lower-case name. */
  readonly commonTables: ReadonlyMap<string, Relation>;
  /** The columns of the enclosing query, which Spark lets a subquery use in its WHERE. */
  readonly outer: readonly Column[];
  /** An identifier that is not yet in use. */
  newName(stem?: string): string;
}

export function contextOf(
  scope: Scope,
  environment: Environment,
  outer: readonly Column[] = scope[0] ?? [],
): Context {
  return { scope, subquery: (node) => query(node, { ...environment, outer }) };
}

/** The relation's SQL is in parentheses, and has its `fields` in order under other names. */
export function query(node: Node, enclosing: Environment): Relation {
  const kind = kindOf(node);
  const { with: definitions, ...fields } = node[kind];
  const environment = definitions ? withCommonTables(definitions, enclosing) : enclosing;
  switch (kind) {
    case "select":
      return select(fields, environment);
    case "subquery":
      return query(only(fields, "this").this, environment);
    case "values":
      return inlineRows(fields, environment);
    case "union":
    case "intersect":
    case "except":
      return setOperation(kind, fields, environment);
  }
  refuseSyntax(kind);
}

function withCommonTables(definitions: Node, enclosing: Environment): Environment {
  const commonTables = new Map(enclosing.commonTables);
  for (const definition of only(definitions, "ctes").ctes) {
    const { alias, columns } = only(definition, "alias", "this", "columns");
    const name = alias.name.toLowerCase();
    if (commonTables.get(name) !== enclosing.commonTables.get(name)) refuse(`WITH ${name} twice`);
    const rows = query(definition.this, { ...enclosing, commonTables, outer: [] });
    commonTables.set(name, renamed(rows, columns));
  }
  return { ...enclosing, commonTables };
}

const CLAUSES = ["from", "joins", "where_clause", "group_by", "having", "order_by", "limit"];

function select(fields: Node, environment: Environment): Relation {
  const { distinct, where_clause, group_by, having } = only(
    fields,
    "expressions",
    "distinct",
    ...CLAUSES,
  );
  const source = fields.from ? from(fields, environment) : undefined;
  const inputs = source?.columns ?? [];
  const rows = { ...contextOf([inputs], environment, group_by ? [] : inputs), rowScope: [inputs] };
  const outputs = selectList(fields.expressions, inputs, rows);
  if (distinct) outputs.forEach((column) => groupable("DISTINCT", column));

  const clauses = [`SELECT ${distinct ? "DISTINCT " : ""}${projection(outputs, environment)}`];
  if (source) clauses.push(`FROM ${source.sql}`);
  if (where_clause) {
    const rowContext = contextOf([inputs, environment.outer], environment);
    clauses.push(`WHERE ${predicate(where_clause.this, rowContext)}`);
  }
  const { all, expressions = [] } = only(group_by ?? {}, "expressions", "all");
  const keys: string[] = expressions.map((key: Node) =>
    groupable("GROUP BY", keyOf(key, outputs, { ...rows, scope: [inputs, outputs] }))
  );
  if (group_by) clauses.push(`GROUP BY ${all ? "ALL" : keys}`);
  if (having) {
    const scope = [inputs.filter(({ sql }) => keys.includes(sql)), outputs, inputs];
    clauses.push(`HAVING ${predicate(having.this, { ...rows, scope })}`);
  }
  const sortScope = distinct ? [outputs] : [outputs, inputs];
  clauses.push(...orderAndLimit(fields, outputs, contextOf(sortScope, environment, [])));
  return relationOf(clauses, outputs);
}

function selectList(nodes: Node[], inputs: readonly Column[], rows: Context): Column[] {
  const outputs: Column[] = [];
  const aliased: Column[] = [];
  for (const node of nodes) {
    if (node.star) {
      outputs.push(...expandStar(node.star, inputs).map((each) => ({ ...each, isHidden: false })));
      continue;
    }
    const { this: selected = node, alias } = only(node.alias ?? {}, "this", "alias");
    const { sql, type } = expression(selected, { ...rows, scope: [inputs, aliased] });
    const name = alias?.name ?? pathOf(selected)?.at(-1) ?? label(selected, outputs.length + 1);
    const qualifier = !alias && inputs.find((input) => input.sql === sql)?.qualifier || [];
    outputs.push({ sql, type, name, qualifier });
    if (alias) aliased.push(outputs.at(-1)!);
  }
  return outputs;
}

/** A name for a column without one. Spark would spell out the whole expression. */
function label(node: Node, position: number): string {
  return `${node.function?.name ?? "column"} #${position}`;
}

function projection(values: readonly Value[], environment: Environment): string {
  return values.map(({ sql }) => `${sql} AS ${environment.newName()}`).join(", ");
}

function relationOf(clauses: readonly string[], columns: readonly Column[]): Relation {
  return {
    sql: `(${clauses.join(" ")})`,
    fields: columns.map(({ name, type }) => ({ name, type })),
  };
}

/** In GROUP BY and ORDER BY, a number is a position in the select list. */
function keyOf(node: Node, outputs: readonly Column[], context: Context): Value {
  const value = expression(node, context);
  if (typeof value.literal !== "bigint") return value;
  return outputs[Number(value.literal) - 1] ?? refuse(`the position ${value.literal}`);
}

function groupable(operation: string, value: Value): string {
  return sparkType(value.type).includes("map<") ? refuseTypes(operation, [value]) : value.sql;
}

function orderAndLimit(
  { order_by, limit, having }: Node,
  outputs: Column[],
  context: Context,
): string[] {
  const clauses = [];
  if (order_by) {
    const keys = only(order_by, "expressions").expressions.map((key: Node) => {
      const value = keyOf(key.this, outputs, context);
      // Spark cannot always resolve such a key.
      if (having && !outputs.some(({ sql }) => sql === value.sql)) {
        refuse("ORDER BY a value that is not selected, after HAVING");
      }
      return sortKey(key, value);
    });
    clauses.push(`ORDER BY ${keys}`);
  }
  if (limit) {
    const count = expression(limit.literal ? limit : only(limit, "this").this, context);
    clauses.push(`LIMIT ${literalCount(count, "a LIMIT")}`);
  }
  return clauses;
}

function setOperation(kind: string, fields: Node, environment: Environment): Relation {
  const { left, right, all } = only(
    fields,
    "left",
    "right",
    "all",
    "distinct",
    "order_by",
    "limit",
  );
  // Spark binds INTERSECT more tightly, and the parser does not.
  if (kind === "intersect" && (left.union || left.except)) {
    refuse("INTERSECT after UNION or EXCEPT without parentheses");
  }
  const sides: Input[] = [left, right].map((side) =>
    named(query(side, { ...environment, outer: [] }), [], environment)
  );
  const [first, second] = sides.map(({ columns }) => columns);
  if (first.length !== second.length) refuse(`${kind.toUpperCase()} of unequal column lists`);
  const pairs = first.map((column, i) => unify(kind.toUpperCase(), [column, second[i]]));
  if (kind !== "union" || !all) first.forEach((column) => groupable(kind.toUpperCase(), column));
  const combined = sides
    .map(({ sql }, i) =>
      `SELECT ${projection(pairs.map((pair) => pair[i]), environment)} FROM ${sql}`
    )
    .join(` ${kind}${all ? " ALL" : ""} `);

  const merged = first.map(({ name }, i) => ({ name, type: pairs[i][0].type }));
  const { sql, columns } = named({ sql: `(${combined})`, fields: merged }, [], environment);
  const tail = orderAndLimit(fields, [...columns], contextOf([columns], environment, []));
  return relationOf([`FROM ${sql}`, ...tail], columns);
}
