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
  return `CASE
    WHEN typeof(${a}) = typeof(${b}) OR typeof(${a}) LIKE '%int' AND typeof(${b}) LIKE '%int'
      THEN ${plain}
    WHEN ${isText(a)} OR ${isText(b)}
      THEN string(${a}) ${operator} string(${b})
    ELSE ${plain} AND ${asPrinted(a, "DECIMAL(38, 18)")} <=> ${asPrinted(b, "DECIMAL(38, 18)")}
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

/** Whether a value that is not NULL lies outside inclusive bounds. NaN does. */
export function isOutside(
  { sql, type }: Operand,
  { min_value, max_value }: { min_value?: string; max_value?: string },
): string {
  const sides = [{ text: min_value, beyond: "<", inside: ">=" }, {
    text: max_value,
    beyond: ">",
    inside: "<=",
  }]
    .flatMap(({ text, ...side }) =>
      text === undefined ? [] : [{ bound: parseBound(text)!, ...side }]
    );
  const numeric = isNumeric(sides[0].bound);
  // NaN is above every number.
  const missesNaN = numeric && max_value === undefined;
  if (sides.every(({ bound }) => isExactFor(type, bound))) {
    const beyond = sides.map((side) => `${sql} ${side.beyond} ${literal(side.bound)}`);
    if (missesNaN && type === "double") beyond.push(`isnan(${sql})`);
    return beyond.length > 1 ? `(${beyond.join(" OR ")})` : beyond[0];
  }

  // A plain comparison, which Spark can push down, picks the suspects. It may round a value onto
  // the bound, unless that is a small whole number and the value has fewer than 30 decimal places.
  const suspects = sides.map(({ bound, beyond }) =>
    `${sql} ${beyond}${/^-?\d{1,7}$/.test(bound.text) ? "" : "="} ${literal(bound)}`
  );
  if (missesNaN) suspects.push(`typeof(${sql}) IN ('float', 'double') AND isnan(${sql})`);
  const exact = sides.flatMap(({ bound, inside }) => {
    // A date bound takes in its whole day.
    if (!numeric) {
      return [`try_cast(${sql} AS ${bound.kind.toUpperCase()}) ${inside} ${literal(bound)}`];
    }
    const bySize = `${asPrinted(sql, "DOUBLE")} ${inside} ${bound.text}D`;
    if (bound.kind === "double") return [bySize];
    return [
      `${bySize} AND coalesce(${
        asPrinted(sql, finestDecimal([bound]))
      } ${inside} ${bound.text}, true)`,
    ];
  });
  // A cast to DOUBLE alone would accept "NaN" and "30d".
  if (numeric) exact.unshift(`string(${sql}) RLIKE '^[0-9.eE+ -]+$|Infinity'`);
  return `if(typeof(${sql}) RLIKE '^string|,3[0-9]', true, ${suspects.join(" OR ")})
  AND NOT coalesce(${exact.join("\n    AND ")}, false)`;
}

/** Whether a value that is not NULL is one of `values`, by the rules of `sameValue`. */
export function isListed({ sql, type }: Operand, values: AcceptedValuesTest["values"]): string {
  const texts = values.map((value) => typeof value === "object" ? value.number : String(value));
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
    const bySize = among(asPrinted(sql, "DOUBLE"), numbers.map(({ text }) => `${text}D`));
    const decimals = numbers.filter(({ kind }) => kind === "decimal");
    const byDigits = decimals.length < numbers.length
      ? ""
      : `\n    AND coalesce(${
        among(asPrinted(sql, finestDecimal(decimals)), decimals.map(literal))
      }, true)`;
    ways.push(`typeof(${sql}) RLIKE '^(decimal|float|double|[a-z]*int$)' AND ${bySize}${byDigits}`);
  }
  return ways.length === 1 ? ways[0] : `(${ways.join("\n  OR ")})`;
}
