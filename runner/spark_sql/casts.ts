// Spark's casts with ANSI mode on.
import { quoted } from "../../dsl/source/diagnostic.ts";
import { matches, text } from "../duckdb/sql.ts";
import {
  asMoment,
  duckdbType,
  holds,
  isDecimal,
  isDuration,
  isFloating,
  isIntegral,
  isMoment,
  isNumber,
  MICROSECONDS_A_DAY,
  sparkType,
  type SqlType,
} from "../duckdb/types.ts";
import { print } from "./printing.ts";
import { Refusal, refuse } from "./refusal.ts";
import {
  eachOf,
  failingRows,
  once,
  refusingRows,
  truth,
  typed,
  type TypedSql,
  unfolded,
} from "./value.ts";

export function cast(value: TypedSql, to: SqlType): TypedSql {
  if (sparkType(value.type) === sparkType(to)) return value;
  if (typeof value.literal === "bigint" && isNumber(to)) return typed(`'${value.literal}'`, to);
  if (value.type !== "string") return convert(value, to, "CAST");
  if (typeof value.literal === "string") return parseLiteral(value.literal, to);
  return once([value], (written) => failingUnless(parse(written.sql, to), written));
}

export function tryCast(value: TypedSql, to: SqlType): TypedSql {
  if (sparkType(value.type) === sparkType(to)) return value;
  const { printed, type } = value;
  const isExact = isIntegral(to) || isDecimal(to);
  if (type !== "string") return convert(value, to, isExact ? "TRY_CAST" : "CAST");
  if (printed?.type === "float" && (to === "double" || isDecimal(to))) {
    // Widened to a double, the float 0.1 is no longer the 0.1 that it prints as.
    return tryCast(typed(typed(printed.sql, "string").sql, "double"), to);
  }
  if (printed && survivesPrinting(printed.type, to)) return tryCast(printed, to);
  return once([value], ({ sql }) => parse(sql, to));
}

function survivesPrinting(from: SqlType, to: SqlType): boolean {
  return isNumber(from) && (to === "double" || isDecimal(to)) ||
    isIntegral(from) && isIntegral(to) || isMoment(from) && isMoment(to);
}

/** Stops the query at text that could not be `parsed`. */
export function failingUnless(parsed: TypedSql, written: TypedSql): TypedSql {
  const message = `'Cannot cast "' || ${written.sql} || ${text(`" to ${sparkType(parsed.type)}`)}`;
  const rest = failingRows(`${written.sql} IS NOT NULL`, message, typed("NULL", parsed.type));
  return { sql: `coalesce(${parsed.sql}, ${rest.sql})`, type: parsed.type };
}

function convert(value: TypedSql, to: SqlType, keyword: "CAST" | "TRY_CAST"): TypedSql {
  const { sql, type: from } = value;
  const plainly = (sql: string): TypedSql => ({
    sql: `${keyword}(${sql} AS ${duckdbType(to)})`,
    type: to,
  });
  const checked = (sql: string): TypedSql => unfolded(plainly(sql));
  if (from === "void") return typed("NULL", to);
  if (isDuration(from) && isDuration(to)) return plainly(sql);
  if (isMoment(from) && isMoment(to)) return unfolded({ sql: asMoment(sql, to), type: to });
  if (to === "string") return { ...unfolded(print(value)), printed: value };
  if (isNumber(from) && to === "boolean") return truth(`${sql} <> 0`);
  if (from === "boolean" && isNumber(to)) return checked(`CAST(${sql} AS TINYINT)`);
  if (from === "timestamp" && (isIntegral(to) || to === "double")) {
    const seconds = `epoch_us(${sql}) / 1e6`;
    return checked(to === "double" ? seconds : `floor(${seconds})`);
  }
  if (from === "interval day" && isIntegral(to)) return checked(`${sql} // ${MICROSECONDS_A_DAY}`);
  if (isNumber(from) && to === "timestamp") return once([value], secondsAfterEpoch);
  if (typeof from === "object" && from.kind === "array" && keyword === "CAST") {
    if (typeof to === "object" && to.kind === "array" && !holds(to, "opaque")) {
      return plainly(eachOf(sql, (sql) => cast({ sql, type: from.element }, to.element).sql));
    }
  }
  if (!isNumber(from) || !isNumber(to)) {
    refuse(`a cast from ${sparkType(from)} to ${sparkType(to)}`);
  }
  if (isIntegral(from) && to === "bigint") return plainly(sql);
  // DuckDB rounds where Spark cuts the fraction off.
  if (isIntegral(to) && !isIntegral(from)) return checked(`trunc(${sql})`);
  // Spark rounds the digits that a double prints with, not its binary value.
  if (isFloating(from) && isDecimal(to)) {
    const digits = typed(typed(sql, "double").sql, "string");
    return once([digits], ({ sql }) => checked(withoutExponent(sql)));
  }
  // Beyond 15 digits, only DuckDB's parser is sure to find the nearest double.
  const isLong = isDecimal(from) && (to === "float" || to === "double" && from.precision > 15);
  return checked(isLong ? `CAST(${sql} AS VARCHAR)` : sql);
}

function secondsAfterEpoch({ sql }: TypedSql): TypedSql {
  const seconds = `TRY_CAST(${sql} AS BIGINT)`;
  return refusingRows(
    `${sql} IS NOT NULL AND NOT coalesce(${seconds} = ${sql} AND abs(${seconds}) < 1e11, false)`,
    "a cast of a fraction or a huge number to timestamp",
    typed(`make_timestamptz(${seconds} * 1000000)`, "timestamp"),
  );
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
function parse(sql: string, to: SqlType): TypedSql {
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

/** Spark reads a literal before any row, so one that is no value of the type fails on any table. */
function parseLiteral(literal: string, to: SqlType): TypedSql {
  const { shared, doubtful = shared } = grammarOf(to);
  const fits = (pattern: string): boolean =>
    new RegExp(`^(?:${pattern.replace("(?i)", "")})$`, "isu").test(literal.trim());
  const [, year, month, day] = literal.match(/^\s*(\d{4})-(\d\d?)-(\d\d?)/)?.map(Number) ?? [];
  const isNoDay = day !== undefined &&
    new Date(Date.UTC(2000 + year % 400, month - 1, day)).getUTCMonth() !== month - 1;
  if (isNoDay || !fits(shared) && !fits(doubtful)) {
    throw new Refusal(`Cannot cast ${quoted(literal)} to ${sparkType(to)}`);
  }
  if (!fits(shared)) refuse(`a cast of ${quoted(literal)} to ${sparkType(to)}`);
  // As a plain constant, it lets DuckDB skip the parts of a file that cannot match.
  if (isMoment(to) && /^\d{4}-\d\d-\d\d( ([01]\d|2[0-3])(:[0-5]\d){2})?$/.test(literal)) {
    return typed(text(literal), to);
  }
  return cast(typed(text(literal), "string"), to);
}
