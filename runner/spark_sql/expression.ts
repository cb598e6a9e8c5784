// Spark expressions as DuckDB SQL. A kind of node that is not listed here is refused.
import { decimal, type Relation, type SqlType } from "../duckdb/types.ts";
import { arithmetic, DIVISION_BY_ZERO, type Operator } from "./arithmetic.ts";
import { call } from "./calls.ts";
import { cast, tryCast } from "./casts.ts";
import { argument, comparable, compare, unify } from "./coercion.ts";
import { dateArithmetic, interval, isTemporal } from "./dates.ts";
import { concat, FUNCTIONS, inCase, subscript } from "./functions.ts";
import { numberLiteral } from "./literals.ts";
import { kindOf, type Node, only, refuseSyntax, stringOf } from "./parser.ts";
import { like, rlike } from "./patterns.ts";
import { fieldOf, resolve, type Scope } from "./scope.ts";
import {
  literalText,
  refuse,
  refuseTypes,
  refusingRows,
  stringLiteral,
  truth,
  typed,
  type Value,
} from "./value.ts";

export interface Context {
  readonly scope: Scope;
  /** What the names inside an aggregate or window may mean, where that is less. */
  readonly rowScope?: Scope;
  /** Translates a nested query, whose columns come out under the names of its `fields`. */
  subquery(query: Node): Relation;
}

const COMPARISONS: Readonly<Record<string, string>> = {
  eq: "=",
  neq: "<>",
  lt: "<",
  lte: "<=",
  gt: ">",
  gte: ">=",
  null_safe_eq: "IS NOT DISTINCT FROM",
  null_safe_neq: "IS DISTINCT FROM",
};

const OPERATORS: Readonly<Record<string, Operator>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  mod: "%",
};

export function condition(node: Node, context: Context): string {
  const value = expression(node, context);
  return value.type === "boolean" ? value.sql : refuseTypes("a condition", [value]);
}

/** A condition of which it only matters whether it is true. */
export function predicate(node: Node, context: Context): string {
  const kind = kindOf(node);
  const { left, right, this: inner } = node[kind];
  if (kind === "and" || kind === "or") {
    return logical(kind, predicate(left, context), predicate(right, context)).sql;
  }
  if (kind === "paren") return predicate(inner, context);
  return kind === "in" ? membership(node.in, context).sql : condition(node, context);
}

export function expression(node: Node, context: Context): Value {
  const kind = kindOf(node);
  const fields: Node = node[kind];
  const valueOf = (node: Node): Value => expression(node, context);
  const textOf = (node: Node): Value => argument(kind, valueOf(node), "string");
  const operands = (): Value[] => [only(fields, "left", "right").left, fields.right].map(valueOf);
  const negatable = ({ sql }: Value): Value => truth(fields.not ? `NOT ${sql}` : sql);

  const path = pathOf(node);
  if (path) return resolve(path, context.scope);
  if (kind in COMPARISONS) {
    const [left, right] = operands();
    return compare(left, COMPARISONS[kind], right);
  }
  if (kind in OPERATORS) {
    const [left, right] = operands();
    const operator = OPERATORS[kind];
    return (operator === "+" || operator === "-") && [left, right].some(isTemporal)
      ? dateArithmetic(left, operator, right)
      : arithmetic(left, operator, right);
  }
  switch (kind) {
    case "null":
      return typed("NULL", "void");
    case "boolean":
      return truth(String(fields.value));
    case "literal":
      return literal(fields);
    case "interval":
      return intervalLiteral(only(fields, "this", "unit"));
    case "paren":
      return valueOf(only(fields, "this").this);
    case "dot":
      return fieldOf(valueOf(only(fields, "this", "field").this), fields.field.name);
    case "subscript":
      return subscript(valueOf(only(fields, "this", "index").this), valueOf(fields.index));
    case "neg":
      return negative(only(fields, "this").this, context);
    case "int_div":
      return arithmetic(valueOf(fields.this), "div", valueOf(fields.expression));
    case "concat":
      return concat("||", operands());
    case "not":
      return truth(`NOT ${condition(only(fields, "this").this, context)}`);
    case "and":
    case "or":
      return logical(kind, condition(fields.left, context), condition(fields.right, context));
    case "is_null":
      return negatable(truth(`${valueOf(only(fields, "this", "not").this).sql} IS NULL`));
    case "is_true":
    case "is_false":
      return negatable(truth(`${condition(fields.this, context)} IS ${kind === "is_true"}`));
    case "between": {
      const value = valueOf(only(fields, "this", "low", "high", "not").this);
      const low = compare(value, ">=", valueOf(fields.low));
      return negatable(truth(`${low.sql} AND ${compare(value, "<=", valueOf(fields.high)).sql}`));
    }
    case "in": {
      const found = membership(fields, context);
      // Spark may give false here where SQL has NULL.
      const doubt = "IN (SELECT …) with a NULL, other than directly in WHERE";
      return fields.query ? refusingRows(`${found.sql} IS NULL`, doubt, found) : found;
    }
    case "like":
    case "i_like": {
      const { left, right, escape } = only(fields, "left", "right", "escape");
      const [value, pattern] = [left, right].map(textOf)
        .map((side) => kind === "like" ? side : inCase("lower", side));
      return like(value, pattern, escape ? literalText(valueOf(escape), "ESCAPE") : undefined);
    }
    case "regexp_like":
      return rlike(textOf(only(fields, "this", "pattern").this), valueOf(fields.pattern));
    case "case":
      return caseWhen(only(fields, "operand", "whens", "else_"), context);
    case "cast":
    case "try_cast":
      only(fields, "this", "to", "double_colon_syntax");
      return (kind === "cast" ? cast : tryCast)(valueOf(fields.this), typeNamed(fields.to));
    case "extract": {
      const part = String(only(fields, "this", "field").field).toLowerCase();
      const value = valueOf(fields.this);
      const isPlain = /^(year|quarter|month|day|hour|minute)$/.test(part) && isTemporal(value);
      return isPlain ? FUNCTIONS.get(part)!(part, [value]) : refuse("this use of EXTRACT");
    }
    case "exists":
      return negatable(truth(`EXISTS ${context.subquery(only(fields, "this", "not").this).sql}`));
    case "subquery":
      return singleColumn(context.subquery(node));
    case "function":
    case "aggregate_function":
    case "window_function":
      return call(node, context);
  }
  refuseSyntax(kind);
}

/** The parts of a dotted name, if that is what the node is. */
export function pathOf({ column, dot }: Node): string[] | undefined {
  if (column) {
    return [only(column, "table", "name").table, column.name].filter(Boolean).map(({ name }) =>
      name
    );
  }
  const start = dot && pathOf(dot.this);
  return start && [...start, dot.field.name];
}

function literal(fields: Node): Value {
  const { literal_type: type, value } = fields;
  if (type === "number") return numberLiteral(value);
  if (type === "string") return stringLiteral(stringOf(fields));
  if (type === "date" || type === "timestamp") return cast(stringLiteral(stringOf(fields)), type);
  refuseSyntax(`${type} literal`);
}

function intervalLiteral({ this: amount, unit }: Node): Value {
  const written = amount.neg?.this.literal ?? amount.literal ?? refuse("a computed INTERVAL");
  const words = `${amount.neg ? "-" : ""}${stringOf(written)} ${unit ? unit.unit : ""}`;
  const [, count, name] = words.match(/^(-?\d+) +(second|minute|hour|day|week|month|year)s? *$/i) ??
    refuse("an INTERVAL other than a whole number of one unit");
  return interval(numberLiteral(count), name.toLowerCase());
}

function negative(operand: Node, context: Context): Value {
  if (operand.literal?.literal_type === "number") return numberLiteral(`-${operand.literal.value}`);
  const { sql, type } = argument("-", expression(operand, context), "number");
  return typed(`-${sql}`, type);
}

/** Spark skips the right side once the left decides, and `n = 0 OR total / n > 1` relies on it. */
function logical(operator: "and" | "or", left: string, right: string): Value {
  const both = `${left} ${operator} ${right}`;
  if (!right.includes(DIVISION_BY_ZERO) && !right.includes("list_extract")) return truth(both);
  const decisive = operator === "or";
  return truth(`CASE WHEN ${left} IS ${decisive} THEN ${decisive} ELSE ${both} END`);
}

function membership(fields: Node, context: Context): Value {
  const { this: needle, expressions, query, not } = only(
    fields,
    "this",
    "expressions",
    "query",
    "not",
  );
  const operator = not ? "NOT IN" : "IN";
  const value = expression(needle, context);
  if (query) {
    const rows = context.subquery(query);
    const [wanted, found] = comparable("IN", [value, { ...singleColumn(rows), sql: "member" }]);
    return truth(
      `${wanted.sql} ${operator} (SELECT ${found.sql} FROM ${rows.sql} AS members(member))`,
    );
  }
  if (expressions.length === 0) refuse("IN ()");
  const listed = expressions.map((node: Node) => expression(node, context));
  const [wanted, ...members] = comparable("IN", [value, ...listed]);
  return truth(`${wanted.sql} ${operator} (${members.map(({ sql }) => sql).join(", ")})`);
}

function singleColumn({ sql, fields }: Relation): Value {
  if (fields.length !== 1) refuse(`a subquery with ${fields.length} columns where one is meant`);
  return { sql, type: fields[0].type };
}

function caseWhen({ operand, whens, else_ }: Node, context: Context): Value {
  const tests = (whens as Node[][]).map(([when]) =>
    condition(operand ? { eq: { left: operand, right: when } } : when, context)
  );
  const outcomes = [...(whens as Node[][]).map(([, then]) => then), else_ ?? { null: {} }];
  const results = unify("CASE", outcomes.map((node) => expression(node, context)));
  const branches = tests.map((test, i) => `WHEN ${test} THEN ${results[i].sql}`);
  return {
    sql: `CASE ${branches.join(" ")} ELSE ${results.at(-1)!.sql} END`,
    type: results[0].type,
  };
}

const TYPE_NAMES: Readonly<Record<string, SqlType>> = {
  boolean: "boolean",
  tiny_int: "tinyint",
  small_int: "smallint",
  int: "int",
  big_int: "bigint",
  long: "bigint",
  float: "float",
  double: "double",
  string: "string",
  // The parser's name for `::string`.
  text: "string",
  date: "date",
  timestamp: "timestamp",
  timestampntz: "timestamp_ntz",
};

function typeNamed(type: Node): SqlType {
  const name = (type.name ?? type.data_type).toLowerCase();
  if (name === "decimal") {
    return decimal(type.precision ?? 10, type.scale ?? 0);
  }
  only(type, "data_type", "name", "integer_spelling");
  return TYPE_NAMES[name] ?? refuse(`a cast to ${name.replace("_", "")}`);
}
