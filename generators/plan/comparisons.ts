// Exact comparisons of values whose types only the data may know.
//
// Spark's implicit casts round, truncate or throw, by type and ANSI mode. So the SQL branches on
// `typeof`, which Spark folds away before it reads a row. Every branch must be valid for every type.
import {
  type Constant,
  DECIMAL_DIGITS,
  isNow,
  isNumeric,
  parseBound,
} from "../../dsl/model/bounds.ts";
import type { AcceptedValuesTest } from "../../dsl/model/model.gen.ts";
import { spelling } from "../../dsl/model/phrases.ts";
import { sqlString } from "../../dsl/sql/text.ts";
import type { Operand } from "./rows.ts";

export function isText(sql: string): string {
  return `typeof(${sql}) LIKE 'string%'`;
}

/** The number as it prints, so the FLOAT 0.1 is 0.1. NULL for anything that is no number. */
export function asPrinted(sql: string, type: string): string {
  return `try_cast(string(${sql}) AS ${type})`;
}

function literal({ kind, text }: Constant): string {
  if (kind === "decimal" || isNow({ kind, text })) return text;
  return kind === "double" ? `${text}D` : `${kind.toUpperCase()} '${text}'`;
}

/** Numbers are equal by value, and text equals a number only if the number prints as that text. */
export function sameValue(left: Operand, operator: "=" | "<=>", right: Operand): string {
  const [a, b] = [left.sql, right.sql];
  const plain = `${a} ${operator} ${b}`;
  const [one, other] = [left, right].map(({ type }) => type?.replace(/^\w*int$/, "int"));
  if (one !== undefined && one === other) return plain;
  const [x, y] = [a, b].map((sql) => asPrinted(sql, "DECIMAL(38, 18)"));
  return `CASE
    WHEN typeof(${a}) = typeof(${b})
      OR typeof(${a}) LIKE '%int' AND typeof(${b}) LIKE '%int'
      THEN ${plain}
    WHEN ${isText(a)} OR ${isText(b)}
      THEN string(${a}) ${operator} string(${b})
    ELSE ${plain} AND ${x}
      <=> ${y}
  END`;
}

/** The digits before and after the point. */
function digitsOf({ text }: Constant): [number, number] {
  const [whole, fraction = ""] = text.replace(/^-?0*/, "").split(".");
  return [whole.length, fraction.length];
}

/** The decimal type of the finest scale that still holds all the constants. */
function finestDecimal(constants: readonly Constant[]): string {
  const whole = constants.reduce((most, each) => Math.max(most, digitsOf(each)[0]), 0);
  return `DECIMAL(${DECIMAL_DIGITS}, ${DECIMAL_DIGITS - whole})`;
}

/** Whether Spark compares a value of this type with the constant without rounding either. */
function isExactFor(type: string | undefined, constant: Constant): boolean {
  if (type === undefined || constant.kind !== "decimal") return type === constant.kind;
  const [whole, fraction] = digitsOf(constant);
  if (type === "double") return whole + fraction <= 15;
  const [, precision, scale] =
    type.replace(/^\w*int$/, "decimal(20,0)").match(/^decimal\((\d+),(\d+)/)?.map(Number) ?? [];
  return Math.max(precision - scale, whole) + Math.max(scale, fraction) <= DECIMAL_DIGITS;
}

/** A bound, and how a value beyond it and one inside it compare with it. */
interface Edge {
  readonly bound: Constant;
  readonly beyond: "<" | ">";
  readonly inside: ">=" | "<=";
}

/** Whether a value that is not NULL lies outside inclusive bounds. NaN does. */
export function isOutside(
  { sql, type }: Operand,
  { min_value, max_value }: { min_value?: string; max_value?: string },
): string {
  const edges: Edge[] = [];
  if (min_value) edges.push({ bound: parseBound(min_value)!, beyond: "<", inside: ">=" });
  if (max_value) edges.push({ bound: parseBound(max_value)!, beyond: ">", inside: "<=" });
  const isDeclared = edges.every(({ bound }) => isExactFor(type, bound));
  // A plain comparison may round a value onto the bound, unless that is a small whole number.
  const isPlain = isDeclared || edges.every(({ bound }) => /^-?\d{1,7}$/.test(bound.text));
  const beyond = edges.map((edge) =>
    `${sql} ${edge.beyond}${isPlain ? "" : "="} ${literal(edge.bound)}`
  );
  // NaN is above every number, so only a maximum catches it.
  const missesNaN = !max_value && isNumeric(edges[0].bound);
  if (isDeclared) {
    if (missesNaN && type === "double") beyond.push(`isnan(${sql})`);
    return beyond.length > 1 ? `(${beyond.join(" OR ")})` : beyond[0];
  }
  if (missesNaN) beyond.push(`typeof(${sql}) IN ('float', 'double') AND isnan(${sql})`);

  // It says nothing of text, or of a decimal with 30 places. Spark can push it down, so it goes first.
  const needsCare = `typeof(${sql}) RLIKE '^string|,3[0-9]'`;
  const exactly = `NOT coalesce(\n      ${isInside(sql, edges).join("\n      AND ")}, false)`;
  return isPlain
    ? `CASE\n    WHEN ${needsCare} THEN ${exactly}\n    ELSE ${beyond.join(" OR ")}\n  END`
    : `if(${needsCare}, true, ${beyond.join(" OR ")})\n    AND ${exactly}`;
}

/** The conditions that a value between the edges meets, compared exactly. */
function isInside(sql: string, edges: readonly Edge[]): string[] {
  if (!isNumeric(edges[0].bound)) {
    // A date bound takes in its whole day.
    return edges.map(({ bound, inside }) =>
      `try_cast(${sql} AS ${bound.kind.toUpperCase()}) ${inside} ${literal(bound)}`
    );
  }
  const comparisons = edges.flatMap(({ bound, inside }) => {
    const bySize = `${asPrinted(sql, "DOUBLE")} ${inside} ${bound.text}D`;
    if (bound.kind === "double") return bySize;
    // A value that overflows the decimal is settled by its size.
    const decimal = asPrinted(sql, finestDecimal([bound]));
    return [bySize, `coalesce(${decimal} ${inside} ${bound.text}, true)`];
  });
  // A cast to DOUBLE alone would accept "NaN" and "30d".
  return [`string(${sql}) RLIKE '^[0-9.eE+ -]+$|Infinity'`, ...comparisons];
}

/** Whether a value that is not NULL is one of `values`, by the rules of `sameValue`. */
export function isListed({ sql, type }: Operand, values: AcceptedValuesTest["values"]): string {
  const texts = values.map(spelling);
  const numbers = values.flatMap((value, index) =>
    typeof value === "object" || typeof value === "number" ? parseBound(texts[index]) ?? [] : []
  );
  const among = (value: string, items: string[]): string => `${value} IN (${items.join(", ")})`;
  if (type === "string") return among(sql, texts.map(sqlString));
  if (numbers.length === values.length && numbers.every((each) => isExactFor(type, each))) {
    return among(sql, numbers.map(literal));
  }

  const ways = [among(`string(${sql})`, texts.map(sqlString))];
  // YAML keeps the spelling of `True`.
  const booleans = texts.filter((text) => /^(True|TRUE|False|FALSE)$/.test(text));
  if (booleans.length > 0) {
    const printed = booleans.map((text) => sqlString(text.toLowerCase()));
    ways.push(`typeof(${sql}) = 'boolean' AND ${among(`string(${sql})`, printed)}`);
  }
  if (numbers.length > 0) {
    const byValue = [
      `typeof(${sql}) RLIKE '^(decimal|float|double|[a-z]*int$)'`,
      among(asPrinted(sql, "DOUBLE"), numbers.map(({ text }) => `${text}D`)),
    ];
    if (numbers.every(({ kind }) => kind === "decimal")) {
      const byDigits = among(asPrinted(sql, finestDecimal(numbers)), numbers.map(literal));
      byValue.push(`coalesce(${byDigits}, true)`);
    }
    ways.push(byValue.join("\n      AND "));
  }
  return ways.length === 1 ? ways[0] : `(${ways.join("\n    OR ")})`;
}
