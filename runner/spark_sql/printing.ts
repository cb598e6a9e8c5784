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
import { eachOf, naming, once, refuseTypes, typed, type TypedSql } from "./value.ts";

export function print(value: TypedSql): TypedSql {
  return once([value], ({ sql, type }) => ({ sql: textOf(sql, type), type: "string" }));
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
  if (isMoment(type)) return time(type === "timestamp" ? asMoment(sql, "timestamp_ntz") : sql);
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

/** Java gives a year before 0 or after 9999 a sign, and DuckDB writes (BC). */
function time(sql: string): string {
  const year = `year(${sql})`;
  const rest = `regexp_replace(${plainly(sql)}, '^\\d+| \\(BC\\)', '', 'g')`;
  return `CASE WHEN ${year} NOT BETWEEN 1 AND 9999` +
    ` THEN printf(if(${year} = 0, '%04d', '%+05d'), ${year}) || ${rest} ELSE ${plainly(sql)} END`;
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
