// What a property says of its column.
import { isNumeric, parseBound } from "../../../dsl/model/bounds.ts";
import { isColumnType } from "../../../dsl/model/column_types.ts";
import { quoted } from "../../../dsl/source/diagnostic.ts";
import { childOf, isMapping, isScalar, type Located } from "../../../dsl/source/located.ts";
import { sqlString } from "../../../dsl/sql/text.ts";
import { type Entry, skip } from "../findings.ts";
import { javaPattern } from "../patterns.ts";
import type { Listed, Rows } from "../rows.ts";
import { type Contract, isOn, type Property, textAt } from "./contract.ts";

/** One thing that a contract promises. */
export interface Clause {
  readonly at: Located;
  /** Ends the name of its test. */
  readonly word: string;
  entries(): Entry | Entry[];
  readonly key?: readonly string[];
  readonly reason?: string;
}

/** The logical types that are one type of Spark's. */
const EXACT_TYPES = ["string", "boolean", "date"];
const TYPE_FAMILIES = new Map([
  ["integer", "int$|^decimal.*,0"],
  ["number", "int$|^(float|double|decimal)"],
  ["timestamp", "^timestamp"],
  ["moment", "^(date|timestamp)"],
  ["array", "^array"],
  ["object", "^(struct|map|variant)"],
  ["map", "^map"],
]);

export function propertyClauses(property: Property, rows: Rows, contract: Contract): Clause[] {
  const { at, column, parent } = property;
  const clauses: Clause[] = [];
  const add = (at: Located, word: string, entries: Clause["entries"]): void => {
    clauses.push({ at, word, entries });
  };
  add(at, "type", () => typeOf(property, rows, contract));
  // A part of a struct is required only where the struct is there.
  const present = rows.where(parent && `${parent.column} IS NOT NULL`);
  if (isOn(at, "required")) add(at.at("required"), "required", () => present.filled(column));
  if (isOn(at, "unique")) add(at.at("unique"), "unique", () => rows.unique([column], "left out"));
  const listed = at.at("enum");
  if (listed.value) {
    add(listed, "enum", () => rows.test("accepted_values", { column, values: valuesIn(listed) }));
  }
  const options = at.at("logicalTypeOptions");
  const { bounds = [], others = [] } = Object.groupBy(
    options.fields(),
    ([key]) => /^(exclusiveM|m)(in|ax)imum$/.test(key) ? "bounds" : "others",
  );
  if (bounds.length > 0) add(bounds[0][1], "range", () => boundsOf(options, property, rows));
  for (const [key, option] of others) {
    const isRule = option.value !== false && !/timezone$/i.test(key);
    if (isRule) add(option, key, () => optionOf(key, String(option.value), column, rows));
  }
  return clauses;
}

export function valuesIn({ value }: Located): Listed[] {
  if (!Array.isArray(value)) skip("Its values are not a list.");
  return value.map((each) => isMapping(each) ? childOf(each, "value") : each)
    .filter((each) => (each ?? undefined) !== undefined)
    .map((each) => {
      if (!isScalar(each)) skip("One of its values is a list or mapping.");
      if (typeof each !== "bigint") return each;
      return Number.isSafeInteger(Number(each)) ? Number(each) : String(each);
    });
}

export function literalOf(value: Listed): string {
  return typeof value === "string" ? sqlString(value) : String(value);
}

/** A number as SQL. */
export function numberOf(value: unknown): string {
  const bound = parseBound(String(value));
  return bound && isNumeric(bound) ? bound.text : skip(`${quoted(value)} is not a number.`);
}

function typeOf({ at, column }: Property, rows: Rows, contract: Contract): Entry[] {
  const exists = (type: string | null): Entry =>
    rows.test("has_columns", { columns: { [column]: type } });
  const physical = textAt(at, "physicalType");
  if (physical && contract.isForSpark && isColumnType(physical)) {
    return [exists(physical.toLowerCase())];
  }
  const written = textAt(at, "logicalType")?.toLowerCase();
  if (!written) {
    return physical
      ? skip(`Its type ${physical} is not Spark's, and it has no logicalType.`)
      : [exists(null)];
  }
  // 3.0 has no type for timestamps.
  const logical = written === "date" && contract.isVersion30 ? "moment" : written;
  if (EXACT_TYPES.includes(logical)) return [exists(logical)];
  const family = TYPE_FAMILIES.get(logical) ?? skip(`The type ${logical} has no equivalent.`);
  return [exists(null), rows.satisfy(`typeof(${column}) RLIKE '${family}'`)];
}

function optionOf(key: string, value: string, column: string, rows: Rows): Entry {
  const side = /min/i.test(key) ? ">" : "<";
  switch (key) {
    case "pattern":
      return rows.match(column, javaPattern(value));
    case "minLength":
    case "maxLength":
      return rows.meet(`length(${column}) ${side}= ${numberOf(value)}`);
    case "minItems":
    case "maxItems":
      return rows.satisfy(`${column} IS NULL OR size(${column}) ${side}= ${numberOf(value)}`);
    case "uniqueItems":
      return rows.meet(`size(array_distinct(${column})) = size(${column})`);
    case "multipleOf": {
      const step = numberOf(value);
      const exact = step.includes(".") ? `CAST(${column} AS DECIMAL(38, 12))` : column;
      return rows.meet(`${exact} % ${step} = 0`);
    }
    case "format":
      return skip("A format is a hint with no exact rule.");
    default:
      return skip(`${key} has no equivalent.`);
  }
}

function boundsOf(options: Located, { at, column }: Property, rows: Rows): Entry[] {
  const range: Record<string, string> = {};
  const conditions: string[] = [];
  const sides = [
    ["minimum", "exclusiveMinimum", ">", "min_value"],
    ["maximum", "exclusiveMaximum", "<", "max_value"],
  ];
  for (const [inclusive, exclusive, operator, field] of sides) {
    for (const key of [inclusive, exclusive]) {
      const written = textAt(options, key);
      // In 3.0, the exclusive key is a switch on the inclusive one.
      if (!written || /^(true|false)$/i.test(written)) continue;
      const bound = parseBound(written) ?? skip(`Its ${key} is no number, date or timestamp.`);
      const isStrict = key === exclusive || isOn(options, exclusive);
      // `range` gives a date its whole day.
      const isDayOfMoment = bound.kind === "date" && textAt(at, "logicalType") !== "date";
      const literal = isNumeric(bound) ? bound.text : `${bound.kind.toUpperCase()} '${bound.text}'`;
      if (!isStrict && !isDayOfMoment) range[field] = bound.text;
      else conditions.push(`${column} ${operator}${isStrict ? "" : "="} ${literal}`);
    }
  }
  const entries = [
    ...Object.keys(range).length > 0 ? [rows.test("range", { column, ...range })] : [],
    ...conditions.length > 0 ? [rows.meet(conditions.join(" AND "))] : [],
  ];
  return entries.length > 0 ? entries : skip("It has no minimum or maximum.");
}
