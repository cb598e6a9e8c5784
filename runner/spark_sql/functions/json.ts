// Values inside JSON text.
import { quoted } from "../../../dsl/source/diagnostic.ts";
import { text } from "../../duckdb/sql.ts";
import { isNested, type SqlType } from "../../duckdb/types.ts";
import { print } from "../printing.ts";
import { refuse } from "../refusal.ts";
import { literalText, refuseTypes, refusingRows, typed, type TypedSql } from "../value.ts";
import { lazily, type ScalarFunction, takes } from "./signature.ts";

const STEP = /\.([^.[*"\\]+)|\['([^'?*"\\]+)'\]|\[\d+\]/gy;

/** What only DuckDB reads: a comma before a bracket, NaN and infinity. */
const LAX = String.raw`(?i)^("(\\.|[^"\\])*"|[^"])*(,\s*[\]}]|nan|inf)`;
/** What only Spark may read: single quotes, a raw line break in text, and more after the end. */
const BROKEN = String.raw`^\s*[\[{].*(['\x00-\x1f]|[\]}]\s*[^\s,\]}])`;
/** What the engines write differently inside an object or array. */
const RESPELT = String.raw`\d[eE]|\d{8}\.|\.000|\\u|[^\x00-\x{ffff}]|-0\b`;

function getJsonObject(document: TypedSql, path: TypedSql): TypedSql {
  const written = literalText(path, "a JSON path");
  const steps = [...written.slice(1).matchAll(STEP)];
  if (steps.length === 0 || `$${steps.map(([step]) => step).join("")}` !== written) {
    refuse(`the JSON path ${quoted(written)}`);
  }
  const route = steps.map(([step, dotted, key = dotted]) => key ? `."${key}"` : step).join("");
  const at = `${document.sql}, ${text(`$${route}`)}`;
  const found = typed(`json_extract_string(${at})`, "string");
  const unusual = (sql: string, pattern: string, value: TypedSql): string =>
    refusingRows(`regexp_matches(${sql}, ${text(pattern)})`, "unusually written JSON", value).sql;
  const number = print(typed(`json_extract(${at})`, "double"));
  const value =
    `CASE WHEN json_type(${at}) IN ('OBJECT', 'ARRAY') THEN ${unusual(found.sql, RESPELT, found)}` +
    ` WHEN json_type(${at}) = 'DOUBLE' AND regexp_matches(${found.sql}, '[.eE]') THEN ${number.sql}` +
    ` ELSE ${found.sql} END`;
  return typed(
    `CASE WHEN json_valid(${document.sql}) THEN ${
      unusual(document.sql, LAX, typed(value, "string"))
    }` +
      ` ELSE ${unusual(document.sql, `(?s)${BROKEN}`, typed("NULL", "string"))} END`,
    "string",
  );
}

/** The engines write some values differently, so it can be shown and counted, but not compared. */
export const JSON_TEXT: SqlType = { kind: "opaque", name: "the text of to_json" };

function toJson(value: TypedSql): TypedSql {
  return isNested(value.type)
    ? typed(`to_json(${value.sql})`, JSON_TEXT)
    : refuseTypes("to_json", [value]);
}

export const JSON_FUNCTIONS: Record<string, ScalarFunction> = {
  get_json_object: takes(["string", "string"], getJsonObject),
  to_json: lazily(["any"], toJson),
};
