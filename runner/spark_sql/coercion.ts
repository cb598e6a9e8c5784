// The casts that Spark adds by itself with ANSI mode on.
import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import {
  type Decimal,
  decimal,
  type Field,
  holds,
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
  structFields,
} from "../duckdb/types.ts";
import { cast } from "./casts.ts";
import { fieldOf } from "./scope.ts";
import { once, refuseTypes, sqlList, truth, typed, type TypedSql, typeNames } from "./value.ts";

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
  if (typeof a === "object" && typeof b === "object" && a.kind === "array" && b.kind === "array") {
    const element = widerType(a.element, b.element);
    return element && { kind: "array", element };
  }
  if (isDuration(a) && isDuration(b)) return "interval day to second";
  if (!isNumber(a) || !isNumber(b)) return undefined;
  if (isFloating(a) || isFloating(b)) return "double";
  const decimals = [a, b].map(asDecimal);
  const whole = Math.max(...decimals.map(({ precision, scale }) => precision - scale));
  const scale = Math.min(Math.max(...decimals.map(({ scale }) => scale)), DECIMAL_DIGITS - whole);
  return decimal(whole + scale, scale);
}

export function commonType(operation: string, values: readonly TypedSql[]): SqlType {
  return values.reduce<SqlType>((common, { type }) => {
    const wider = widerType(common, type);
    if (wider) return wider;
    if (![common, type].every(isPlain)) refuseTypes(operation, values);
    throw new Error(`Spark finds no common type for ${operation} on ${typeNames(values)}`);
  }, "void");
}

function isPlain(type: SqlType): boolean {
  return isNumber(type) || isMoment(type) || type === "boolean";
}

export function unify(operation: string, values: readonly TypedSql[]): TypedSql[] {
  const type = commonType(operation, values);
  return values.map((value) => cast(value, type));
}

/** Beside a decimal, an integer literal has only as many digits as it is written with. */
export function operandsOf(left: TypedSql, right: TypedSql): TypedSql[] {
  return [[left, right], [right, left]].map(([value, other]) =>
    typeof value.literal === "bigint" && isDecimal(other.type)
      ? cast(value, decimal(String(value.literal).replace("-", "").length, 0))
      : value
  );
}

/** For values that are only told apart, as in GROUP BY. */
export function distinguishable(operation: string, value: TypedSql): TypedSql {
  return holds(value.type, "map", "opaque") ? refuseTypes(operation, [value]) : value;
}

/** The engines order a NULL inside an array or struct differently. */
export function comparable(operation: string, values: readonly TypedSql[]): TypedSql[] {
  if (values.some(({ type }) => isNested(type))) refuseTypes(operation, values);
  return unify(operation, values);
}

/** Spark compares the fields of structs by their position. */
function withNamesOf(model: SqlType, value: TypedSql): TypedSql {
  const [wanted, own] = [model, value.type].map(structFields);
  const types = (fields: readonly Field[]): string =>
    fields.map(({ type }) => sparkType(type)).join();
  if (own.length === 0 || types(wanted) !== types(own)) return value;
  return once([value], (struct) => {
    const members = own.map(({ name }) => fieldOf(struct, name));
    return typed(`CASE WHEN ${struct.sql} IS NOT NULL THEN row(${sqlList(members)}) END`, model);
  });
}

export function compare(left: TypedSql, operator: string, right: TypedSql): TypedSql {
  const isEquality = operator === "=" || operator === "<=>";
  const operands = operandsOf(left, withNamesOf(left.type, right));
  const [a, b] = isEquality
    ? unify(operator, operands).map((value) => distinguishable(operator, value))
    : comparable(operator, operands);
  const isNullSafe = operator === "<=>";
  if (isNullSafe || !isNested(a.type)) {
    const compared = truth(`${a.sql} ${isNullSafe ? "IS NOT DISTINCT FROM" : operator} ${b.sql}`);
    return isEquality ? { ...compared, equates: { sides: [a.sql, b.sql], isNullSafe } } : compared;
  }
  // Inside an array or struct, NULL equals NULL.
  return once([a, b], (a, b) =>
    truth(
      `CASE WHEN ${a.sql} IS NOT NULL AND ${b.sql} IS NOT NULL THEN ${
        compare(a, "<=>", b).sql
      } END`,
    ));
}

/** What a function takes. `number` keeps its type, and `any` takes every type. */
export type Parameter =
  | "any"
  | "number"
  | "boolean"
  | "int"
  | "bigint"
  | "double"
  | "string"
  | "date"
  | "timestamp"
  | "array";

export function argument(operation: string, value: TypedSql, parameter: Parameter): TypedSql {
  const { type } = value;
  if (parameter === "any" || parameter === "number" && isNumber(type)) return value;
  if (parameter === "array") {
    if (type === "void") return cast(value, { kind: "array", element: type });
    return typeof type === "object" && type.kind === "array"
      ? value
      : refuseTypes(operation, [value]);
  }
  const wanted = parameter === "number" ? "double" : parameter;
  const isAccepted = type === wanted || type === "void" || type === "string" ||
    wanted === "string" && !isNested(type) ||
    isNumber(wanted) && isNumber(type) || isMoment(wanted) && isMoment(type);
  if (!isAccepted) refuseTypes(operation, [value]);
  const isSameNumber = typeof value.literal === "bigint" && isIntegral(wanted);
  return { ...cast(value, wanted), ...isSameNumber && { literal: value.literal } };
}
