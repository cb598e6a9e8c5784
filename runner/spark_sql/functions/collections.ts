// Arrays, maps and structs.
import { identifier, text } from "../../duckdb/sql.ts";
import {
  isIntegral,
  isNested,
  MICROSECONDS_A_DAY,
  sparkType,
  type SqlType,
} from "../../duckdb/types.ts";
import { cast } from "../casts.ts";
import { argument, comparable, unify } from "../coercion.ts";
import { refuse } from "../refusal.ts";
import { fieldOf, refuseRepeatedNames } from "../scope.ts";
import {
  eachOf,
  literalText,
  once,
  refuseTypes,
  refusingRows,
  sqlList,
  truth,
  typed,
  type TypedSql,
} from "../value.ts";
import { byName, lazily, type ScalarFunction, takes } from "./signature.ts";

export function arrayOf(element: SqlType): SqlType {
  return { kind: "array", element };
}

export function elementType(collection: TypedSql): SqlType {
  const { type } = collection;
  const isArray = typeof type === "object" && type.kind === "array";
  return isArray ? type.element : refuseTypes("a function of arrays", [collection]);
}

export function isMap({ type }: TypedSql): boolean {
  return typeof type === "object" && type.kind === "map";
}

export function mapPart(part: "key" | "value", map: TypedSql): TypedSql {
  const { sql, type } = map;
  if (typeof type === "string" || type.kind !== "map") refuseTypes("a function of maps", [map]);
  return { sql: `map_${part}s(${sql})`, type: arrayOf(type[part]) };
}

/** The array, if its elements can be compared. */
function plain(array: TypedSql): TypedSql {
  return isNested(elementType(array)) ? refuseTypes("a function that compares", [array]) : array;
}

/** `value` as what the array holds, where that is the wider type. */
function asElement(array: TypedSql, value: TypedSql): TypedSql {
  const element: TypedSql = { sql: "NULL", type: elementType(array) };
  const [{ type }, wanted] = comparable("a search", [element, value]);
  if (element.type === "void") return typed("NULL", "void");
  const isAlike = (value.type === "string") === (element.type === "string") &&
    sparkType(type) === sparkType(element.type) && value.type !== "void";
  return isAlike ? wanted : refuseTypes("a search", [array, value]);
}

function contains(array: TypedSql, value: TypedSql): TypedSql {
  const hasNull = `list_count(${array.sql}) < len(${array.sql})`;
  return truth(
    `list_contains(${array.sql}, ${asElement(array, value).sql}) OR ` +
      `CASE WHEN ${hasNull} THEN NULL ELSE false END`,
  );
}

function valueAt(map: TypedSql, key: TypedSql): TypedSql {
  const sql = `map_extract_value(${map.sql}, ${asElement(mapPart("key", map), key).sql})`;
  return { sql, type: elementType(mapPart("value", map)) };
}

/** The element at a place counted from 1, or from the end. Spark stops where `isWrong`. */
function lookup(
  place: (index: string) => string,
  isWrong: (index: string, size: string) => string,
): ScalarFunction {
  return takes(["any", "any"], (array, key) => {
    if (isMap(array)) return valueAt(array, key);
    if (typeof key.literal === "string") return fieldOf(array, key.literal);
    if (!isIntegral(key.type)) refuseTypes("an index", [key]);
    const index = cast(key, "bigint").sql;
    return refusingRows(
      `${array.sql} IS NOT NULL AND (${isWrong(index, `len(${array.sql})`)})`,
      "an index outside its array",
      typed(`list_extract(${array.sql}, ${place(index)})`, elementType(array)),
    );
  });
}

function array(...args: TypedSql[]): TypedSql {
  const elements = unify("array", args);
  return typed(`[${sqlList(elements)}]`, arrayOf(elements[0]?.type ?? "void"));
}

/** Every other argument, as the first and the second of pairs. */
function pairs(args: readonly TypedSql[]): TypedSql[][] {
  if (args.length % 2 === 1) refuse("a name or key without a value");
  return [0, 1].map((side) => args.filter((_, i) => i % 2 === side));
}

function map(...args: TypedSql[]): TypedSql {
  const [keys, values] = pairs(args).map((side) => array(...side));
  const [key, value] = [plain(keys), values].map(elementType);
  return typed(`map(${keys.sql}, ${values.sql})`, { kind: "map", key, value });
}

export function struct(names: readonly string[], values: readonly TypedSql[]): TypedSql {
  refuseRepeatedNames(names);
  const members = values.map(({ sql }, i) => `${identifier(names[i])} := ${sql}`);
  const fields = values.map(({ type }, i) => ({ name: names[i], type }));
  return { sql: `struct_pack(${members.join(", ")})`, type: { kind: "struct", fields } };
}

function namedStruct(...args: TypedSql[]): TypedSql {
  const [names, values] = pairs(args);
  return struct(names.map((name) => literalText(name, "a field's name")), values);
}

function size(collection: TypedSql): TypedSql {
  const array = isMap(collection)
    ? mapPart("key", collection)
    : argument("size", collection, "array");
  return typed(`len(${array.sql})`, "int");
}

/** Of whole numbers, or of days. Without a step, it counts up or down by one. */
function sequence(...args: TypedSql[]): TypedSql {
  const [start, end] = unify("sequence", args.slice(0, 2));
  const isOfDays = start.type === "date";
  const [, , given] = args;
  const fits = !given || (isOfDays ? given.type === "interval day" : given.type === start.type);
  if (!fits || !isOfDays && !isIntegral(start.type) || args.some(({ type }) => type === "string")) {
    refuseTypes("sequence", args);
  }
  const distance = `(${end.sql} - ${start.sql})`;
  const step = given
    ? `(${given.sql} // ${isOfDays ? MICROSECONDS_A_DAY : 1})`
    : `if(${distance} < 0, -1, 1)`;
  const offsets = `generate_series(0, ${distance}, ${step})`;
  return refusingRows(
    `${step} = 0 OR ${distance} / ${step} NOT BETWEEN 0 AND 1e7`,
    "a sequence that does not end within ten million steps",
    typed(
      eachOf(offsets, (offset) => `${start.sql} + CAST(${offset} AS INTEGER)`),
      arrayOf(start.type),
    ),
  );
}

function extreme(name: string): ScalarFunction {
  return lazily(["array"], (array) => typed(`${name}(${plain(array).sql})`, elementType(array)));
}

/** Keeps the first of each, and a NULL too. */
function distinct(array: TypedSql): TypedSql {
  const { sql, type } = plain(array);
  return {
    sql: `list_filter(${sql}, lambda element, place: list_position(${sql}, element) = place)`,
    type,
  };
}

function joined(array: TypedSql, separator: TypedSql): TypedSql {
  if (elementType(array) !== "string") refuseTypes("array_join", [array]);
  const whole = `array_to_string(${array.sql}, ${text(literalText(separator, "a separator"))})`;
  return typed(`CASE WHEN ${array.sql} IS NOT NULL THEN coalesce(${whole}, '') END`, "string");
}

export const COLLECTIONS: Record<string, ScalarFunction> = {
  array: lazily(["any*"], array),
  map: lazily(["any*"], map),
  named_struct: lazily(["any*"], namedStruct),
  "[]": lookup((index) => `${index} + 1`, (index, size) => `${index} < 0 OR ${index} >= ${size}`),
  element_at: lookup(String, (index, size) => `${index} = 0 OR abs(${index}) > ${size}`),
  try_element_at: lookup(String, (index) => `${index} = 0`),
  "size, cardinality": lazily(["any"], size),
  array_size: lazily(["array"], size),
  sequence: takes(["any", "any", "any?"], sequence),
  array_contains: takes(["array", "any"], contains),
  array_distinct: takes(["array"], distinct),
  array_min: extreme("list_min"),
  array_max: extreme("list_max"),
  array_join: takes(["array", "string"], joined),
  sort_array: lazily(
    ["array"],
    (array) => typed(`list_sort(${plain(array).sql}, 'ASC', 'NULLS FIRST')`, array.type),
  ),
  map_keys: lazily(["any"], (map) => mapPart("key", map)),
  map_values: lazily(["any"], (map) => mapPart("value", map)),
  map_contains_key: takes(["any", "any"], (map, key) => contains(mapPart("key", map), key)),
};

/** `lambda` is DuckDB's SQL for one, with the type that it gives. */
type HigherOrder = (array: TypedSql, lambda: TypedSql) => TypedSql;

function transformed(array: TypedSql, lambda: TypedSql): TypedSql {
  return { sql: `list_transform(${array.sql}, ${lambda.sql})`, type: arrayOf(lambda.type) };
}

function predicate(lambda: TypedSql): TypedSql {
  return lambda.type === "boolean" ? lambda : refuseTypes("a condition", [lambda]);
}

/** Whether the lambda gives `wanted` for some element. NULL if it only may. */
function gives(wanted: boolean, array: TypedSql, lambda: TypedSql): TypedSql {
  return once(
    [transformed(array, predicate(lambda))],
    (results) => contains(results, truth(String(wanted))),
  );
}

export const HIGHER_ORDER: ReadonlyMap<string, HigherOrder> = byName<HigherOrder>({
  transform: transformed,
  exists: (array, lambda) => gives(true, array, lambda),
  forall: (array, lambda) => truth(`NOT ${gives(false, array, lambda).sql}`),
  filter: ({ sql, type }, lambda) => ({
    sql: `list_filter(${sql}, ${predicate(lambda).sql})`,
    type,
  }),
});
