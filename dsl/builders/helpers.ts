// Everyday checks, written on the custom types as a user could write them.
import { parseBound } from "../model/bounds.ts";
import { nameFor, type TestBuilder } from "./builder.ts";
import { customExpectations, customSql } from "./builders.ts";
import { DefinitionError, quoted } from "../source/diagnostic.ts";
import { fingerprint, sparkName } from "../sql/names.ts";
import type { Amount, RowOptions, SourceOptions } from "./options.ts";
import { parenthesized, sqlProblem, sqlString } from "../sql/text.ts";
import { type AnyRow, type Column, type Source, tableName } from "./table.ts";

/** A value that {@link sqlValue} can write. */
export type Value = string | number | bigint | boolean;

/**
 * A value as a Spark SQL literal. Text stays text: no token in it is resolved.
 *
 * ```ts
 * import { customExpectations, sqlName, sqlValue } from "@plumbline/plumbline";
 *
 * const never = (source: string, column: string, value: string) =>
 *   customExpectations({
 *     source,
 *     expectations: [{ name: "never", expression: `${sqlName(column)} <> ${sqlValue(value)}` }],
 *   });
 * never("menu", "Dish Name", "chef's choice");
 * ```
 */
export function sqlValue(value: Value): string {
  if (typeof value === "string") return sqlString(value);
  if (typeof value === "boolean" || typeof value === "bigint" || Number.isFinite(value)) {
    return String(value);
  }
  throw new DefinitionError(`${quoted(value)} is not text, a finite number or a boolean.`);
}

/** A table or column name as Spark SQL, quoted where it needs it once its tokens are resolved. */
export function sqlName(name: Source<unknown>): string {
  const text = tableName(name);
  if (/\{\w+\}/.test(text)) return `\${name:${text}}`;
  const sql = typeof text === "string" && sparkName(text);
  if (!sql) throw new DefinitionError(`${quoted(text)} is not a table or column name.`);
  return sql;
}

/** The options of a helper that checks one column, row by row. */
export interface ColumnOptions<Row, Name = NoInfer<Column<Row>>> extends RowOptions<Row> {
  /** The column to check. */
  readonly column: Name;
  /** Whether NULL passes. Default: true. */
  readonly allowNulls?: boolean;
}

/** The values that can be listed for the column `Name` of `Row`. */
export type ValueOf<Row, Name> = Name extends keyof Row
  ? [Extract<Row[Name], Value>] extends [never] ? Value : Extract<Row[Name], Value>
  : Value;

/** The options of {@link acceptedValues}. */
export interface AcceptedValuesOptions<Row, Name> extends ColumnOptions<Row, Name> {
  /** The values allowed. */
  readonly values: readonly NoInfer<ValueOf<Row, Name>>[];
}

/**
 * A column holds only the listed values.
 *
 * ```ts
 * import { acceptedValues } from "@plumbline/plumbline";
 *
 * acceptedValues({ source: "orders", column: "status", values: ["open", "won't ship"] });
 * ```
 */
export function acceptedValues<Row = AnyRow, Name extends Column<Row> = Column<Row>>(
  { values, ...options }: AcceptedValuesOptions<Row, Name>,
): TestBuilder {
  // In a mixed list Spark would cast the column to suit, and differently in each ANSI mode.
  const kinds = new Set(values.map((value) => typeof value === "bigint" ? "number" : typeof value));
  if (kinds.size !== 1) {
    throw new DefinitionError('"values" must list one or more values of one type.');
  }
  return eachValue(
    "accepted_values",
    `IN (${values.map((value) => sqlValue(value as Value)).join(", ")})`,
    options,
  );
}

/** The options of {@link matches}. */
export interface MatchesOptions<Row> extends ColumnOptions<Row> {
  /** A Java regular expression. It may match any part of the value, so anchor it with `^` and `$`. */
  readonly pattern: string | RegExp;
}

/**
 * A column matches a regular expression.
 *
 * ```ts
 * import { matches } from "@plumbline/plumbline";
 *
 * matches({ source: "products", column: "sku", pattern: /^[A-Z]{3}-\d{6}$/ });
 * ```
 */
export function matches<Row = AnyRow>({ pattern, ...options }: MatchesOptions<Row>): TestBuilder {
  const flags = pattern instanceof RegExp && pattern.flags.replace(/[^ims]/g, "");
  const text = pattern instanceof RegExp ? (flags ? `(?${flags})` : "") + pattern.source : pattern;
  if (!text) throw new DefinitionError('"pattern" is empty, so it would match anything.');
  return eachValue("matches", `RLIKE ${sqlValue(text)}`, options);
}

function eachValue(
  name: string,
  predicate: string,
  { column, allowNulls = true, ...options }: ColumnOptions<unknown, string>,
): TestBuilder {
  const value = sqlName(column);
  return customExpectations({
    ...named(name, options, column),
    expectations: [{
      name,
      expression: `${allowNulls ? `${value} IS NULL OR ` : ""}${value} ${predicate}`,
    }],
  });
}

/** The options of {@link freshness}. */
export interface FreshnessOptions<Row> extends SourceOptions<Row> {
  /** A date or timestamp column. */
  readonly column: NoInfer<Column<Row>>;
  /** How old its latest value may be, such as `"90 minutes"`, `"1 hour"` or `"2 days"`. */
  readonly maxAge: `${number} ${"minute" | "hour" | "day"}${"s" | ""}`;
}

/**
 * A table has a recent row. An empty table fails.
 *
 * ```ts
 * import { freshness } from "@plumbline/plumbline";
 *
 * freshness({ source: "orders", column: "loaded_at", maxAge: "2 hours" });
 * ```
 */
export function freshness<Row = AnyRow>(
  { column, maxAge, ...options }: FreshnessOptions<Row>,
): TestBuilder {
  const [, count, unit] = String(maxAge).match(/^(\d+) (minute|hour|day)s?$/) ?? [];
  if (!unit) {
    throw new DefinitionError(`"maxAge" must be whole minutes, hours or days, such as "2 hours".`);
  }
  const rows = from(options);
  const sql = `SELECT max(src.${sqlName(column)}) AS latest FROM (SELECT * ${rows}) AS src`;
  const expression = `latest >= current_timestamp() - INTERVAL ${count} ${unit.toUpperCase()}S`;
  return overall("freshness", sql, expression, named("freshness", options, column));
}

/** A table has at least one row. */
export function notEmpty(options: SourceOptions<unknown>): TestBuilder {
  const sql = `SELECT count(*) AS row_count ${from(options)}`;
  return overall("not_empty", sql, "row_count > 0", named("not_empty", options));
}

/** The options of {@link reconciles}. */
export interface ReconcilesOptions extends SourceOptions<unknown> {
  /** The table to compare with. */
  readonly reference: Source<unknown>;
  /** A SQL aggregate over `source`, such as `sum(amount)`. */
  readonly aggregate: string;
  /** The aggregate over `reference`. Default: the same. */
  readonly referenceAggregate?: string;
  /** A SQL condition on the rows of `reference`. */
  readonly referenceFilter?: string;
  /** The difference allowed: a number, or a share of the source's value. Default: 0. */
  readonly tolerance?: Amount;
}

/**
 * An aggregate agrees between two tables. It fails where either side is NULL.
 *
 * ```ts
 * import { reconciles } from "@plumbline/plumbline";
 *
 * reconciles({ source: "orders", reference: "ledger", aggregate: "sum(amount)", tolerance: 0.01 });
 * ```
 */
export function reconciles(
  {
    reference,
    aggregate,
    referenceAggregate = aggregate,
    referenceFilter,
    tolerance = 0,
    ...options
  }: ReconcilesOptions,
): TestBuilder {
  const [, amount, percent] = String(tolerance).match(/^(.*?)(%?)$/s)!;
  if (
    !/^[$%]?\{\w+\}$/.test(amount) && (parseBound(amount)?.kind !== "decimal" || Number(amount) < 0)
  ) {
    throw new DefinitionError('"tolerance" must be a number from 0, or a share such as "0.5%".');
  }
  const other = { source: reference, filter: referenceFilter };
  const sql = `SELECT
  (SELECT ${enclosed("aggregate", aggregate)} ${from(options)}) AS source_value,
  (SELECT ${enclosed("referenceAggregate", referenceAggregate)} ${from(other)}) AS reference_value`;
  const allowed = percent ? `* 100 <= abs(source_value) * ${amount}` : `<= ${amount}`;
  const test = named("reconciles", options, tableName(reference).split(".").at(-1), aggregate);
  return overall("reconciles", sql, `abs(source_value - reference_value) ${allowed}`, test);
}

/** A test of one row of aggregates. The filter is already in `sql`. */
function overall(
  name: string,
  sql: string,
  expression: string,
  { filter: _, ...options }: SourceOptions<unknown>,
): TestBuilder {
  return customSql({ ...options, sql, expectations: [{ name, expression }] });
}

function from({ source, filter }: SourceOptions<unknown>): string {
  return `FROM ${sqlName(source)}${filter ? ` WHERE ${enclosed("filter", filter)}` : ""}`;
}

function enclosed(option: string, sql: string): string {
  const problem = sqlProblem(String(sql ?? "").replace(/\$(?=\{)|[{}]/g, ""), "condition");
  if (problem) throw new DefinitionError(`"${option}" ${problem}.`);
  return parenthesized(sql);
}

function named<Options extends SourceOptions<unknown>>(
  label: string,
  options: Options,
  ...details: unknown[]
): Options {
  const { name, source, filter } = options;
  return {
    ...options,
    name: name ?? nameFor(label, [source], [...details, filter && fingerprint(filter)]),
  };
}
