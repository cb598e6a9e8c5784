// FROM and its joins.
import { sparkIdentifier } from "../../dsl/sql/names.ts";
import type { Relation } from "../duckdb/types.ts";
import { compare, unify } from "./coercion.ts";
import { condition, expression } from "./expression.ts";
import { kindOf, type Node, only, refuseSyntax } from "./parser.ts";
import { contextOf, type Environment, query } from "./query.ts";
import { type Column, columnsUnder, resolve, sameName } from "./scope.ts";
import { refuse } from "./value.ts";

/** What follows FROM, and the columns that it brings into scope. */
export interface Input {
  readonly sql: string;
  readonly columns: readonly Column[];
}

const JOINS: Readonly<Record<string, string>> = {
  Implicit: "INNER",
  Cross: "INNER",
  Inner: "INNER",
  Left: "LEFT",
  Right: "RIGHT",
  Full: "FULL",
  Semi: "SEMI",
  LeftSemi: "SEMI",
  Anti: "ANTI",
  LeftAnti: "ANTI",
};

export function from(select: Node, environment: Environment): Input {
  const [first, ...others] = only(select.from, "expressions").expressions;
  const joins: Node[] = [
    ...others.map((node: Node) => ({ this: node, kind: "Implicit" })),
    ...select.joins,
  ];
  // A comma binds more loosely than JOIN, which the parser's flat list does not show.
  const comma = joins.findIndex(({ kind }) => kind === "Implicit");
  if (comma >= 0 && joins.slice(comma).some(({ kind }) => kind !== "Implicit")) {
    refuse("a JOIN after a comma in FROM");
  }
  return joins.reduce<Input>(
    (left, node) => join(left, node, environment),
    input(first, environment),
  );
}

/** Gives every column a name that no other has, so that DuckDB has nothing to resolve. */
export function named(
  { sql, fields }: Relation,
  qualifier: readonly string[],
  environment: Environment,
): Input {
  const alias = environment.newName();
  const columns = fields.map((field) => ({
    ...field,
    qualifier,
    sql: environment.newName(field.name),
  }));
  return { sql: `${sql} AS ${alias}(${columns.map(({ sql }) => sql)})`, columns };
}

export function renamed({ sql, fields }: Relation, aliases: readonly Node[]): Relation {
  if (aliases.length === 0) return { sql, fields };
  if (aliases.length !== fields.length) {
    throw new Error(`${aliases.length} names are given to ${fields.length} columns`);
  }
  return { sql, fields: fields.map(({ type }, i) => ({ name: aliases[i].name, type })) };
}

function tablePath({ catalog, schema, name }: Node): string[] {
  return [catalog, schema, name].filter(Boolean).map((part) => part.name);
}

/** The name in a table node, as Spark SQL. */
export function tableName(table: Node): string {
  return tablePath(table).map((text) => sparkIdentifier({ text, isQuoted: false })).join(".");
}

function input(node: Node, environment: Environment): Input {
  const kind = kindOf(node);
  const { alias, column_aliases = [], ...rest } = node[kind];
  let relation: Relation;
  let path: string[] = [];
  if (kind === "table") {
    path = tablePath(only(rest, "catalog", "schema", "name"));
    const common = path.length === 1 && environment.commonTables.get(path[0].toLowerCase());
    relation = common || environment.table(tableName(rest));
  } else if (kind === "subquery" || kind === "values") {
    relation = query({ [kind]: rest }, { ...environment, outer: [] });
  } else refuseSyntax(`${kind} in FROM`);
  return named(renamed(relation, column_aliases), alias ? [alias.name] : path, environment);
}

function join(left: Input, node: Node, environment: Environment): Input {
  const { kind, on, using = [] } = only(node, "this", "kind", "on", "using");
  const type = JOINS[kind] ?? refuseSyntax(`${kind} join`);
  const right = input(node.this, environment);
  const both = [...left.columns, ...right.columns];
  const keys = (using as Node[]).map(({ name }) => ({
    name,
    sides: [left, right].map(({ columns }) => resolve([name], [columns])),
  }));
  const matching = on
    ? condition(on, contextOf([both], environment))
    : keys.map(({ sides: [a, b] }) => compare(a, "=", b).sql).join(" AND ") || "true";

  const merged = keys.map(({ name, sides }): Column => {
    if (type !== "FULL") return { ...sides[type === "RIGHT" ? 1 : 0], name, qualifier: [] };
    const [a, b] = unify("USING", sides);
    return { sql: `coalesce(${a.sql}, ${b.sql})`, type: a.type, name, qualifier: [] };
  });
  const kept = (type === "SEMI" || type === "ANTI" ? left.columns : both).map((column) =>
    keys.some(({ name }) => sameName(name, column.name)) ? { ...column, isHidden: true } : column
  );
  return {
    sql: `${left.sql} ${type} JOIN ${right.sql} ON ${matching}`,
    columns: [...merged, ...kept],
  };
}

/** The columns that a `*` stands for. */
export function expandStar(star: Node, columns: readonly Column[]): Column[] {
  const { table, except } = only(star, "table", "except");
  const chosen = columnsUnder(table ? table.name.split(".") : [], columns);
  if (chosen.length === 0) refuse(`${table ? `${table.name}.` : ""}* where it names no table`);
  const dropped = (except ?? []).map(({ name }: Node) => resolve([name], [chosen]).sql);
  return chosen.filter(({ sql }) => !dropped.includes(sql));
}

export function inlineRows(values: Node, environment: Environment): Relation {
  const rows = (only(values, "expressions").expressions as Node[]).map((row) =>
    (row.expressions as Node[]).map((node) => expression(node, contextOf([], environment)))
  );
  if (rows.some((row) => row.length !== rows[0].length)) refuse("VALUES of unequal lengths");
  const columns = rows[0].map((_, i) => {
    const column = rows.map((row) => row[i]).filter(({ type }) => type !== "void");
    if (new Set(column.map(({ type }) => type === "string")).size > 1) {
      refuse("VALUES of mixed types");
    }
    return unify("VALUES", rows.map((row) => row[i]));
  });
  return {
    sql: `(VALUES ${rows.map((_, i) => `(${columns.map((column) => column[i].sql)})`)})`,
    fields: columns.map(([{ type }], i) => ({ name: `col${i + 1}`, type })),
  };
}
