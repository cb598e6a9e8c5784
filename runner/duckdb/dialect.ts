import { type Constant, isNow } from "../../dsl/model/bounds.ts";
import { nameParts } from "../../dsl/sql/names.ts";
import type { Dialect } from "../../generators/plan/dialect.ts";
import { MissingTable } from "../samples/sample_files.ts";
import { cast, tryCast } from "../spark_sql/casts.ts";
import { compare } from "../spark_sql/coercion.ts";
import { FUNCTIONS } from "../spark_sql/functions.ts";
import { numberLiteral } from "../spark_sql/literals.ts";
import { rlike } from "../spark_sql/patterns.ts";
import { type Column, resolve } from "../spark_sql/scope.ts";
import type * as Translator from "../spark_sql/translate.ts";
import { stringLiteral, typed, type Value } from "../spark_sql/value.ts";
import { identifier, text } from "./sql.ts";
import { decimal, type Field, isFloating, isNumber, sparkType, type SqlType } from "./types.ts";

/** A dialect for one test. `translator` is needed only if the test holds SQL of the user's. */
export function duckdbDialect(tables: Translator.Tables, translator?: typeof Translator): Dialect {
  // A plan passes pieces around as text, so this remembers what each piece stands for.
  const values = new Map<string, Value>();
  const relations = new Map<string, Column[]>();
  /** The number behind each piece that prints one. Reading it back from text would be slow. */
  const printedNumbers = new Map<string, Value>();
  const valueOf = (sql: string): Value => values.get(sql)!;

  function remember(value: Value): string {
    values.set(value.sql, value);
    return value.sql;
  }

  function subquery(sql: string): string {
    const rows = translator!.translateQuery(sql, tables);
    relations.set(rows.sql, columnsOf(rows.fields));
    return rows.sql;
  }

  return {
    identifier,
    table(name: string): string {
      const { sql, fields } = tables(name);
      const qualifier = nameParts(name).map(({ text }) => text);
      relations.set(sql, columnsOf(fields).map((column) => ({ ...column, qualifier })));
      return sql;
    },
    column(name: string, table: string, alias: string): string {
      const path = nameParts(name).map(({ text }) => text);
      return remember(resolve(path, [columnsOf(tables(table).fields, `${alias}.`)]));
    },
    columnsOf(table: string): string {
      const fields = fieldsIfAny(table, tables);
      const list = (of: (field: Field) => string): string =>
        `unnest([${fields.map(of).map(text)}]::VARCHAR[])`;
      return `SELECT ${list(({ name }) => name)} AS column_name, ` +
        `${list(({ type }) => sparkType(type))} AS full_data_type`;
    },
    text: (value) => remember(stringLiteral(value)),
    constant: (bound) => remember(constant(bound)),
    call(name, ...args): string {
      const value = valueOf(args[0]);
      switch (name) {
        case "typeof":
          return text(sparkType(value.type));
        case "isnan":
          return isFloating(value.type) ? `coalesce(isnan(${value.sql}), false)` : "false";
        case "startswith":
          return `starts_with(${args.join(", ")})`;
        case "rlike":
          return rlike(value, valueOf(args[1])).sql;
        case "string": {
          const sql = remember(printed(value));
          if (isNumber(value.type)) printedNumbers.set(sql, value);
          return sql;
        }
      }
    },
    compare: (left, operator, right) => compare(valueOf(left), operator, valueOf(right)).sql,
    // Only CASE stops at the first false one. The longest, which cost or refuse the most, go last.
    allTrue(conditions: readonly string[]): string {
      const inOrder = conditions.toSorted((a, b) => a.length - b.length);
      const exits = inOrder.map((each) => `WHEN (${each}) IS NOT TRUE THEN false`).join(" ");
      return `CASE ${exits} ELSE true END`;
    },
    tryCast(value: string, type: string): string {
      const number = printedNumbers.get(value);
      // Widened to a double, the float 0.1 is no longer the 0.1 that it prints as.
      return tryCast(number && number.type !== "float" ? number : valueOf(value), typeNamed(type))
        .sql;
    },
    condition: (sql, rows) => translator!.translateCondition(sql, relations.get(rows)!, tables),
    expectation: (sql, rows) =>
      translator!.translateCondition(sql, columnsOf(relations.get(rows)!), tables),
    subquery,
    statement: subquery,
  };
}

function columnsOf(fields: readonly Field[], prefix = ""): Column[] {
  return fields.map(({ name, type }) => ({
    name,
    type,
    qualifier: [],
    sql: prefix + identifier(name),
  }));
}

function fieldsIfAny(table: string, tables: Translator.Tables): readonly Field[] {
  try {
    return tables(table).fields;
  } catch (error) {
    if (error instanceof MissingTable) return [];
    throw error;
  }
}

function constant(bound: Constant): Value {
  if (isNow(bound)) return FUNCTIONS.get(`current_${bound.kind}`)!(bound.text, []);
  return bound.kind === "decimal" ? numberLiteral(bound.text) : typed(text(bound.text), bound.kind);
}

/** Spark prints a double in another notation, but a plan only reads the number back. */
function printed(value: Value): Value {
  if (!isFloating(value.type)) return cast(value, "string");
  return typed(`replace(CAST(${value.sql} AS VARCHAR), 'inf', 'Infinity')`, "string");
}

function typeNamed(type: string): SqlType {
  const [precision, scale] = type.match(/\d+/g)?.map(Number) ?? [];
  return precision ? decimal(precision, scale) : type.toLowerCase() as SqlType;
}
