// Dates, timestamps and intervals, in the time zone UTC.
import { text } from "../../duckdb/sql.ts";
import {
  asMoment,
  isDuration,
  isIntegral,
  isInterval,
  isMoment,
  MICROSECONDS_A_DAY,
  type SqlType,
} from "../../duckdb/types.ts";
import { cast } from "../casts.ts";
import { argument } from "../coercion.ts";
import { numberLiteral } from "../literals.ts";
import { refuse } from "../refusal.ts";
import { literalText, naming, refuseTypes, typed, type TypedSql } from "../value.ts";
import type { Operator } from "./arithmetic.ts";
import { byName, lazily, type ScalarFunction, takes, twin, writes } from "./signature.ts";

const MICROSECONDS = new Map([
  ["microsecond", 1n],
  ["millisecond", 1_000n],
  ["second", 1_000_000n],
  ["minute", 60_000_000n],
  ["hour", 3_600_000_000n],
  ["day", MICROSECONDS_A_DAY],
  ["week", 7n * MICROSECONDS_A_DAY],
]);
const MONTHS = new Map([["month", 1n], ["quarter", 3n], ["year", 12n]]);

export const NOW = typed("now()", "timestamp");

/** The wall-clock time, for which DuckDB needs no time zone rules. */
function local({ sql }: TypedSql): string {
  return asMoment(sql, "timestamp_ntz");
}

function moment(sql: string, type: SqlType): TypedSql {
  return { sql: asMoment(sql, type), type };
}

function sizeOf(unit: string): bigint {
  return MONTHS.get(unit) ?? MICROSECONDS.get(unit) ?? refuse(`the time unit ${unit}`);
}

export function intervalLiteral(written: string): TypedSql {
  const words = written.trim().toLowerCase();
  if (!/^([+-]?\d+ +(?!quarter)[a-z]+( +|$))+$/.test(words)) refuse(`INTERVAL ${written}`);
  return [...words.matchAll(/(-?\d+) +([a-z]+?)s?\b/g)]
    .map(([, count, unit]) => interval(numberLiteral(count), unit))
    .reduce((sum, part) => dateArithmetic(sum, "+", part));
}

function interval(count: TypedSql, unit: string): TypedSql {
  const sql = `CAST(${count.sql} AS BIGINT) * ${sizeOf(unit)}`;
  if (MONTHS.has(unit)) return typed(sql, "interval month");
  return typed(sql, unit === "day" || unit === "week" ? "interval day" : "interval day to second");
}

export function isTemporal({ type }: TypedSql): boolean {
  return isMoment(type) || isInterval(type);
}

export function dateArithmetic(left: TypedSql, operator: Operator, right: TypedSql): TypedSql {
  if (operator === "*") {
    const [span, count] = isInterval(left.type) ? [left, right] : [right, left];
    if (isInterval(span.type) && isIntegral(count.type)) {
      const type = isDuration(span.type) ? "interval day to second" : span.type;
      return typed(`${span.sql} * ${count.sql}`, type);
    }
  }
  if (operator !== "+" && operator !== "-") refuseTypes(operator, [left, right]);
  if (left.type === "void" || right.type === "void") {
    // A column without values may stand for a time, or for a number of days.
    const [a, b] = [left, right].map((side) =>
      side.type !== "void" ? side : cast(
        side,
        operator === "+" && [left.type, right.type].includes("date") ? "int" : "timestamp",
      )
    );
    return dateArithmetic(a, operator, b);
  }
  if (operator === "+" && !isMoment(left.type) && isMoment(right.type)) {
    return dateArithmetic(right, "+", left);
  }
  const { type } = left;
  if (isInterval(type) && isInterval(right.type) && isDuration(type) === isDuration(right.type)) {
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

function elapsed(start: TypedSql, end: TypedSql): string {
  return `(epoch_us(${end.sql}) - epoch_us(${start.sql}))`;
}

function unitOf(value: TypedSql): string {
  return literalText(value, "a time unit").toLowerCase();
}

function timestampAdd(unit: TypedSql, count: TypedSql, start: TypedSql): TypedSql {
  const base = start.type === "timestamp_ntz"
    ? start
    : argument("timestampadd", start, "timestamp");
  return dateArithmetic(base, "+", interval(count, unitOf(unit)));
}

/** Whole units that have passed, where DuckDB's `date_diff` counts the boundaries crossed. */
function timestampDiff(unit: TypedSql, start: TypedSql, end: TypedSql): TypedSql {
  const months = MONTHS.get(unitOf(unit));
  if (!months) return typed(`${elapsed(start, end)} // ${sizeOf(unitOf(unit))}`, "bigint");
  // As Java counts: from the start's day to the last day on which its time of day has come.
  const [from, to] = [start, end].map(local);
  const day = `CASE WHEN ${to} > ${from} AND ${to}::TIME < ${from}::TIME THEN ${to}::DATE - 1` +
    ` WHEN ${to} < ${from} AND ${to}::TIME > ${from}::TIME THEN ${to}::DATE + 1 ELSE ${to}::DATE END`;
  const count = naming(
    day,
    (day) =>
      `(date_diff('month', ${from}::DATE, ${day}) * 32 + day(${day}) - day(${from})) // ${
        32n * months
      }`,
  );
  return typed(count, "bigint");
}

/** Whole between the same days of two months, or their last. Otherwise a month has 31 days. */
function monthsBetween(end: TypedSql, start: TypedSql): TypedSql {
  const [to, from] = [end, start].map(local);
  const months = `(year(${to}) - year(${from})) * 12 + month(${to}) - month(${from})`;
  const isLast = (sql: string): string => `day(${sql}) = day(last_day(${sql}))`;
  const seconds = (sql: string): string =>
    `(day(${sql}) * 86400 + hour(${sql}) * 3600 + minute(${sql}) * 60 + second(${sql}))`;
  return typed(
    `CASE WHEN day(${to}) = day(${from}) OR ${isLast(to)} AND ${
      isLast(from)
    } THEN ${months} ELSE ` +
      `floor((${months} + (${seconds(to)} - ${seconds(from)}) / 2678400) * 1e8 + 0.5) / 1e8 END`,
    "double",
  );
}

const SHORT_UNITS = new Map(
  Object.entries({ yyyy: "year", yy: "year", mon: "month", mm: "month", dd: "day" }),
);

function truncated(written: TypedSql, value: TypedSql, type: SqlType): TypedSql {
  const unit = SHORT_UNITS.get(unitOf(written)) ?? unitOf(written);
  const isKnown = MONTHS.has(unit) || (type === "date" ? unit === "week" : MICROSECONDS.has(unit));
  if (!isKnown) refuse(`truncating to ${unit}`);
  return moment(`date_trunc(${text(unit)}, ${local(value)})`, type);
}

/** DuckDB's function `twin`, whose count starts `shift` lower. */
function part(twin: string, of: "date" | "timestamp", shift = 0): ScalarFunction {
  return lazily([of], (moment) => typed(`${twin}(${local(moment)}) + ${shift}`, "int"));
}

const PARTS = {
  year: part("year", "date"),
  quarter: part("quarter", "date"),
  month: part("month", "date"),
  "day, dayofmonth": part("day", "date"),
  dayofweek: part("dayofweek", "date", 1),
  weekday: part("isodow", "date", -1),
  dayofyear: part("dayofyear", "date"),
  weekofyear: part("weekofyear", "date"),
  hour: part("hour", "timestamp"),
  minute: part("minute", "timestamp"),
  second: part("second", "timestamp"),
};

/** The function for each field of EXTRACT. Its SECOND is no whole number. */
const EXTRACTED = byName({
  "year, years": PARTS.year,
  quarter: PARTS.quarter,
  "month, months": PARTS.month,
  "week, weeks": PARTS.weekofyear,
  "day, days": PARTS["day, dayofmonth"],
  "dow, dayofweek": PARTS.dayofweek,
  doy: PARTS.dayofyear,
  "hour, hours": PARTS.hour,
  "minute, minutes": PARTS.minute,
});

function extract(field: TypedSql, value: TypedSql): TypedSql {
  const name = unitOf(field);
  if (name === "day" && isDuration(value.type)) {
    return typed(`${value.sql} // ${MICROSECONDS_A_DAY}`, "int");
  }
  return (EXTRACTED.get(name) ?? refuse(`the date part ${name}`))(name, [value]);
}

/** Only a region's name, such as Europe/Paris: the engines read offsets and short names differently. */
function zoneOf(zone: TypedSql): string {
  const name = literalText(zone, "a time zone");
  return /^(UTC|GMT|[A-Z]\w+(\/[A-Z][\w+-]*)+)$/.test(name)
    ? text(name)
    : refuse(`the time zone ${name}`);
}

/** Of a time that comes twice, Spark takes the first and DuckDB the second. */
function toUtc(value: TypedSql, zone: TypedSql): TypedSql {
  const utcOf = (sql: string): string =>
    asMoment(`timezone(${zoneOf(zone)}, ${sql})`, "timestamp_ntz");
  const first = `${utcOf(`${local(value)} - INTERVAL 1 DAY`)} + INTERVAL 1 DAY`;
  const isSameTime = `timezone(${zoneOf(zone)}, ${asMoment(first, "timestamp")}) = ${local(value)}`;
  return moment(
    `CASE WHEN ${isSameTime} THEN ${first} ELSE ${utcOf(local(value))} END`,
    "timestamp",
  );
}

function sinceEpoch(time: TypedSql, microseconds: number): TypedSql {
  if (time.type !== "timestamp" && time.type !== "void") refuseTypes("a Unix time", [time]);
  const count = `epoch_us(${cast(time, "timestamp").sql})`;
  return typed(microseconds === 1 ? count : `floor(${count} / ${microseconds})`, "bigint");
}

function afterEpoch(count: TypedSql, microseconds: number): TypedSql {
  if (!isIntegral(count.type)) refuseTypes("a Unix time", [count]);
  return typed(`make_timestamptz(${cast(count, "bigint").sql} * ${microseconds})`, "timestamp");
}

/** A literal such as DATE '2024-02-29', which Spark reads while it parses. */
function literalOf(type: SqlType): ScalarFunction {
  return lazily(["string"], (written) => cast(written, type));
}

/** With three arguments, the first is a unit. */
function ofDaysOrUnits(days: ScalarFunction, units: ScalarFunction): ScalarFunction {
  return (name, args) => (args.length === 3 ? units : days)(name, args);
}

const addUnits = lazily(["string", "bigint", "any"], timestampAdd);
const unitsBetween = takes(["string", "timestamp", "timestamp"], timestampDiff);

export const DATES: Record<string, ScalarFunction> = {
  "date literal": literalOf("date"),
  "timestamp literal, timestamp_ltz literal": literalOf("timestamp"),
  "timestamp_ntz literal": literalOf("timestamp_ntz"),
  "current_date, curdate": lazily([], () => cast(NOW, "date")),
  "current_timestamp, now": lazily([], () => NOW),
  ...PARTS,
  "extract, date_part, datepart": lazily(["string", "any"], extract),
  last_day: twin("last_day", ["date"], "date"),
  make_date: twin("make_date", ["int", "int", "int"], "date"),
  date_trunc: lazily(["string", "timestamp"], (unit, time) => truncated(unit, time, "timestamp")),
  trunc: lazily(["date", "string"], (day, unit) => truncated(unit, day, "date")),
  add_months: lazily(["date", "int"], (day, n) => dateArithmetic(day, "+", interval(n, "month"))),
  date_sub: lazily(["date", "any"], (day, count) => dateArithmetic(day, "-", count)),
  "date_add, dateadd": ofDaysOrUnits(
    lazily(["date", "any"], (day, count) => dateArithmetic(day, "+", count)),
    addUnits,
  ),
  "date_diff, datediff": ofDaysOrUnits(
    writes(["date", "date"], "int", (end, start) => `${end} - ${start}`),
    unitsBetween,
  ),
  timestampadd: addUnits,
  timestampdiff: unitsBetween,
  unix_micros: lazily(["any"], (time) => sinceEpoch(time, 1)),
  unix_millis: lazily(["any"], (time) => sinceEpoch(time, 1e3)),
  unix_seconds: lazily(["any"], (time) => sinceEpoch(time, 1e6)),
  timestamp_micros: lazily(["any"], (count) => afterEpoch(count, 1)),
  timestamp_millis: lazily(["any"], (count) => afterEpoch(count, 1e3)),
  timestamp_seconds: lazily(["any"], (count) => afterEpoch(count, 1e6)),
  months_between: takes(["timestamp", "timestamp"], monthsBetween),
  from_utc_timestamp: lazily(
    ["timestamp", "string"],
    ({ sql }, zone) => moment(`timezone(${zoneOf(zone)}, ${sql})`, "timestamp"),
  ),
  to_utc_timestamp: takes(["timestamp", "string"], toUtc),
};
