// Dates, timestamps and intervals, in the time zone UTC.
import { text } from "../duckdb/sql.ts";
import { asMoment, isDuration, isIntegral, isMoment, type SqlType } from "../duckdb/types.ts";
import { cast } from "./casts.ts";
import { argument } from "./coercion.ts";
import { refuse, refuseTypes, typed, type Value } from "./value.ts";

const MICROSECONDS = new Map([
  ["second", 1_000_000n],
  ["minute", 60_000_000n],
  ["hour", 3_600_000_000n],
  ["day", 86_400_000_000n],
  ["week", 604_800_000_000n],
]);
const MONTHS = new Map([["month", 1n], ["quarter", 3n], ["year", 12n]]);

/** The wall-clock time, for which DuckDB needs no time zone rules. */
function local({ sql }: Value): string {
  return asMoment(sql, "timestamp_ntz");
}

function moment(sql: string, type: SqlType): Value {
  return { sql: asMoment(sql, type), type };
}

export function interval(count: Value, unit: string): Value {
  const size = MONTHS.get(unit) ?? MICROSECONDS.get(unit) ?? refuse(`the time unit ${unit}`);
  const sql = `CAST(${count.sql} AS BIGINT) * ${size}`;
  if (MONTHS.has(unit)) return typed(sql, "interval month");
  return typed(sql, unit === "day" || unit === "week" ? "interval day" : "interval day to second");
}

export function isTemporal({ type }: Value): boolean {
  return isMoment(type) || isDuration(type) || type === "interval month";
}

export function dateArithmetic(left: Value, operator: "+" | "-", right: Value): Value {
  if (operator === "+" && !isMoment(left.type) && isMoment(right.type)) {
    return dateArithmetic(right, "+", left);
  }
  const { type } = left;
  if (isDuration(type) && isDuration(right.type)) {
    const sum = `${left.sql} ${operator} ${right.sql}`;
    return typed(sum, type === right.type ? type : "interval day to second");
  }
  if (!isMoment(type)) refuseTypes(operator, [left, right]);
  if (right.type === "interval month") {
    return moment(`${local(left)} ${operator} to_months(CAST(${right.sql} AS INTEGER))`, type);
  }
  if (isDuration(right.type)) {
    const gainsTime = type === "date" && right.type !== "interval day";
    const moved = `${local(left)} ${operator} to_microseconds(${right.sql})`;
    return moment(moved, gainsTime ? "timestamp" : type);
  }
  if (operator === "-" && isMoment(right.type)) {
    const isInDays = type === "date" && right.type === "date";
    return typed(elapsed(right, left), isInDays ? "interval day" : "interval day to second");
  }
  if (type !== "date" || !isIntegral(right.type) || right.type === "bigint") {
    refuseTypes(operator, [left, right]);
  }
  return typed(`${left.sql} ${operator} ${cast(right, "int").sql}`, "date");
}

function elapsed(start: Value, end: Value): string {
  return `(epoch_us(${end.sql}) - epoch_us(${start.sql}))`;
}

export function timestampAdd(unit: string, count: Value, start: Value): Value {
  const step = interval(argument("timestampadd", count, "int"), unit);
  const base = start.type === "timestamp_ntz" ? start : argument(unit, start, "timestamp");
  return dateArithmetic(base, "+", step);
}

/** Whole units that have passed, where DuckDB's `date_diff` counts the boundaries crossed. */
export function timestampDiff(unit: string, start: Value, end: Value): Value {
  const size = MICROSECONDS.get(unit) ?? refuse(`a difference in the time unit ${unit}`);
  return typed(`${elapsed(start, end)} // ${size}`, "bigint");
}

export function truncated(unit: string, value: Value): Value {
  if (!MONTHS.has(unit) && !MICROSECONDS.has(unit)) refuse(`date_trunc to ${unit}`);
  return moment(`date_trunc(${text(unit)}, ${local(value)})`, "timestamp");
}

export function datePart(part: string, value: Value): Value {
  // Sunday is 0 in DuckDB and 1 in Spark.
  return typed(`${part}(${local(value)})${part === "dayofweek" ? " + 1" : ""}`, "int");
}
