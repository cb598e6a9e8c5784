// The casts that Spark adds by itself with ANSI mode on.
import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import {
  type Decimal,
  decimal,
  INTEGRALS,
  isDecimal,
  isDuration,
  isFloating,
  isIntegral,
  isMoment,
  isNested,
  isNumber,
  MOMENTS,
  sparkType,
  type SqlType,
} from "../duckdb/types.ts";
import { cast } from "./casts.ts";
import { refuseTypes, truth, type Value } from "./value.ts";

/** The decimal that holds every value of an exact number type. */
export function asDecimal(type: SqlType): Decimal {
  return isDecimal(type) ? type : decimal([3, 5, 10, 20][INTEGRALS.indexOf(type)], 0);
}

function widerType(a: SqlType, b: SqlType): SqlType | undefined {
  if (b === "void" || sparkType(a) === sparkType(b)) return a;
  if (a === "void") return b;
  if (a === "string" || b === "string") {
    const other = a === "string" ? b : a;
    if (isNumber(other)) return isIntegral(other) ? "bigint" : "double";
    return isMoment(other) || other === "boolean" ? other : undefined;
  }
  for (const family of [INTEGRALS, MOMENTS]) {
    if (family.includes(a) && family.includes(b)) {
      return family[Math.max(family.indexOf(a), family.indexOf(b))];
    }
  }
  if (isDuration(a) && isDuration(b)) return "interval day to second";
  if (!isNumber(a) || !isNumber(b)) return undefined;
  if (isFloating(a) || isFloating(b)) return "double";
  const decimals = [a, b].map(asDecimal);
  const whole = Math.max(...decimals.map(({ precision, scale }) => precision - scale));
  const scale = Math.min(Math.max(...decimals.map(({ scale }) => scale)), DECIMAL_DIGITS - whole);
  return decimal(whole + scale, scale);
}

export function commonType(operation: string, values: readonly Value[]): SqlType {
  return values.reduce<SqlType>(
    (common, { type }) => widerType(common, type) ?? refuseTypes(operation, values),
    "void",
  );
}

export function unify(operation: string, values: readonly Value[]): Value[] {
  const type = commonType(operation, values);
  return values.map((value) => cast(value, type));
}

/** Beside a decimal, an integer literal has only as many digits as it is written with. */
export function operandsOf(left: Value, right: Value): Value[] {
  return [[left, right], [right, left]].map(([value, other]) =>
    typeof value.literal === "bigint" && isDecimal(other.type)
      ? cast(value, decimal(String(value.literal).replace("-", "").length, 0))
      : value
  );
}

/** The engines place a NULL inside an array or struct differently. */
export function comparable(operation: string, values: readonly Value[]): Value[] {
  if (values.some(({ type }) => isNested(type))) refuseTypes(operation, values);
  return unify(operation, values);
}

export function compare(left: Value, operator: string, right: Value): Value {
  const [a, b] = comparable(operator, operandsOf(left, right));
  return truth(`${a.sql} ${operator} ${b.sql}`);
}

/** What a function takes. `number` keeps its type, and `any` takes every type. */
export type Parameter = "any" | "number" | "boolean" | "int" | "string" | "date" | "timestamp";

export function argument(operation: string, value: Value, parameter: Parameter): Value {
  const { type } = value;
  if (parameter === "any" || parameter === "number" && isNumber(type)) return value;
  const isAccepted = type === parameter || type === "void" || {
    boolean: false,
    number: type === "string",
    int: isIntegral(type),
    string: !isNested(type),
    date: isMoment(type) || type === "string",
    timestamp: isMoment(type) || type === "string",
  }[parameter];
  if (!isAccepted) refuseTypes(operation, [value]);
  return cast(value, parameter === "number" ? "double" : parameter);
}
