// SQL that turns text into a value of a type. A nested value is written as JSON.
import { quoted } from "../../dsl/source/diagnostic.ts";
import { identifier, matches, text } from "../duckdb/sql.ts";
import {
  asMoment,
  decimal,
  duckdbType,
  isDecimal,
  isFloating,
  isIntegral,
  isNumber,
  sparkType,
  type SqlType,
} from "../duckdb/types.ts";

/** How a file writes numbers: what starts a fraction, and what may stand between thousands. */
export interface Notation {
  readonly mark: "." | ",";
  readonly group?: string;
}

export const PLAIN: Notation = { mark: "." };

export const DAY = String.raw`\d{4}-\d\d-\d\d`;
export const CLOCK = String.raw`[T ]([01]\d|2[0-3]):[0-5]\d`;
export const ZONE = String.raw`Z| UTC|[+-]\d\d(:?\d\d)?`;

/** NULL where DuckDB cannot read the text. It reads more than Spark does, and rounds. */
export function attempted(value: string, type: SqlType, notation = PLAIN): string {
  if (type === "binary") return `encode(${value})`;
  const plain = isNumber(type) ? plainNumber(value, notation) : value;
  const cast = (type: SqlType): string => `TRY_CAST(${plain} AS ${duckdbType(type)})`;
  if (type === "timestamp") {
    // Only a longer text can have an offset, for which DuckDB consults a slow calendar.
    const inUtc = asMoment(cast("timestamp_ntz"), type);
    return `CASE WHEN strlen(${value}) <= 19 THEN ${inUtc} ELSE ${cast(type)} END`;
  }
  // DuckDB parses a decimal of more than 18 digits a hundred times slower.
  return isDecimal(type) && type.precision > 18 && type.scale <= 18
    ? `coalesce(TRY_CAST(${cast(decimal(18, type.scale))} AS ${duckdbType(type)}), ${cast(type)})`
    : cast(type);
}

function plainNumber(value: string, { mark, group }: Notation): string {
  const ungrouped = group ? `replace(${value}, ${text(group)}, '')` : value;
  return mark === "," ? `replace(${ungrouped}, ',', '.')` : ungrouped;
}

/** The text that a declared type holds without loss, if there is any limit to it. */
function formOf(type: SqlType, { mark, group }: Notation): string | undefined {
  const whole = group ? String.raw`(\d*|[1-9]\d{0,2}([${group}]\d{3})+)` : String.raw`\d*`;
  const number = (digits: string): string => `[+-]?${whole}([${mark}]${digits})?`;
  const time = String.raw`:[0-5]\d(\.\d{1,9})?`;
  if (isIntegral(type)) return number("0*");
  if (isDecimal(type)) return String.raw`${number(`\\d{0,${type.scale}}0*`)}|0E-\d+`;
  if (isFloating(type)) return String.raw`${number("\\d*")}(e[+-]?\d+)?|nan|[+-]?inf(inity)?`;
  switch (type) {
    case "boolean":
      return "t|true|y|yes|1|f|false|n|no|0";
    case "date":
      return String.raw`${DAY}([T ]00:00(:00(\.0+)?Z?)?)?`;
    case "timestamp":
      return `${DAY}(${CLOCK}(${time}(${ZONE})?)?)?`;
    case "timestamp_ntz":
      return `${DAY}(${CLOCK}(${time})?)?`;
  }
}

/** Whether a plain CAST gives exactly this value, or else fails. */
export function isCastable(value: string, type: SqlType): boolean {
  const form = formOf(type, PLAIN);
  return form !== undefined && RegExp(`^(${form})$`, "i").test(value);
}

export interface Conversion {
  readonly notation?: Notation;
  /** The column, if its type is declared. A value that does not fit is then an error. */
  readonly declaredFor?: string;
}

export function converted(value: string, type: SqlType, conversion: Conversion): string {
  const { notation = PLAIN, declaredFor } = conversion;
  const checked = (fits: string, sql: string): string => {
    if (declaredFor === undefined) return `CASE WHEN ${value} IS NOT NULL THEN ${sql} END`;
    const lead = `its column ${quoted(declaredFor)} holds `;
    const advice = ` where ${sparkType(type)} is declared${adviceOn(type, notation)}`;
    return `CASE WHEN ${value} IS NULL THEN NULL WHEN ${fits} THEN ${sql}
      ELSE error(${text(lead)} || to_json(left(${value}, 120))::VARCHAR || ${text(advice)}) END`;
  };
  const isJson = (kind: string): string => `try(json_type(${value})) = '${kind}'`;
  const part = (value: string, type: SqlType): string => converted(value, type, { declaredFor });

  if (typeof type === "string" || type.kind === "decimal" || type.kind === "opaque") {
    const form = declaredFor !== undefined && formOf(type, notation);
    if (!form) return attempted(value, type, notation);
    const sql = attempted(`trim(${value})`, type, notation);
    return checked(`${matches(`trim(${value})`, `(?i)${form}`)} AND ${sql} IS NOT NULL`, sql);
  }
  switch (type.kind) {
    case "array":
      return checked(
        isJson("ARRAY"),
        `list_transform(${elementsOf(value)}, lambda item: ${part("item", type.element)})`,
      );
    case "map":
      return checked(
        isJson("OBJECT"),
        `map(list_transform(json_keys(${value}), lambda item: ${part("item", type.key)}),
          list_transform(json_extract_string(${value}, '$.*'),
            lambda item: ${part("item", type.value)}))`,
      );
    case "struct": {
      const members = type.fields.map(({ name, type }) =>
        `${identifier(name)} := ${part(memberOf(value, name), type)}`
      );
      return checked(isJson("OBJECT"), `struct_pack(${members})`);
    }
  }
}

function adviceOn(type: SqlType, { mark }: Notation): string {
  if (isIntegral(type)) return "";
  if (isNumber(type)) return `. Write a number that it can hold, such as 1234${mark}5`;
  if (type === "date") return ". Write a date as 2024-02-29, which has only one meaning";
  return String(type).startsWith("timestamp") ? ". Write a time as 2024-02-29 10:30:00" : "";
}

export function elementsOf(json: string): string {
  return `json_extract_string(${json}, '$[*]')`;
}

export function memberOf(json: string, name: string): string {
  const pointer = `/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
  return `json_extract_string(${json}, ${text(pointer)})`;
}
