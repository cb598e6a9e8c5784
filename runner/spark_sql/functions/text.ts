// Functions of text.
import { text } from "../../duckdb/sql.ts";
import {
  factOf,
  failingRows,
  once,
  refuseTypes,
  refusingRows,
  typed,
  type TypedSql,
} from "../value.ts";
import { lazily, type ScalarFunction, takes, twin, writes } from "./signature.ts";
import { knownTexts } from "./logic.ts";

/** DuckDB maps each letter to one letter, whatever stands around it. */
export function inCase(name: "lower" | "upper", value: TypedSql): TypedSql {
  const { fact } = value;
  if (typeof fact === "string") {
    return factOf(name === "lower" ? fact.toLowerCase() : fact.toUpperCase());
  }
  const special = name === "lower" ? "[İΣ]" : "[ßŉǰΐΰևẖ-ẚὐ-ῼﬀ-ﬗ]";
  return once([value], ({ sql }) =>
    refusingRows(
      `regexp_matches(${sql}, ${text(special)})`,
      `${name} of a letter such as ${special[1]}`,
      typed(`${name}(${sql})`, "string"),
    ));
}

/** Position 0 is 1, and a start before the text uses up some of the length. */
function substring({ sql }: TypedSql, position: TypedSql, length?: TypedSql): TypedSql {
  const count = length ? atLeast(0, length.sql) : 2 ** 31 - 1;
  if (typeof position.literal === "bigint" && position.literal > 0) {
    return typed(`substring(${sql}, ${position.literal}, ${count})`, "string");
  }
  const at = `CAST(${position.sql} AS BIGINT)`;
  const start =
    `CASE WHEN ${at} < 0 THEN length(${sql}) + ${at} + 1 WHEN ${at} = 0 THEN 1 ELSE ${at} END`;
  const kept = atLeast(0, `least(${start} - 1, 0) + ${count}`);
  return typed(`substring(${sql}, ${atLeast(1, start)}, ${kept})`, "string");
}

/** Unlike `greatest`, keeps a NULL. */
function atLeast(floor: number, sql: string): string {
  return `CASE WHEN ${sql} < ${floor} THEN ${floor} ELSE ${sql} END`;
}

/** The characters to trim come first. By default DuckDB trims every kind of space. */
function trimming(name: string): ScalarFunction {
  return writes(["string", "string?"], "string", (a, b?) => `${name}(${b ?? a}, ${b ? a : "' '"})`);
}

/** Without anything to pad with, Spark only cuts. */
function padding(name: string): ScalarFunction {
  return writes(["string", "int", "string?"], "string", (value, length, pad = "' '") => {
    const count = atLeast(0, length);
    return `CASE WHEN ${pad} = '' THEN left(${value}, ${count}) ELSE ${name}(${value}, ${count}, ${pad}) END`;
  });
}

/** Of binary data, these count bytes and give bytes. */
function ofText(rows: Record<string, ScalarFunction>): Record<string, ScalarFunction> {
  return Object.fromEntries(
    Object.entries(rows).map(([names, translate]): [string, ScalarFunction] => [
      names,
      (name, args) =>
        args.some(({ type }) => type === "binary")
          ? refuseTypes(name, args)
          : translate(name, args),
    ]),
  );
}

/** A test of one text against another, which `typeof` may settle. */
function textTest(
  twinName: string,
  settle: (value: string, part: string) => boolean,
): ScalarFunction {
  return (name, args) => {
    const [value, part] = args.length === 2 && knownTexts(args) || [];
    if (value !== undefined) return factOf(settle(value, part));
    return twin(twinName, ["string", "string"], "boolean")(name, args);
  };
}

/** Spark takes the bytes of text, but of no other type. */
function digest(twinName: string): ScalarFunction {
  return lazily(
    ["any"],
    (value) =>
      value.type === "string"
        ? typed(`${twinName}(${value.sql})`, "string")
        : refuseTypes(twinName, [value]),
  );
}

function splitPart(value: TypedSql, separator: TypedSql, position: TypedSql): TypedSql {
  const parts =
    `if(${separator.sql} = '', [${value.sql}], string_split(${value.sql}, ${separator.sql}))`;
  const isGiven = [value, separator, position].map(({ sql }) => `${sql} IS NOT NULL`).join(" AND ");
  const part = `CASE WHEN ${isGiven} THEN coalesce(${parts}[${position.sql}], '') END`;
  return failingRows(`${position.sql} = 0`, "'split_part counts from 1'", typed(part, "string"));
}

export const TEXT: Record<string, ScalarFunction> = ofText({
  "length, char_length, character_length, len": twin("length", ["string"], "int"),
  "lower, lcase": lazily(["string"], (value) => inCase("lower", value)),
  "upper, ucase": lazily(["string"], (value) => inCase("upper", value)),
  trim: trimming("trim"),
  ltrim: trimming("ltrim"),
  rtrim: trimming("rtrim"),
  lpad: padding("lpad"),
  rpad: padding("rpad"),
  "substring, substr": takes(["string", "int", "int?"], substring),
  left: writes(["string", "int"], "string", (value, n) => `left(${value}, ${atLeast(0, n)})`),
  right: writes(["string", "int"], "string", (value, n) => `right(${value}, ${atLeast(0, n)})`),
  // DuckDB's `concat` passes over NULL, and its `||` does not.
  "concat, ||": lazily(
    ["string*"],
    (...parts) => typed(parts.map(({ sql }) => sql).join(" || ") || "''", "string"),
  ),
  concat_ws: twin("concat_ws", ["string", "string", "string*"], "string"),
  repeat: twin("repeat", ["string", "int"], "string"),
  replace: writes(
    ["string", "string", "string?"],
    "string",
    (value, part, by = "''") => `replace(${value}, ${part}, ${by})`,
  ),
  split_part: takes(["string", "string", "int"], splitPart),
  instr: twin("instr", ["string", "string"], "int"),
  "locate, position": writes(
    ["string", "string"],
    "int",
    (part, value) => `instr(${value}, ${part})`,
  ),
  contains: textTest("contains", (value, part) => value.includes(part)),
  startswith: textTest("starts_with", (value, part) => value.startsWith(part)),
  endswith: textTest("ends_with", (value, part) => value.endsWith(part)),
  // DuckDB's goes beyond 255.
  "chr, char": writes(
    ["bigint"],
    "string",
    (n) => `if(${n} < 0, '', chr(CAST(${n} & 255 AS INTEGER)))`,
  ),
  ascii: twin("ascii", ["string"], "int"),
  translate: twin("translate", ["string", "string", "string"], "string"),
  md5: digest("md5"),
  "sha, sha1": digest("sha1"),
});
