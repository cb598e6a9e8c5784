// The type of a column of text. It gets one only if all its values are written in a way that leaves
// no doubt. DuckDB's own guesses would round long decimals and pick an order for 01/02/2024.
import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import { matches } from "../duckdb/sql.ts";
import { decimal, isDecimal, type SqlType } from "../duckdb/types.ts";
import type { Use } from "./column_uses.ts";
import { attempted, CLOCK, DAY, type Notation, PLAIN, ZONE } from "./conversions.ts";

export interface Hints {
  readonly uses: ReadonlySet<Use>;
  readonly notation?: Notation;
  /** JSON tells numbers and booleans from text by itself. */
  readonly written?: "quoted" | "unquoted";
}

const INTEGER = String.raw`0|[1-9]\d*`;
/** More significant digits than a double holds. */
const TOO_LONG = String.raw`^[^eE]*[1-9]([.,]?\d){17}`;

/** How every value of a guessed type is written, as a pattern for JavaScript and DuckDB alike. */
function formOf(type: SqlType, { uses, notation = PLAIN, written }: Hints): string {
  const mark = `[${notation.mark}]`;
  // Pandas writes the whole numbers of a column with a gap as 1.0.
  const isLabel = uses.has("label") && !uses.has("measure") && !written;
  if (isDecimal(type)) {
    if (type.scale === 0) return `-?(${INTEGER})`;
    const groups = notation.group ? String.raw`|[1-9]\d{0,2}([${notation.group}]\d{3})+` : "";
    return `-?(${INTEGER}${groups})(${mark}${isLabel ? "0" : "\\d"}{1,${type.scale}})?`;
  }
  switch (type) {
    case "boolean":
      return "[Tt]rue|TRUE|[Ff]alse|FALSE";
    case "bigint":
      return String.raw`0|-?[1-9]\d*`;
    case "double":
      if (written) return ".*";
      if (isLabel) return `-?(${INTEGER})`;
      // 12E3 is more likely a key than a number.
      return String.raw`-?(${INTEGER})(${mark}\d+)?([eE][+-]\d+)?|-?\d${mark}\d+[eE]\d+|` +
        "NaN|-?Infinity|-?inf";
    case "date":
      return DAY;
    default:
      return String.raw`${DAY}(${CLOCK}(:[0-5]\d(\.\d{1,6}0*)?(${ZONE})?)?)?`;
  }
}

/** A column with no values is `void`, which takes the type that its use needs. */
export function guessType(values: readonly string[], hints: Hints): SqlType {
  if (values.length === 0) return "void";
  const fitsAll = (type: SqlType): boolean => {
    const form = new RegExp(`^(${formOf(type, hints)})$`);
    return values.every((value) => form.test(value) && exists(value, type, hints));
  };
  const unquoted: SqlType[] = ["boolean", "bigint", ...decimalFor(values, hints), "double"];
  const type =
    [...hints.written === "quoted" ? [] : unquoted, "date" as const, "timestamp" as const]
      .find(fitsAll) ?? "string";
  return keepsSpellings(type, hints) && hasTwoSpellings(values) ? "string" : type;
}

/** The type of a column that held only this value. */
export function typeOfOne(value: string, notation?: Notation): SqlType {
  return guessType([value], { uses: new Set(), notation });
}

/** Whether the value of SQL `value` would have left the guess as it is. */
export function fitsGuess(value: string, type: SqlType, hints: Hints): string {
  if (type === "void") return "false";
  const conditions = [
    matches(value, formOf(type, hints)),
    `${attempted(value, type, hints.notation)} IS NOT NULL`,
  ];
  if (type === "double" && !hints.written) {
    conditions.push(`NOT regexp_matches(${value}, '${TOO_LONG}')`);
  }
  return conditions.join(" AND ");
}

function exists(value: string, type: SqlType, { written }: Hints): boolean {
  if (type === "bigint") return BigInt.asIntN(64, BigInt(value)) === BigInt(value);
  if (type === "double") return written !== undefined || !new RegExp(TOO_LONG).test(value);
  if (type !== "date" && type !== "timestamp") return true;
  const day = value.slice(0, 10);
  return new Date(day).toJSON()?.startsWith(day);
}

function decimalFor(values: readonly string[], { notation = PLAIN }: Hints): SqlType[] {
  let [whole, scale] = [0, 0];
  for (const value of values) {
    const [before, after = ""] = value.split(notation.mark);
    whole = Math.max(whole, before.replace(/\D|^-?0/g, "").length);
    scale = Math.max(scale, after.length);
  }
  const precision = [18, DECIMAL_DIGITS].find((digits) => whole + scale <= digits);
  return precision ? [decimal(precision, scale)] : [];
}

/** The zeros that end a fraction. The first group and the second are what stays. */
export const PADDING = String.raw`([.,]\d*[1-9])0+$|(\d)[.,]0+$`;

/** Whether `1.1` beside `1.10` makes a column text. Among amounts, they are one number. */
export function keepsSpellings(type: SqlType, { uses, written }: Hints): boolean {
  const hasFractions = type === "double" || isDecimal(type) && type.scale > 0;
  return hasFractions && !written && !(uses.has("measure") && !uses.has("key"));
}

function hasTwoSpellings(values: readonly string[]): boolean {
  const padding = new RegExp(PADDING);
  return new Set(values.map((value) => value.replace(padding, "$1$2"))).size < new Set(values).size;
}
