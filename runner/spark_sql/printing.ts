// Values as the text that Spark makes of them.
import { text } from "../duckdb/sql.ts";
import {
  asMoment,
  decimal,
  holds,
  isDuration,
  isFloating,
  isMoment,
  type SqlType,
} from "../duckdb/types.ts";
import { orRefusal, Refusal } from "./refusal.ts";
import { eachOf, naming, once, refuseTypes, refusingRows, typed, type TypedSql } from "./value.ts";

export function print(value: TypedSql): TypedSql {
  return once([value], ({ sql, type }) => ({ sql: textOf(sql, type), type: "string" }));
}

/** What `write` makes of the value, unless it is a time whose year the engines write differently. */
export function inOurEra(value: TypedSql, write: (value: TypedSql) => TypedSql): TypedSql {
  if (!isMoment(value.type)) return write(value);
  return once([value], (time) =>
    refusingRows(
      `year(${asMoment(time.sql, "date")}) NOT BETWEEN 1 AND 9999`,
      "text of a time outside the years 1 to 9999",
      write(time),
    ));
}

/** For people to read, so it never fails. */
export function shown(value: TypedSql): string {
  const { sql, type } = value;
  const printed = holds(type, "binary") ? undefined : orRefusal(() => print(value));
  if (printed && !(printed instanceof Refusal)) return printed.sql;
  return plainly(isDuration(type) ? `to_microseconds(${sql})` : sql);
}

function plainly(sql: string): string {
  return typed(sql, "string").sql;
}

function textOf(sql: string, type: SqlType): string {
  if (isFloating(type)) return floating(sql);
  if (type === "timestamp") return plainly(asMoment(sql, "timestamp_ntz"));
  if (type === "binary") return `decode(${sql})`;
  const member = (sql: string, type: SqlType): string => `coalesce(${textOf(sql, type)}, 'null')`;
  const joined = (list: string, [open, close]: string): string =>
    `('${open}' || array_to_string(${list}, ', ') || '${close}')`;
  if (typeof type === "string") {
    if (!type.startsWith("interval")) return plainly(sql);
  } else if (type.kind === "decimal") {
    // Without room for a whole digit, DuckDB prints .5 for 0.5.
    return plainly(type.precision > type.scale ? sql : typed(sql, decimal(38, type.scale)).sql);
  } else if (type.kind === "array") {
    return joined(eachOf(sql, (element) => member(element, type.element)), "[]");
  } else if (type.kind === "map") {
    const pair = (entry: string): string =>
      `${member(`${entry}.key`, type.key)} || ' -> ' || ${member(`${entry}.value`, type.value)}`;
    return joined(eachOf(`map_entries(${sql})`, pair), "{}");
  } else if (type.kind === "struct") {
    const members = type.fields
      .map(({ name, type }) => member(`struct_extract(${sql}, ${text(name)})`, type));
    return `CASE WHEN ${sql} IS NOT NULL THEN '{' || concat_ws(', ', ${members}) || '}' END`;
  }
  refuseTypes("a cast to string", [{ sql, type }]);
}

/** Both engines find the fewest digits, but Java writes 1.0E7 and 1.0E-4. */
function floating(sql: string): string {
  const scientific = naming(`string_split(${plainly(`abs(${sql})`)}, 'e')`, (parts) => {
    const digits = `replace(${parts}[1], '.', '')`;
    const significant = `trim(${digits}, '0')`;
    const places = `length(split_part(${parts}[1], '.', 2))`;
    const exponent = `length(ltrim(${digits}, '0')) - 1 - ${places}` +
      ` + coalesce(CAST(${parts}[2] AS INTEGER), 0)`;
    return `${significant}[1] || '.' || coalesce(nullif(${significant}[2:], ''), '0') || 'E' || ` +
      plainly(exponent);
  });
  return `CASE WHEN abs(${sql}) >= 0.001 AND abs(${sql}) < 1e7 OR ${sql} = 0 THEN ${plainly(sql)}` +
    ` WHEN isnan(${sql}) THEN 'NaN' ELSE if(${sql} < 0, '-', '') ||` +
    ` CASE WHEN isinf(${sql}) THEN 'Infinity' ELSE ${scientific} END END`;
}
