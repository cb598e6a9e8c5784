// The scalar functions that are shown to agree with Spark. Any other is refused.
import { text } from "../duckdb/sql.ts";
import { isIntegral, type SqlType } from "../duckdb/types.ts";
import { arithmetic, round, tryDivide, wholeNumber } from "./arithmetic.ts";
import { cast } from "./casts.ts";
import { argument, comparable, compare, type Parameter, unify } from "./coercion.ts";
import {
  dateArithmetic,
  datePart,
  interval,
  timestampAdd,
  timestampDiff,
  truncated,
} from "./dates.ts";
import { regexpExtract, regexpReplace, rlike } from "./patterns.ts";
import {
  literalCount,
  literalText,
  refuse,
  refuseTypes,
  refusingRows,
  truth,
  typed,
  type Value,
} from "./value.ts";

export type Translation = (name: string, args: readonly Value[]) => Value;

/** A function with these parameters, of which the last `optional` may be left out. */
function takes(
  parameters: readonly Parameter[],
  build: (...args: Value[]) => Value,
  optional = 0,
): Translation {
  return (name, args) => {
    if (args.length > parameters.length || args.length < parameters.length - optional) {
      refuse(`${name} with ${args.length} arguments`);
    }
    return build(...args.map((arg, i) => argument(name, arg, parameters[i])));
  };
}

/** A function that DuckDB has too, under the name `twin`. */
function twin(twin: string, parameters: readonly Parameter[], type: SqlType): Translation {
  return takes(parameters, (...args) => typed(`${twin}(${list(args)})`, type));
}

function list(values: readonly Value[]): string {
  return values.map(({ sql }) => sql).join(", ");
}

function castTo(type: SqlType): Translation {
  return takes(["any"], (value) => cast(value, type));
}

function part(name: string, of: "date" | "timestamp"): Translation {
  return takes([of], (moment) => datePart(name, moment));
}

function coalesce(...args: Value[]): Value {
  const values = unify("coalesce", args);
  return { sql: `coalesce(${list(values)})`, type: values[0].type };
}

const extreme: Translation = (name, args) => {
  // Unlike a comparison, these never read text as a number.
  const kinds = new Set(args.filter(({ type }) => type !== "void").map((v) => v.type === "string"));
  if (args.length < 2 || kinds.size > 1) refuseTypes(name, args);
  const values = comparable(name, args);
  return typed(`${name}(${list(values)})`, values[0].type);
};

/** DuckDB maps each letter to one letter, whatever stands around it. */
export function inCase(name: "lower" | "upper", { sql }: Value): Value {
  const special = name === "lower" ? "[İΣ]" : "[ßŉǰΐΰևẖ-ẚὐ-ῼﬀ-ﬗ]";
  return refusingRows(
    `regexp_matches(${sql}, ${text(special)})`,
    `${name} of a letter such as ${special[1]}`,
    typed(`${name}(${sql})`, "string"),
  );
}

/** DuckDB's `concat` passes over NULL, and its `||` does not. */
export const concat: Translation = (name, args) =>
  typed(args.map((arg) => argument(name, arg, "string").sql).join(" || ") || "''", "string");

/** Position 0 is 1, and a start before the text uses up some of the length. */
function substring({ sql }: Value, position: Value, length?: Value): Value {
  const at = `CAST(${position.sql} AS BIGINT)`;
  const start =
    `CASE WHEN ${at} < 0 THEN length(${sql}) + ${at} + 1 WHEN ${at} = 0 THEN 1 ELSE ${at} END`;
  const [from, to] = [start, `${start} + ${length?.sql ?? 2 ** 31 - 1}`].map(atLeast(1));
  return typed(`substring(${sql}, ${from}, ${atLeast(0)(`${to} - ${from}`)})`, "string");
}

/** Unlike `greatest`, keeps a NULL. */
function atLeast(floor: number): (sql: string) => string {
  return (sql) => `CASE WHEN ${sql} < ${floor} THEN ${floor} ELSE ${sql} END`;
}

function trimming(name: string): Translation {
  // By default DuckDB trims every kind of space.
  return takes(["string"], ({ sql }) => typed(`${name}(${sql}, ' ')`, "string"));
}

function elementType(name: string, collection: Value): SqlType {
  const { type } = collection;
  return typeof type === "object" && type.kind === "array"
    ? type.element
    : refuseTypes(name, [collection]);
}

/** Spark counts from 0, and stops at an index outside the array. */
export function subscript(array: Value, index: Value): Value {
  const element = elementType("[]", array);
  if (!isIntegral(index.type)) refuseTypes("[]", [array, index]);
  return refusingRows(
    `${array.sql} IS NOT NULL AND ${index.sql} NOT BETWEEN 0 AND len(${array.sql}) - 1`,
    "an index outside its array",
    typed(`list_extract(${array.sql}, CAST(${index.sql} AS BIGINT) + 1)`, element),
  );
}

function arrayContains(array: Value, value: Value): Value {
  const element: Value = { sql: "element", type: elementType("array_contains", array) };
  if (value.type === "void" || (value.type === "string") !== (element.type === "string")) {
    refuseTypes("array_contains", [array, value]);
  }
  const [{ type }, wanted] = comparable("array_contains", [element, value]);
  if (type !== element.type) refuseTypes("array_contains", [array, value]);
  const hasNull = `list_count(${array.sql}) < len(${array.sql})`;
  return truth(
    `list_contains(${array.sql}, ${wanted.sql}) OR CASE WHEN ${hasNull} THEN NULL ELSE false END`,
  );
}

function unitOf(value: Value): string {
  return literalText(value, "a time unit").toLowerCase();
}

const addUnits = takes(
  ["string", "any", "any"],
  (unit, n, to) => timestampAdd(unitOf(unit), n, to),
);
const unitsBetween = takes(
  ["string", "timestamp", "timestamp"],
  (unit, start, end) => timestampDiff(unitOf(unit), start, end),
);
const addDays = takes(["date", "any"], (day, count) => dateArithmetic(day, "+", count));
const daysBetween = takes(
  ["date", "date"],
  (end, start) => typed(`${end.sql} - ${start.sql}`, "int"),
);

/** With three arguments, the first of these is a bare word such as DAY. */
export const TAKES_UNIT = /^(date_?|timestamp)(add|diff)$/;

/** Names that share a translation share a key. */
const TRANSLATIONS: Record<string, Translation> = {
  coalesce: (name, args) => args.length > 0 ? coalesce(...args) : refuse(`${name}()`),
  "nvl ifnull": takes(["any", "any"], coalesce),
  nullif: takes(["any", "any"], (a, b) => {
    const same = compare({ ...a, literal: undefined }, "=", b);
    return { sql: `CASE WHEN ${same.sql} THEN NULL ELSE ${a.sql} END`, type: a.type };
  }),
  if: takes(["boolean", "any", "any"], (condition, ...branches) => {
    const [yes, no] = unify("if", branches);
    return { sql: `CASE WHEN ${condition.sql} THEN ${yes.sql} ELSE ${no.sql} END`, type: yes.type };
  }),
  isnull: takes(["any"], ({ sql }) => truth(`${sql} IS NULL`)),
  isnotnull: takes(["any"], ({ sql }) => truth(`${sql} IS NOT NULL`)),
  "greatest least": extreme,

  abs: takes(["number"], ({ sql, type }) => typed(`abs(${sql})`, type)),
  "ceil ceiling": takes(["number"], (value) => wholeNumber("ceil", value)),
  floor: takes(["number"], (value) => wholeNumber("floor", value)),
  round: takes(
    ["number", "int"],
    (value, places?) => round(value, places ? literalCount(places, "a scale") : 0),
    1,
  ),
  mod: takes(["any", "any"], (a, b) => arithmetic(a, "%", b)),
  try_divide: takes(["any", "any"], tryDivide),
  isnan: takes(["number"], ({ sql }) => truth(`coalesce(isnan(CAST(${sql} AS DOUBLE)), false)`)),

  "length char_length len": twin("length", ["string"], "int"),
  lower: takes(["string"], (value) => inCase("lower", value)),
  upper: takes(["string"], (value) => inCase("upper", value)),
  trim: trimming("trim"),
  ltrim: trimming("ltrim"),
  rtrim: trimming("rtrim"),
  "substring substr": takes(["string", "int", "int"], substring, 1),
  "left right": (name, args) =>
    takes(
      ["string", "int"],
      (value, count) =>
        typed(`${name}(${value.sql}, ${literalCount(count, "a length")})`, "string"),
    )(name, args),
  concat,
  concat_ws: (name, args) =>
    twin(name, args.map(() => "string"), "string")(name, args.length > 1 ? args : refuse(name)),
  replace: twin("replace", ["string", "string", "string"], "string"),
  instr: twin("instr", ["string", "string"], "int"),
  contains: twin("contains", ["string", "string"], "boolean"),
  startswith: twin("starts_with", ["string", "string"], "boolean"),
  endswith: twin("ends_with", ["string", "string"], "boolean"),
  regexp_like: takes(["string", "string"], rlike),
  regexp_replace: takes(["string", "string", "string"], regexpReplace),
  regexp_extract: takes(
    ["string", "string", "int"],
    (value, pattern, n?) => regexpExtract(value, pattern, n ? literalCount(n, "a group") : 1),
    1,
  ),

  size: takes(["any"], (array) => elementType("size", array) && typed(`len(${array.sql})`, "int")),
  array_contains: takes(["any", "any"], arrayContains),

  current_date: takes([], () => typed("CAST(now() AS TIMESTAMP)", "date")),
  "current_timestamp now": takes([], () => typed("now()", "timestamp")),
  year: part("year", "date"),
  quarter: part("quarter", "date"),
  month: part("month", "date"),
  "day dayofmonth": part("day", "date"),
  dayofweek: part("dayofweek", "date"),
  hour: part("hour", "timestamp"),
  minute: part("minute", "timestamp"),
  second: part("second", "timestamp"),
  last_day: twin("last_day", ["date"], "date"),
  date_trunc: takes(["string", "timestamp"], (unit, moment) => truncated(unitOf(unit), moment)),
  add_months: takes(["date", "int"], (day, n) => dateArithmetic(day, "+", interval(n, "month"))),
  date_sub: takes(["date", "any"], (day, count) => dateArithmetic(day, "-", count)),
  "date_add dateadd": (name, args) => (args.length === 3 ? addUnits : addDays)(name, args),
  "date_diff datediff": (name, args) =>
    (args.length === 3 ? unitsBetween : daysBetween)(name, args),
  timestampadd: addUnits,
  timestampdiff: unitsBetween,

  "date to_date": castTo("date"),
  "timestamp to_timestamp": castTo("timestamp"),
  string: castTo("string"),
  int: castTo("int"),
  bigint: castTo("bigint"),
  double: castTo("double"),
};

export const FUNCTIONS: ReadonlyMap<string, Translation> = new Map(
  Object.entries(TRANSLATIONS).flatMap(([names, translation]) =>
    names.split(" ").map((name) => [name, translation])
  ),
);
