// Spark's types, and the DuckDB type that holds each.
import { identifier } from "./sql.ts";

const HOLDERS = {
  void: "INTEGER",
  boolean: "BOOLEAN",
  tinyint: "TINYINT",
  smallint: "SMALLINT",
  int: "INTEGER",
  bigint: "BIGINT",
  float: "FLOAT",
  double: "DOUBLE",
  string: "VARCHAR",
  binary: "BLOB",
  date: "DATE",
  timestamp_ntz: "TIMESTAMP",
  timestamp: "TIMESTAMP WITH TIME ZONE",
  // Counts of months or microseconds, since DuckDB's intervals take every month for 30 days.
  "interval month": "BIGINT",
  "interval day": "BIGINT",
  "interval day to second": "BIGINT",
} as const;

type Scalar = keyof typeof HOLDERS;

export interface Decimal {
  readonly kind: "decimal";
  readonly precision: number;
  readonly scale: number;
}

export type SqlType =
  | Scalar
  | Decimal
  | { readonly kind: "array"; readonly element: SqlType }
  | { readonly kind: "map"; readonly key: SqlType; readonly value: SqlType }
  | { readonly kind: "struct"; readonly fields: readonly Field[] }
  // One that can be named, shown and tested for NULL, but not computed on, such as a VARIANT.
  | { readonly kind: "opaque"; readonly name: string };

export interface Field {
  readonly name: string;
  readonly type: SqlType;
}

/** Rows that can follow FROM. */
export interface Relation {
  readonly sql: string;
  readonly fields: readonly Field[];
}

export const MICROSECONDS_A_DAY = 86_400_000_000n;

/** From narrow to wide. */
export const INTEGRALS: readonly SqlType[] = ["tinyint", "smallint", "int", "bigint"];
export const MOMENTS: readonly SqlType[] = ["date", "timestamp_ntz", "timestamp"];

export function decimal(precision: number, scale: number): Decimal {
  return { kind: "decimal", precision, scale };
}

export function isDecimal(type: SqlType): type is Decimal {
  return typeof type === "object" && type.kind === "decimal";
}

export function isIntegral(type: SqlType): boolean {
  return INTEGRALS.includes(type);
}

export function isFloating(type: SqlType): boolean {
  return type === "float" || type === "double";
}

export function isNumber(type: SqlType): boolean {
  return isIntegral(type) || isFloating(type) || isDecimal(type);
}

export function isMoment(type: SqlType): boolean {
  return MOMENTS.includes(type);
}

export function isDuration(type: SqlType): boolean {
  return type === "interval day" || type === "interval day to second";
}

export function isInterval(type: SqlType): boolean {
  return isDuration(type) || type === "interval month";
}

/** An array, map or struct, or an opaque type. */
export function isNested(type: SqlType): boolean {
  return typeof type === "object" && !isDecimal(type);
}

/** None, unless it is a struct. */
export function structFields(type: SqlType): readonly Field[] {
  return typeof type === "object" && type.kind === "struct" ? type.fields : [];
}

/** Whether `type`, or a type at any depth in it, is one of these. */
export function holds(type: SqlType, ...kinds: string[]): boolean {
  if (typeof type === "string") return kinds.includes(type);
  return kinds.includes(type.kind) ||
    type.kind === "array" && holds(type.element, ...kinds) ||
    type.kind === "map" && [type.key, type.value].some((part) => holds(part, ...kinds)) ||
    structFields(type).some((field) => holds(field.type, ...kinds));
}

/** As Spark's `typeof` and Unity Catalog's `full_data_type` spell it. */
export function sparkType(type: SqlType): string {
  if (typeof type === "string") return type;
  switch (type.kind) {
    case "opaque":
      return type.name;
    case "decimal":
      return `decimal(${type.precision},${type.scale})`;
    case "array":
      return `array<${sparkType(type.element)}>`;
    case "map":
      return `map<${sparkType(type.key)},${sparkType(type.value)}>`;
    case "struct":
      return `struct<${type.fields.map(({ name, type }) => `${name}:${sparkType(type)}`)}>`;
  }
}

/** DuckDB's casts to and from a zoned timestamp consult a calendar, which UTC can do without. */
export function asMoment(sql: string, type: SqlType): string {
  if (type === "timestamp") return `make_timestamptz(epoch_us(${sql}))`;
  return `CAST(make_timestamp(epoch_us(${sql})) AS ${duckdbType(type)})`;
}

export function duckdbType(type: SqlType): string {
  if (typeof type === "string") return HOLDERS[type];
  switch (type.kind) {
    case "opaque":
      return HOLDERS.string;
    case "decimal":
      return `DECIMAL(${type.precision},${type.scale})`;
    case "array":
      return `${duckdbType(type.element)}[]`;
    case "map":
      return `MAP(${duckdbType(type.key)}, ${duckdbType(type.value)})`;
    case "struct": {
      const members = type.fields.map(({ name, type }) =>
        `${identifier(name)} ${duckdbType(type)}`
      );
      return `STRUCT(${members.join(", ")})`;
    }
  }
}
