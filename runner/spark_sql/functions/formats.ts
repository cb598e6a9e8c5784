// Times as text, by Java's patterns such as yyyy-MM-dd.
import { quoted } from "../../../dsl/source/diagnostic.ts";
import { matches, text } from "../../duckdb/sql.ts";
import { asMoment, isMoment, isNumber, type SqlType } from "../../duckdb/types.ts";
import { cast, failingUnless, tryCast } from "../casts.ts";
import { argument } from "../coercion.ts";
import { refuse } from "../refusal.ts";
import {
  literalText,
  once,
  refuseTypes,
  refusingRows,
  stringLiteral,
  typed,
  type TypedSql,
} from "../value.ts";
import { NOW } from "./dates.ts";
import { fitted, lazily, type ScalarFunction, takes } from "./signature.ts";

const MONTHS =
  "january|february|march|april|may|june|july|august|september|october|november|december";

/** DuckDB's specifier for each field and, if it can be read, the text that both engines accept. */
const FIELDS = new Map<string, [specifier: string, accepted?: string]>(Object.entries({
  yyyy: ["%Y", "\\d{4}"],
  yy: ["%y"],
  MMMM: ["%B", MONTHS],
  MMM: ["%b", MONTHS.replace(/(\w{3})\w*/g, "$1")],
  MM: ["%m", "\\d\\d"],
  M: ["%-m", "\\d\\d?"],
  dd: ["%d", "\\d\\d"],
  d: ["%-d", "\\d\\d?"],
  DDD: ["%j"],
  D: ["%-j"],
  EEEE: ["%A"],
  EEE: ["%a"],
  E: ["%a"],
  HH: ["%H", "[01]\\d|2[0-3]"],
  H: ["%-H", "[01]?\\d|2[0-3]"],
  hh: ["%I"],
  h: ["%-I"],
  a: ["%p"],
  mm: ["%M", "[0-5]\\d"],
  m: ["%-M", "[0-5]?\\d"],
  ss: ["%S", "[0-5]\\d"],
  s: ["%-S", "[0-5]?\\d"],
  SSS: ["%g", "\\d{3}"],
  SSSSSS: ["%f", "\\d{6}"],
}));

const DEFAULT_FORMAT = stringLiteral("yyyy-MM-dd HH:mm:ss");

interface Part {
  /** The letters of a field. Empty for fixed text. */
  readonly field: string;
  readonly specifier: string;
  readonly accepted?: string;
}

function partsOf(format: TypedSql): Part[] {
  const pattern = literalText(format, "a time format");
  const tokens = pattern.match(/'[^']+'(?!')|([a-zA-Z])\1*|./gsu) ?? refuseFormat(format);
  return tokens.map((token) => {
    const [specifier, accepted] = FIELDS.get(token) ?? [];
    if (specifier) return { field: token, specifier, accepted };
    if (/^([a-zA-Z]+|['[\]{}#])$/.test(token)) refuseFormat(format);
    const fixed = token.replaceAll("'", "");
    return { field: "", specifier: fixed.replaceAll("%", "%%"), accepted: `\\Q${fixed}\\E` };
  });
}

function refuseFormat({ literal }: TypedSql): never {
  refuse(`the time format ${quoted(literal)}`);
}

function formatted(moment: TypedSql, format: TypedSql): TypedSql {
  const specifiers = partsOf(format).map(({ specifier }) => specifier).join("");
  const local = asMoment(moment.sql, "timestamp_ntz");
  return refusingRows(
    `year(${local}) NOT BETWEEN 1 AND 9999`,
    "formatting a time outside the years 1 to 9999",
    typed(`strftime(${local}, ${text(specifiers)})`, "string"),
  );
}

/** NULL for text that does not fit the format. */
function parsed({ sql }: TypedSql, format: TypedSql): TypedSql {
  const parts = partsOf(format);
  const letters = parts.map(({ field }) => field.slice(0, 1)).join("");
  const runsTogether = parts.some(({ field }, i) =>
    field && parts[i + 1]?.field && (field.length === 1 || parts[i + 1].field.length === 1)
  );
  // Where a field is missing or repeated, the engines make up for it differently.
  const isWhole = /^(M|Md|)$/.test([..."Md"].filter((each) => letters.includes(each)).join("")) &&
    letters.includes("y") && "Hms".startsWith(letters.replace(/[^Hms]/g, "")) &&
    new Set(letters).size === letters.length;
  if (!isWhole || runsTogether || parts.some(({ accepted }) => !accepted)) refuseFormat(format);

  const patternOf = (accepted: (part: Part) => string | undefined): string =>
    `(?i)${parts.map((part) => `(${accepted(part)})`).join("")}`;
  // Java also reads a signed year, more zeros before a single letter, and a shorter fraction.
  const lenient = patternOf(({ field, accepted }) =>
    field === "yyyy"
      ? `${accepted}|[+-]\\d+`
      : field.length === 1
      ? `0*(${accepted})`
      : field.startsWith("S")
      ? `\\d{1,${field.length}}`
      : accepted
  );
  const specifiers = text(parts.map(({ specifier }) => specifier).join(""));
  const doubt = refusingRows(
    `${matches(sql, lenient)} AND NOT ${matches(sql, patternOf(({ accepted }) => accepted))}`,
    `unusually written text in the time format ${quoted(format.literal)}`,
    typed("NULL", "timestamp_ntz"),
  );
  const read = `CASE WHEN ${matches(sql, patternOf(({ accepted }) => accepted))}` +
    ` THEN try_strptime(${sql}, ${specifiers}) ELSE ${doubt.sql} END`;
  return { sql: asMoment(read, "timestamp"), type: "timestamp" };
}

function reading(type: SqlType, mode: "try" | "fail"): ScalarFunction {
  return lazily(["any", "string?"], (value, format?) => {
    const convert = mode === "try" ? tryCast : cast;
    if (isMoment(value.type) || value.type === "void") return cast(value, type);
    if (!format) {
      return value.type === "string" ? convert(value, type) : refuseTypes("a time", [value]);
    }
    return cast(
      once(
        [argument("a time", value, "string")],
        (written) =>
          mode === "try"
            ? parsed(written, format)
            : failingUnless(parsed(written, format), written),
      ),
      type,
    );
  });
}

const unixTimestamp: ScalarFunction = (name, args) => {
  const [value = NOW, format = DEFAULT_FORMAT] = fitted(name, args, ["any?", "string?"]);
  if (isNumber(value.type)) refuseTypes(name, [value]);
  // Before 1970 this rounds up, unlike a cast.
  return typed(
    `epoch_us(${reading("timestamp", "fail")(name, [value, format]).sql}) // 1000000`,
    "bigint",
  );
};

export const FORMATS: Record<string, ScalarFunction> = {
  date_format: takes(["timestamp", "string"], formatted),
  to_date: reading("date", "fail"),
  try_to_date: reading("date", "try"),
  "to_timestamp, to_timestamp_ltz": reading("timestamp", "fail"),
  to_timestamp_ntz: reading("timestamp_ntz", "fail"),
  try_to_timestamp: reading("timestamp", "try"),
  "unix_timestamp, to_unix_timestamp": unixTimestamp,
  from_unixtime: takes(
    ["bigint", "string?"],
    ({ sql }, format = DEFAULT_FORMAT) =>
      formatted(typed(`make_timestamp(${sql} * 1000000)`, "timestamp_ntz"), format),
  ),
};
