// A declared table as a call of `table`.
import { camelCase } from "../../dsl/builders/spelling.ts";
import { isNumeric, parseBound } from "../../dsl/model/bounds.ts";
import { asKeyword } from "../../dsl/model/fields.ts";
import type { Fields, WrittenTable } from "../../dsl/resolve/written.ts";
import { childOf, isMapping } from "../../dsl/source/located.ts";
import { splitReference } from "../../dsl/tables/references.ts";
import { call, Code, type Imports, method, print, raw } from "./code.ts";
import { columnStart, contentsOf } from "./column_types.ts";
import { builderCall, optionOf, text } from "./tests.ts";

/** A table that stands earlier in the module, and its variable. */
export interface Handle {
  readonly variable: string;
  readonly table: WrittenTable;
}

type Handles = ReadonlyMap<string, Handle>;

export function tableCall(table: WrittenTable, earlier: Handles, imports: Imports): Code {
  const { name, columns = {}, tests, ...settings } = table;
  const key = [settings.key ?? []].flat().map(String);
  const isKeyOnColumns = String(Object.keys(columns).filter((each) => key.includes(each))) ===
    String(key);
  if (isKeyOnColumns) delete settings.key;
  const options = Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [camelCase(key), setting(key, value, imports)]),
  );
  if (tests) {
    // By name, because a test may use columns that are not declared.
    const calls = tests.map((test) => builderCall(test, imports, raw("name")));
    options.tests = new Code((indent) => `({ name }) => ${print(calls, indent)}`);
  }
  const declared = Object.entries(columns).map(([name, column]) => [
    name,
    columnCall(rulesOf(column), isKeyOnColumns && key.includes(name), earlier, imports),
  ]);
  const rest = Object.keys(options).length > 0 ? [options] : [];
  return call(imports.use("table"), name, Object.fromEntries(declared), ...rest);
}

/** A setting of a flowgroup, table or column. */
export function setting(key: string, value: unknown, imports: Imports): unknown {
  if (key === "checks") {
    return Object.fromEntries(Object.entries(value as Fields).map(([k, sql]) => [k, text(sql)]));
  }
  if (key === "layout" && !String(value).includes("{")) return asKeyword(value);
  if (key === "variables" || key === "store_failures") return value;
  return optionOf(value, { holds: "text", isList: key === "key" || key === "tags" }, imports);
}

function rulesOf(column: unknown): Fields {
  return isMapping(column) ? column : { type: column };
}

function columnCall(column: Fields, isKey: boolean, earlier: Handles, imports: Imports): Code {
  const { type, ...rules } = column;
  let code = columnStart(imports.use("column"), type, suitsItsType(column));
  if (isKey) code = method(code, "key");
  for (const [key, value] of Object.entries(rules)) {
    code = method(code, camelCase(key), ...argumentsOf(key, value));
  }
  return code;

  function argumentsOf(key: string, value: unknown): unknown[] {
    switch (key) {
      case "required":
      case "unique":
        return value === true ? [] : [value];
      case "references":
        return typeof value === "string" ? parentOf(value, type, earlier) : [value];
      case "values":
      case "pattern":
        return [optionOf(value, { holds: "literal", isList: key === "values" }, imports)];
      case "min":
      case "max":
        return [value];
      default:
        return [setting(key, value, imports)].flat();
    }
  }
}

/** A handle and its column where the compiler would accept them, and otherwise the text. */
function parentOf(written: string, type: unknown, earlier: Handles): unknown[] {
  const { table: name = "", column = "" } = splitReference(written) ?? {};
  const parent = earlier.get(name);
  const declared = childOf(parent?.table.columns, column);
  const isChecked = declared !== undefined &&
    contentsOf(rulesOf(declared).type) === contentsOf(type);
  return parent && isChecked ? [raw(parent.variable), column] : [written];
}

/** YAML may hold text to numeric bounds, say, which compiles only on a column of no known type. */
function suitsItsType({ type, values = [], min, max }: Fields): boolean {
  const contents = contentsOf(type);
  const suitsAsBound = (value: unknown): boolean => {
    if (typeof value === "number") return contents === "number";
    const bound = parseBound(String(value));
    return !bound || contents === "string" || contents === (isNumeric(bound) ? "number" : "Date");
  };
  const suitsAsValue = (value: unknown): boolean =>
    contents === (isMapping(value) ? "number" : typeof value) || /[$%]\{/.test(String(value)) ||
    contents === "Date" && /^\d+-\d+-/.test(String(value));
  return [min, max].every(suitsAsBound) && [values].flat().every(suitsAsValue);
}
