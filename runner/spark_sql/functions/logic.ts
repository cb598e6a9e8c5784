// Comparisons, choices and casts. What `typeof` decides is decided here, before any row is read.
import { isInterval, isNested, sparkType, type SqlType } from "../../duckdb/types.ts";
import { cast } from "../casts.ts";
import { argument, comparable, compare, unify } from "../coercion.ts";
import {
  factOf,
  once,
  refuseTypes,
  SHORT,
  sqlList,
  truth,
  typed,
  type TypedSql,
} from "../value.ts";
import { DIVISION_BY_ZERO } from "./arithmetic.ts";
import { JSON_TEXT } from "./json.ts";
import { lazily, type ScalarFunction, takes } from "./signature.ts";

/** Whether a row can stop the query in the way that people guard against, as in `n > 0 AND 1 / n`. */
export function needsGuard(sql: string): boolean {
  return sql.includes(DIVISION_BY_ZERO) || sql.includes("list_extract");
}

export function partsIfTrue(condition: TypedSql): readonly TypedSql[] {
  return condition.ifTrue ?? [condition];
}

/** For where it only matters whether the condition is true. */
export function whenTrue(condition: TypedSql): string {
  return `(${partsIfTrue(condition).map(({ sql }) => sql).join(" AND ")})`;
}

/** Spark skips the rest once an operand decides. DuckDB does so only where it picks rows. */
export function connective(operator: "and" | "or", operands: readonly TypedSql[]): TypedSql {
  const decisive = operator === "or";
  if (operands.some(({ fact }) => fact === decisive)) return factOf(decisive);
  const open = operands.filter(({ fact }) => fact === undefined);
  if (open.length <= 1) return open[0] ?? factOf(!decisive);
  const joined = (sql: readonly string[]): TypedSql => truth(sql.join(` ${operator} `));
  const [ifTrue, ifFalse] = [open, open.map(not)].map((sides, i) =>
    decisive === (i === 0) ? [truth(sides.map(whenTrue).join(" OR "))] : sides.flatMap(partsIfTrue)
  );
  if (open.slice(1).every(({ sql }) => sql.length <= SHORT && !sql.includes("error("))) {
    return { ...joined(open.map(({ sql }) => sql)), ifTrue, ifFalse };
  }
  // In halves, so that a long list does not nest deeply.
  const [first, rest] = [open.slice(0, open.length / 2), open.slice(open.length / 2)]
    .map((half) => connective(operator, half));
  const guarded = once(
    [first],
    ({ sql }) =>
      truth(
        `CASE WHEN ${sql} IS ${decisive} THEN ${decisive} ELSE ${joined([sql, rest.sql]).sql} END`,
      ),
  );
  return { ...guarded, ifTrue, ifFalse };
}

/** CASE, with one more result than it has tests. Dead branches only count for the type. */
export function choice(tests: readonly TypedSql[], outcomes: readonly TypedSql[]): TypedSql {
  const results = unify("CASE", outcomes);
  const taken = tests.findIndex(({ fact }) => fact === true);
  const branches = (taken < 0 ? tests : tests.slice(0, taken)).flatMap((test, i) =>
    test.fact === false ? [] : `WHEN ${whenTrue(test)} THEN ${results[i].sql}`
  );
  const last = results.at(taken)!;
  if (branches.length === 0) return { ...last, literal: undefined };
  return { sql: `CASE ${branches.join(" ")} ELSE ${last.sql} END`, type: last.type };
}

/** The texts, if `typeof` gives some and literals the others. */
export function knownTexts(values: readonly TypedSql[]): string[] | undefined {
  const texts = values.map(({ fact, literal }) => fact ?? literal)
    .filter((known) => typeof known === "string");
  const isKnown = texts.length === values.length && values.some(({ fact }) => fact);
  return isKnown ? texts : undefined;
}

function comparison(operator: string, left: TypedSql, right: TypedSql): TypedSql {
  const [a, b] = /^(=|<=>)$/.test(operator) && knownTexts([left, right]) || [];
  return a === undefined ? compare(left, operator, right) : factOf(a === b);
}

function comparing(operator: string): ScalarFunction {
  return lazily(["any", "any"], (left, right) => comparison(operator, left, right));
}

function not({ sql, fact, ifTrue, ifFalse }: TypedSql): TypedSql {
  if (fact !== undefined) return factOf(!fact);
  return { ...truth(`NOT ${sql}`), ifTrue: ifFalse, ifFalse: ifTrue };
}

function isTrue(condition: TypedSql): TypedSql {
  if (condition.fact !== undefined) return condition;
  const sql = `CASE WHEN ${whenTrue(condition)} THEN true ELSE false END`;
  return { ...truth(sql), ifTrue: partsIfTrue(condition) };
}

function isIn(...values: TypedSql[]): TypedSql {
  const [known, ...listed] = knownTexts(values) ?? [];
  if (known !== undefined) return factOf(listed.includes(known));
  if (isNested(values[0].type)) {
    const [, ...members] = values;
    return once(
      [values[0]],
      (wanted) => connective("or", members.map((member) => compare(wanted, "=", member))),
    );
  }
  const [wanted, ...members] = comparable("IN", values);
  return truth(`${wanted.sql} IN (${sqlList(members)})`);
}

function coalesce(...args: TypedSql[]): TypedSql {
  const values = unify("coalesce", args);
  if (values.length === 2 && values[1].sql === "(false)") return isTrue(values[0]);
  return { sql: `coalesce(${sqlList(values)})`, type: values[0].type };
}

function isNull({ sql }: TypedSql): TypedSql {
  return truth(`${sql} IS NULL`);
}

function nullIf(a: TypedSql, b: TypedSql): TypedSql {
  return choice([compare({ ...a, literal: undefined }, "=", b)], [typed("NULL", a.type), a]);
}

const extreme: ScalarFunction = (name, args) => {
  // Unlike a comparison, these never read text as a number.
  const kinds = new Set(args.filter(({ type }) => type !== "void").map((v) => v.type === "string"));
  if (args.length < 2 || kinds.size > 1) refuseTypes(name, args);
  const values = comparable(name, args);
  return typed(`${name}(${sqlList(values)})`, values[0].type);
};

function typeOf(value: TypedSql): TypedSql {
  // Which fields an interval has is not kept.
  return isInterval(value.type) || value.type === JSON_TEXT
    ? refuseTypes("typeof", [value])
    : factOf(sparkType(value.type));
}

function castTo(type: SqlType): ScalarFunction {
  return lazily(["any"], (value) => cast({ ...value, literal: undefined }, type));
}

export const LOGIC: Record<string, ScalarFunction> = {
  "=, ==": comparing("="),
  "<>, !=": lazily(["any", "any"], (left, right) => not(comparison("=", left, right))),
  "<=>, equal_null": comparing("<=>"),
  "<": comparing("<"),
  "<=, !>": comparing("<="),
  ">": comparing(">"),
  ">=, !<": comparing(">="),
  between: takes(
    ["any", "any", "any"],
    (value, low, high) =>
      connective("and", [compare(value, ">=", low), compare(value, "<=", high)]),
  ),
  in: lazily(["any", "any", "any*"], isIn),
  not: lazily(["boolean"], not),
  "is null, isnull": lazily(["any"], isNull),
  "is unknown": lazily(["boolean"], isNull),
  isnotnull: lazily(["any"], (value) => not(isNull(value))),
  "is true": lazily(["boolean"], isTrue),
  "is false": lazily(["boolean"], ({ sql }) => truth(`${sql} IS false`)),

  coalesce: lazily(["any", "any*"], coalesce),
  "nvl, ifnull": lazily(["any", "any"], coalesce),
  nvl2: lazily(["any", "any", "any"], (value, yes, no) => choice([isNull(value)], [no, yes])),
  nullif: takes(["any", "any"], nullIf),
  nullifzero: takes(["any"], (value) => nullIf(value, typed("0", "int"))),
  zeroifnull: lazily(["any"], (value) => coalesce(value, typed("0", "int"))),
  "greatest, least": extreme,

  typeof: lazily(["any"], typeOf),
  string: castTo("string"),
  boolean: castTo("boolean"),
  int: castTo("int"),
  bigint: castTo("bigint"),
  float: castTo("float"),
  double: castTo("double"),
  date: castTo("date"),
  timestamp: castTo("timestamp"),
};

export function condition(value: TypedSql): TypedSql {
  const isText = value.type === "string";
  return isText ? refuseTypes("a condition", [value]) : argument("a condition", value, "boolean");
}
