// Spark's casts with ANSI mode on.
import { matches, text } from "../duckdb/sql.ts";
import {
  asMoment,
  decimal,
  duckdbType,
  isDecimal,
  isDuration,
  isFloating,
  isIntegral,
  isMoment,
  isNumber,
  sparkType,
  type SqlType,
} from "../duckdb/types.ts";
import { failingRows, opaque, refuse, refusingRows, truth, typed, type Value } from "./value.ts";

export function cast(value: Value, to: SqlType): Value {
  if (value.type !== "string" || to === "string") return convert(value, to, "CAST");
  const parsed = parse(value.sql, to);
  const message = `'Cannot cast "' || ${value.sql} || ${text(`" to ${sparkType(to)}`)}`;
  return failingRows(`${value.sql} IS NOT NULL AND ${parsed.sql} IS NULL`, message, parsed);
}

export function tryCast(value: Value, to: SqlType): Value {
  if (value.type === "string" && to !== "string") return parse(value.sql, to);
  return convert(value, to, isIntegral(to) || isDecimal(to) ? "TRY_CAST" : "CAST");
}

function convert(value: Value, to: SqlType, keyword: "CAST" | "TRY_CAST"): Value {
  const { sql, type: from } = value;
  const plainly = (sql: string): Value =>
    opaque({ sql: `${keyword}(${sql} AS ${duckdbType(to)})`, type: to });
  if (sparkType(from) === sparkType(to)) return value;
  if (from === "void" || isDuration(from) && isDuration(to)) return plainly(sql);
  if (isMoment(from) && isMoment(to)) return plainly(asMoment(sql, to));
  if (to === "string") return opaque(print(value));
  if (isNumber(from) && to === "boolean") return truth(`${sql} <> 0`);
  if (from === "boolean" && isIntegral(to)) return plainly(sql);
  if (!isNumber(from) || !isNumber(to)) {
    refuse(`a cast from ${sparkType(from)} to ${sparkType(to)}`);
  }
  // DuckDB rounds where Spark cuts the fraction off.
  if (isIntegral(to) && !isIntegral(from)) return plainly(`trunc(${sql})`);
  // Spark rounds the digits that a double prints with, not its binary value.
  if (isFloating(from) && isDecimal(to)) {
    return plainly(withoutExponent(`CAST(CAST(${sql} AS DOUBLE) AS VARCHAR)`));
  }
  // Beyond 15 digits, only DuckDB's parser is sure to find the nearest double.
  const isLong = isDecimal(from) && (to === "float" || to === "double" && from.precision > 15);
  return plainly(isLong ? `CAST(${sql} AS VARCHAR)` : sql);
}

function print({ sql, type }: Value): Value {
  if (type === "timestamp") return typed(asMoment(sql, "timestamp_ntz"), "string");
  // Without room for a whole digit, DuckDB prints .5 for 0.5.
  if (isDecimal(type)) return typed(typed(sql, decimal(38, type.scale)).sql, "string");
  if (isIntegral(type) || isMoment(type) || type === "boolean") return typed(sql, "string");
  refuse(`a cast from ${sparkType(type)} to string`);
}

/** Writes 1.5e-3 as 0.0015, because DuckDB rounds and overflows wrongly on text with an exponent. */
function withoutExponent(sql: string): string {
  const zeros = `repeat('0', ${EXPONENT_LIMIT})`;
  const digits = `${zeros} || regexp_replace(${sql}, '[eE].*|\\D', '', 'g') || ${zeros}`;
  const exponent = `CAST(regexp_extract(${sql}, '[eE](.*)', 1) AS INTEGER)`;
  const point = EXPONENT_LIMIT + 1;
  const whole = `least(greatest(${exponent}, -${EXPONENT_LIMIT}), ${EXPONENT_LIMIT}) + ${point}`;
  return `CASE WHEN regexp_matches(${sql}, '[eE]') THEN regexp_extract(${sql}, '^-?') || ` +
    `left(${digits}, ${whole}) || '.' || substring(${digits}, ${whole} + 1) ELSE ${sql} END`;
}

/** Further out, every decimal type overflows or rounds to zero. */
const EXPONENT_LIMIT = 40;

/** Text that both engines read alike, and further text that only Spark may read. */
interface Grammar {
  readonly shared: string;
  readonly doubtful?: string;
}

const DIGITS = String.raw`(\d+\.?\d*|\.\d+)`;
const DAY = String.raw`\d{4}-\d\d?-\d\d?`;
const MINUTE = String.raw`[ T]([01]\d|2[0-3]):[0-5]\d`;
const SECOND = String.raw`:[0-5]\d(\.\d{1,6})?`;
const ZONE = String.raw`Z|[+-](0\d|1[0-7])(:[0-5]\d)?`;
const ANY_MOMENT = String
  .raw`[+-]?\d{4,7}(-.*)?|T.*|\d\d?:.*|(?i)(epoch|now|today|tomorrow|yesterday).*`;

function grammarOf(type: SqlType): Grammar {
  if (isIntegral(type)) return { shared: String.raw`[+-]?\d+` };
  if (isDecimal(type)) {
    return {
      shared: String.raw`[+-]?(${DIGITS}|[1-9](\.\d+)?[eE][+-]?\d{1,3})`,
      doubtful: String.raw`[+-]?[\p{Nd}.]+([eE][+-]?\p{Nd}+)?`,
    };
  }
  if (isFloating(type)) {
    return {
      shared: String.raw`(?i)[+-]?(${DIGITS}(e[+-]?\d+)?|inf|infinity)|nan`,
      doubtful: String.raw`(?i)[+-]?(nan|0x.*p.*|${DIGITS}(e[+-]?\d+)?[df]?)`,
    };
  }
  switch (type) {
    case "boolean":
      return { shared: "(?i)t|true|y|yes|1|f|false|n|no|0" };
    case "date":
      return { shared: `${DAY}([ T].*)?`, doubtful: ANY_MOMENT };
    case "timestamp":
      return { shared: `${DAY}(${MINUTE}(${SECOND}(${ZONE})?)?)?`, doubtful: ANY_MOMENT };
    case "timestamp_ntz":
      return { shared: `${DAY}(${MINUTE}(${SECOND})?)?`, doubtful: ANY_MOMENT };
  }
  refuse(`a cast from string to ${sparkType(type)}`);
}

/** NULL for text that is no value of the type. */
function parse(sql: string, to: SqlType): Value {
  const { shared, doubtful } = grammarOf(to);
  const trimmed = `regexp_replace(${sql}, '^[\\x00- ]+|[\\x00- ]+$', '', 'g')`;
  let readable = trimmed;
  if (isDecimal(to)) readable = withoutExponent(trimmed);
  if (to === "date") readable = `regexp_extract(${trimmed}, ${text(DAY)})`;
  // Spark trims DEL for some types only.
  const otherwise = refusingRows(
    matches(trimmed, `(?s).*\\x7f.*${doubtful ? `|${doubtful}` : ""}`),
    `a cast of unusually written text to ${sparkType(to)}`,
    typed("NULL", to),
  );
  return {
    sql: `CASE WHEN ${matches(trimmed, shared)} THEN TRY_CAST(${readable} AS ${duckdbType(to)}) ` +
      `ELSE ${otherwise.sql} END`,
    type: to,
  };
}
