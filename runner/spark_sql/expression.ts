// Spark expressions as DuckDB SQL.
import { plural } from "../../dsl/source/diagnostic.ts";
import { text } from "../duckdb/sql.ts";
import type { Relation } from "../duckdb/types.ts";
import { cast, tryCast } from "./casts.ts";
import type { SqlClause } from "./clause.ts";
import { argument, comparable } from "./coercion.ts";
import { FUNCTIONS } from "./functions.ts";
import { elementType, HIGHER_ORDER, struct } from "./functions/collections.ts";
import { intervalLiteral } from "./functions/dates.ts";
import { choice, condition, connective } from "./functions/logic.ts";
import { numberLiteral } from "./literals.ts";
import {
  callOf,
  type CaseWhen,
  type Expression,
  type FunctionCall,
  membersOf,
} from "./parser/tree.ts";
import { orRefusal, Refusal, refusalOf, refuse } from "./refusal.ts";
import { type Attribute, expandStar, fieldOf, resolve } from "./scope.ts";
import { summary } from "./summaries.ts";
import { factOf, once, sqlList, stringLiteral, truth, typed, type TypedSql } from "./value.ts";

export function expression(node: Expression, clause: SqlClause): TypedSql {
  const { constants } = clause;
  const earlier = constants.length;
  const value = translate(node, clause);
  if ((node.kind === "call" || node.kind === "cast") && isConstant(node)) {
    constants.splice(earlier, Infinity, value.sql);
  }
  if (value.sql.length > clause.room) refuse("an expression that repeats its parts so often");
  return value;
}

function isConstant(node: Expression): boolean {
  if (node.kind === "call") return FUNCTIONS.has(node.name) && node.args.every(isConstant);
  if (node.kind === "cast") return isConstant(node.value);
  return node.kind === "constant" || node.kind === "number" || node.kind === "interval";
}

function translate(node: Expression, clause: SqlClause): TypedSql {
  const valueOf = (node: Expression): TypedSql => expression(node, clause);
  switch (node.kind) {
    case "name":
      return isClock(node.path, clause)
        ? valueOf(callOf(node.path[0].toLowerCase()))
        : resolve(node.path, clause.scope);
    case "constant":
      if (node.value === null) return typed("NULL", "void");
      return typeof node.value === "string" ? stringLiteral(node.value) : truth(String(node.value));
    case "number":
      return numberLiteral(node.text);
    case "interval":
      return intervalLiteral(node.text);
    case "cast":
    case "try_cast": {
      // As no literal, a value that does not fit fails only where it is computed.
      const value = { ...valueOf(node.value), literal: undefined };
      return (node.kind === "cast" ? cast : tryCast)(value, node.to);
    }
    case "field":
      return fieldOf(valueOf(node.struct), node.name);
    case "and":
    case "or": {
      const operands = node.operands.map((operand) => orRefusal(() => condition(valueOf(operand))));
      const decisive = node.kind === "or";
      const isDecided = operands.some((each) =>
        !(each instanceof Refusal) && each.fact === decisive
      );
      return isDecided ? factOf(decisive) : connective(node.kind, operands.map(needed));
    }
    case "case":
      return caseWhen(node, clause);
    case "subquery":
      return singleValue(clause.subquery(node.query, clause.shared));
    case "exists":
      return clause.exists(node.query, clause.shared);
    case "member":
      return membership(
        membersOf(node.value).map(valueOf),
        clause.subquery(node.query, clause.shared),
      );
    case "call":
      return call(node, clause);
    default:
      refuse(`${node.kind === "star" ? "*" : `this ${node.kind}`} where a value is meant`);
  }
}

/** These need no brackets, unless a column has their name. */
function isClock(path: readonly string[], { scope }: SqlClause): boolean {
  const pattern = /^current_(date|timestamp)$/i;
  return pattern.test(path.join(".")) && !scope.flat().some(({ name }) => pattern.test(name));
}

function needed(value: TypedSql | Refusal): TypedSql {
  if (value instanceof Refusal) throw value;
  return value;
}

function call(node: FunctionCall, clause: SqlClause): TypedSql {
  const { name, args } = node;
  const valueOf = (node: Expression): TypedSql => expression(node, clause);
  const [array, lambda] = args;
  const higherOrder = HIGHER_ORDER.get(name);
  const scalar = FUNCTIONS.get(name);
  const isIf = name === "if" && args.length === 3;
  if (!scalar && !higherOrder && !isIf && name !== "struct") {
    return summary(node, clause, expression);
  }
  if (node.isDistinct || node.filter || node.over || node.ignoresNulls) {
    refuse(`these clauses on ${name}`);
  }
  if (isIf) {
    const [when, then, otherwise] = args;
    return caseWhen({ kind: "case", branches: [{ when, then }], otherwise }, clause);
  }
  if (scalar) return scalar(name, args.map(valueOf));
  if (!higherOrder) {
    const members = args.flatMap((arg, i) => itemColumns(arg, `col${i + 1}`, clause));
    return struct(members.map(({ name }) => name), members);
  }
  if (args.length !== 2 || lambda.kind !== "lambda" || lambda.parameters.length !== 1) {
    refuse(`${name} without a lambda of one parameter`);
  }
  const elements = argument(name, valueOf(array), "array");
  const sql = `parameter_${clause.scope.length}`;
  const parameter = { sql, type: elementType(elements), name: lambda.parameters[0], qualifier: [] };
  const body = expression(lambda.body, { ...clause, scope: [[parameter], ...clause.scope] });
  return higherOrder(elements, { sql: `lambda ${sql}: ${body.sql}`, type: body.type });
}

/** What an item of a select list or a struct stands for. It has the name `otherwise` if no other. */
export function itemColumns(item: Expression, otherwise: string, clause: SqlClause): Attribute[] {
  if (item.kind === "star") return expandStar(item, clause.inputs);
  if (item.kind === "alias" && item.names.length > 1) refuse("several names for one value");
  const { sql, type } = expression(item.kind === "alias" ? item.value : item, clause);
  const input = item.kind === "name" ? clause.inputs.find((input) => input.sql === sql) : undefined;
  return [{ sql, type, name: ownName(item) ?? otherwise, qualifier: input?.qualifier ?? [] }];
}

function ownName(item: Expression): string | undefined {
  if (item.kind === "alias") return item.names[0];
  if (item.kind === "field") return item.name;
  return item.kind === "name" ? item.path.at(-1) : undefined;
}

/** A branch that `typeof` rules out is never refused. */
function caseWhen({ operand, branches, otherwise }: CaseWhen, clause: SqlClause): TypedSql {
  // Spark lets a constant fail in a branch that no row takes.
  const valueOf = (node: Expression): TypedSql => expression(node, { ...clause, constants: [] });

  function build(...subject: TypedSql[]): TypedSql {
    const testOf = (when: Expression): TypedSql =>
      operand ? FUNCTIONS.get("=")!("CASE", [...subject, valueOf(when)]) : condition(valueOf(when));
    let isSettled = false;
    const outcomeOf = (node: Expression, isDead: boolean): TypedSql => {
      const value = orRefusal(() => valueOf(node));
      return isDead && value instanceof Refusal ? typed("NULL", "void") : needed(value);
    };
    const tests = branches.map(({ when }) => {
      const test = orRefusal(() => testOf(when));
      if (isSettled) return factOf(false);
      isSettled = needed(test).fact === true;
      return needed(test);
    });
    const outcomes = branches.map(({ then }, i) => outcomeOf(then, tests[i].fact === false));
    return choice(tests, [...outcomes, outcomeOf(otherwise, isSettled)]);
  }

  return operand ? once([valueOf(operand)], build) : build();
}

function membership(values: readonly TypedSql[], { sql, fields }: Relation): TypedSql {
  if (fields.length !== values.length) {
    throw new Error(
      `IN compares ${plural(values.length, "value")} with ${plural(fields.length, "column")}`,
    );
  }
  const members = fields.map(({ type }, i) => ({ sql: `member_${i}`, type }));
  const rows = `${sql} AS members(${sqlList(members)})`;
  const pairs = values.map((value, i) => comparable("IN", [value, members[i]]));
  const [[wanted, found]] = pairs;
  const exists = (test: string): string =>
    `EXISTS (SELECT 1 FROM ${rows} WHERE ${
      pairs.map(([a, b]) => `(${a.sql} = ${b.sql})${test}`).join(" AND ")
    })`;
  const isIn = pairs.length === 1
    ? `(${wanted.sql} IN (SELECT ${found.sql} FROM ${rows}))`
    : `CASE WHEN ${exists("")} THEN true WHEN NOT ${exists(" IS NOT FALSE")} THEN false END`;
  // Spark may give false here where SQL has NULL.
  const doubt = text(refusalOf("IN (SELECT …) with a NULL, other than directly in WHERE"));
  return {
    ...truth(`coalesce(${isIn}, error(${doubt}))`),
    ifTrue: [truth(pairs.length === 1 ? isIn : exists(""))],
    ifFalse: [truth(`NOT ${pairs.length === 1 ? isIn : exists(" IS NOT FALSE")}`)],
  };
}

/** Without the cast, DuckDB would take `x IN ((SELECT …))` for a list of rows. */
function singleValue({ sql, fields }: Relation): TypedSql {
  if (fields.length !== 1) refuse(`a subquery with ${fields.length} columns where one is meant`);
  return typed(sql, fields[0].type);
}
