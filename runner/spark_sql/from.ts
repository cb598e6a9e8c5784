// FROM: tables, joins and the functions that make rows.
import type { Field, Relation } from "../duckdb/types.ts";
import type { SqlClause } from "./clause.ts";
import { argument, compare, unify } from "./coercion.ts";
import { expression } from "./expression.ts";
import { elementType, isMap, mapPart } from "./functions/collections.ts";
import { condition, needsGuard, partsIfTrue } from "./functions/logic.ts";
import { fitted } from "./functions/signature.ts";
import type {
  Alias,
  FromItem,
  FunctionCall,
  Generated,
  Join,
  QueryBody,
  QueryTree,
} from "./parser/tree.ts";
import { refuse } from "./refusal.ts";
import { type Attribute, dottedName, resolve, sameName } from "./scope.ts";
import { nestsSelect, sqlList, typed, type TypedSql } from "./value.ts";

/** What surrounds a query. */
export interface Enclosing extends Pick<SqlClause, "constants" | "room"> {
  table(name: string): Relation;
  /** None for a table that does not exist. */
  fieldsIfAny(name: string): readonly Field[];
  /** What WITH has defined, by lower-case name. */
  readonly commonTables: ReadonlyMap<string, Relation>;
  /** The columns of the enclosing query, which Spark lets a subquery use in its WHERE. */
  readonly outer: readonly Attribute[];
  /** An identifier that is not yet in use. */
  newName(): string;
  /** The relation's SQL is in parentheses, and has its `fields` in order under other names. */
  query(body: QueryBody, enclosing: Enclosing): Relation;
  exists(query: QueryTree, enclosing: Enclosing): TypedSql;
}

/** What follows FROM, and the columns that it brings into scope. */
export interface Input {
  readonly sql: string;
  readonly columns: readonly Attribute[];
}

/** A clause that judges each row of these columns. */
export function clauseOver(inputs: readonly Attribute[], enclosing: Enclosing): SqlClause {
  return {
    scope: [inputs],
    inputs,
    shared: inputs,
    constants: enclosing.constants,
    room: enclosing.room,
    subquery: (query, outer) => enclosing.query(query, { ...enclosing, outer }),
    exists: (query, outer) => enclosing.exists(query, { ...enclosing, outer }),
  };
}

/**
 * The condition of a WHERE, ON or HAVING. DuckDB applies its parts in any order, and joins on them.
 * So a part that others may guard goes in a CASE, which applies them as they are written.
 */
export function filterSql(filter: TypedSql): string {
  const parts = partsIfTrue(condition(filter)).map(({ sql }) => sql);
  const last = parts.findLastIndex(needsGuard);
  if (last < 1) return parts.join(" AND ");
  const guarded = parts.slice(0, last + 1).filter((part) => needsGuard(part) || !nestsSelect(part));
  const free = parts.filter((part) => !needsGuard(part));
  return [...free, `CASE WHEN ${guarded.join(" AND ")} THEN true ELSE false END`].join(" AND ");
}

export function input(source: FromItem, enclosing: Enclosing): Input {
  switch (source.kind) {
    case "table": {
      const { path, alias } = source;
      const common = path.length === 1 && enclosing.commonTables.get(path[0].toLowerCase());
      const rows = renamed(common || enclosing.table(dottedName(path)), alias);
      return named(rows, alias ? [alias.name] : path, enclosing);
    }
    case "derived": {
      const rows = enclosing.query(source.body, { ...enclosing, outer: [] });
      return named(renamed(rows, source.alias), source.alias ? [source.alias.name] : [], enclosing);
    }
    case "generated":
      return generated(source, enclosing);
    case "join":
      return join(source, enclosing);
  }
}

/** Gives every column a name that no other has, so that DuckDB has nothing to resolve. */
export function named(
  { sql, fields }: Relation,
  qualifier: readonly string[],
  { newName }: Enclosing,
): Input {
  const columns = fields.map((field) => ({ ...field, qualifier, sql: newName() }));
  return { sql: `${sql} AS ${newName()}(${columns.map(({ sql }) => sql)})`, columns };
}

export function renamed({ sql, fields }: Relation, alias?: Alias): Relation {
  return { sql, fields: withNames(fields, alias?.columns ?? []) };
}

export function withNames<Named extends Field>(
  fields: readonly Named[],
  names: readonly string[],
): readonly Named[] {
  if (names.length === 0) return fields;
  if (names.length !== fields.length) {
    throw new Error(`${names.length} names are given to ${fields.length} columns`);
  }
  return fields.map((field, i) => ({ ...field, name: names[i] }));
}

function join(node: Join, enclosing: Enclosing): Input {
  const { type, on, using } = node;
  const [left, right] = [node.left, node.right].map((side) => input(side, enclosing));
  const both = [...left.columns, ...right.columns];
  const keys = using.map((name) => ({
    name,
    sides: [left, right].map(({ columns }) => resolve([name], [columns])),
  }));
  const matching = on
    ? filterSql(expression(on, clauseOver(both, enclosing)))
    : keys.map(({ sides: [a, b] }) => compare(a, "=", b).sql).join(" AND ") || "true";

  const merged = keys.map(({ name, sides }): Attribute => {
    if (type !== "FULL") return { ...sides[type === "RIGHT" ? 1 : 0], name, qualifier: [] };
    const [a, b] = unify("USING", sides);
    return { sql: `coalesce(${a.sql}, ${b.sql})`, type: a.type, name, qualifier: [] };
  });
  const kept = (type === "SEMI" || type === "ANTI" ? left.columns : both).map((column) =>
    keys.some(({ name }) => sameName(name, column.name)) ? { ...column, isHidden: true } : column
  );
  const joined = node.right.kind === "join" ? `(${right.sql})` : right.sql;
  return {
    sql: `${left.sql} ${type} JOIN ${joined} ON ${matching}`,
    columns: [...merged, ...kept],
  };
}

function generated({ left, call, alias }: Generated, enclosing: Enclosing): Input {
  const { sql, columns } = left ? input(left, enclosing) : { sql: "(SELECT 1)", columns: [] };
  const clause = clauseOver(columns, enclosing);
  const made = call.name === "range"
    ? range(call, clause)
    : explosion(call, clause) ?? refuse(`${call.name} in FROM`);
  const added = withNames(made, alias?.columns ?? [])
    .map((column) => ({
      ...column,
      qualifier: alias ? [alias.name] : [],
      sql: enclosing.newName(),
    }));
  const list = made.map(({ sql }, i) => `${sql} AS ${added[i].sql}`);
  return { sql: `(SELECT *, ${list} FROM ${sql})`, columns: [...columns, ...added] };
}

function range({ name, args }: FunctionCall, clause: SqlClause): Attribute[] {
  const bounds = fitted(name, args.map((arg) => expression(arg, clause)), [
    "bigint",
    "bigint?",
    "bigint?",
  ]);
  return [{ name: "id", type: "bigint", qualifier: [], sql: `unnest(range(${sqlList(bounds)}))` }];
}

/** The columns that `explode` or one of its kind makes, for a select list. */
export function explosion(
  { name, args }: FunctionCall,
  clause: SqlClause,
): Attribute[] | undefined {
  const [isExplosion, hasPositions, isOuter] = name.match(/^(pos)?explode(_outer)?$/) ?? [];
  if (!isExplosion || args.length !== 1) return undefined;
  const value = expression(args[0], clause);
  const lists: Record<string, TypedSql> = isMap(value)
    ? { key: mapPart("key", value), value: mapPart("value", value) }
    : { col: argument(name, value, "array") };
  const [{ sql }] = Object.values(lists);
  const positions = typed(`range(len(${sql}))`, { kind: "array", element: "int" });
  return Object.entries({ ...hasPositions && { pos: positions }, ...lists }).map((
    [name, list],
  ) => ({
    name,
    type: elementType(list),
    qualifier: [],
    sql: `unnest(${isOuter ? `if(len(${list.sql}) > 0, ${list.sql}, [NULL])` : list.sql})`,
  }));
}
