// A contract's `quality` rules: each compares one number with a limit.
import type { Located } from "../../../dsl/source/located.ts";
import { parenthesized } from "../../../dsl/sql/text.ts";
import type { Dialect } from "../dialect.ts";
import { type Entry, fullName, given, identifier, skip } from "../findings.ts";
import { javaPattern } from "../patterns.ts";
import { type Bounds, matching, query, Rows } from "../rows.ts";
import { type Property, type SchemaObject, textAt } from "./contract.ts";
import { type Clause, literalOf, numberOf, valuesIn } from "./properties.ts";

const WARNINGS = /^(info|warning|warn|low|minor|trivial)$/i;
const OPERATORS = {
  mustBe: "=",
  mustNotBe: "<>",
  mustBeGreaterThan: ">",
  mustBeGreaterOrEqualTo: ">=",
  mustBeLessThan: "<",
  mustBeLessOrEqualTo: "<=",
  mustBeBetween: "BETWEEN",
  mustNotBeBetween: "NOT BETWEEN",
};
const PLACEHOLDER = /(["'`]?)\$?\{(\w+)\}\1/g;

interface Comparison {
  readonly operator: string;
  readonly numbers: readonly string[];
}

export function qualityClause(
  at: Located,
  object: SchemaObject,
  property: Property | undefined,
  dialect: Dialect,
): Clause {
  const metric = textAt(at, "metric") ?? textAt(at, "rule");
  const type = textAt(at, "type") ?? (metric ? "library" : textAt(at, "query") ? "sql" : "text");
  const isRange = ["mustBeBetween", "mustNotBeBetween"].some((key) => textAt(at, key));
  const { tags } = at.value as Record<string, unknown> ?? {};
  return {
    at,
    word: textAt(at, "id") ?? textAt(at, "name") ?? metric ?? type,
    reason: isRange ? "Its range includes both ends, as in datacontract-cli." : undefined,
    entries: () => {
      if (type === "text") skip("It is prose, with nothing to run.");
      if (type !== "sql" && type !== "library") {
        skip(`It is written for ${textAt(at, "engine") ?? "another engine"}.`);
      }
      const entry = type === "sql"
        ? compared(dialect.sql(sqlOf(at, object, property)), comparisonsOf(at))
        : metricOf(metric, at, object, property);
      const on_violation = WARNINGS.test(textAt(at, "severity")?.trim() ?? "") ? "warn" : undefined;
      const description = textAt(at, "description")?.trim();
      return given({ ...entry, on_violation, tags: textAt(at, "tags") && tags, description });
    },
  };
}

function comparisonsOf(at: Located): Comparison[] {
  const comparisons = Object.entries(OPERATORS).filter(([key]) => textAt(at, key))
    .map(([key, operator]) => {
      const numbers = [at.at(key).value].flat().map(numberOf);
      const expected = operator.endsWith("BETWEEN") ? 2 : 1;
      return numbers.length === expected ? { operator, numbers } : skip(`Its ${key} is malformed.`);
    });
  return comparisons.length > 0 ? comparisons : skip("It has no limit, such as mustBe.");
}

/** A query with no row gives NULL here, which violates. */
function compared(sql: string, comparisons: readonly Comparison[]): Entry {
  const expression = comparisons
    .map(({ operator, numbers }) => `observed ${operator} ${numbers.join(" AND ")}`).join(" AND ");
  return {
    ...query(`SELECT ${parenthesized(sql.trim())} AS observed`),
    expectations: [{ name: "holds", expression }],
  };
}

function sqlOf(at: Located, { table }: SchemaObject, property?: Property): string {
  const names = new Map([
    ...["object", "table", "model"].map((word) => [word, fullName(table)] as const),
    ...["property", "column", "field"].map((word) => [word, property?.column] as const),
  ]);
  return (textAt(at, "query") ?? skip("It has no query."))
    .replace(
      /(\$?\{(catalog|database|project|schema|dataset)\}\.)+(?=\$?\{(object|table|model)\})/g,
      "",
    )
    .replace(
      /\$?\{(schema|dataset)\}(?=\.)/g,
      `${identifier(table.catalog)}.${identifier(table.schema)}`,
    )
    .replace(PLACEHOLDER, (match, _quote, word) => {
      const isText = !names.has(word) && !match.includes("$") &&
        !/^(catalog|database|project)$/.test(word);
      return isText
        ? match
        : names.get(word) ?? skip(`Its query has ${match}, which has no value here.`);
    });
}

function metricOf(
  metric: string | undefined,
  at: Located,
  object: SchemaObject,
  property?: Property,
): Entry {
  const rows = new Rows(fullName(object.table));
  const unit = textAt(at, "unit")?.toLowerCase() ?? "rows";
  const isShare = /^(percent|percentage|%)$/.test(unit);
  if (!isShare && unit !== "rows") skip(`Unknown unit "${unit}".`);
  const comparisons = comparisonsOf(at);
  const limit = upperLimit(comparisons, isShare);
  const limited = (entry: Entry): Entry => given({ ...entry, max_violations: limit || undefined });

  if (metric === "rowCount" || metric === "duplicateValues" || metric === "duplicateCount") {
    if (isShare && limit !== 0) skip(`A percentage of ${metric} is not defined.`);
    if (metric === "rowCount") return rowCount(rows, comparisons);
    const key = property
      ? [property.column]
      : valuesIn(at.at("arguments", "properties")).map((name) =>
        object.properties.find(({ label }) => label === name)?.column ?? identifier(String(name))
      );
    if (limit !== undefined) return limited(rows.unique(key, "left out"));
    const filled = rows.where(key.map((column) => `${column} IS NOT NULL`).join(" AND "));
    return compared(
      `SELECT count(*) FROM (${filled.select("1", key)}HAVING count(*) > 1)`,
      comparisons,
    );
  }

  const { isValid, entry } = rowRule(metric, at, rows, property);
  if (limit !== undefined) return limited(entry ?? rows.meet(isValid));
  const count = `count(CASE WHEN NOT (${isValid}) THEN 1 END)`;
  return compared(
    rows.select(isShare ? `100 * ${count} / greatest(count(*), 1)` : count),
    comparisons,
  );
}

/** The `max_violations` that says the same, if there is one. */
function upperLimit(
  [{ operator, numbers: [number] }, other]: readonly Comparison[],
  isShare: boolean,
): number | string | undefined {
  const value = Number(number);
  if (other || value < 0) return undefined;
  if (value === 0 && (operator === "=" || operator === "<=")) return 0;
  if (operator === "<=") return isShare ? `${number}%` : Math.floor(value);
  if (operator === "<" && !isShare && value > 0) return Math.ceil(value) - 1;
}

function rowCount(rows: Rows, comparisons: readonly Comparison[]): Entry {
  const [{ operator, numbers: [first, second] }, other] = comparisons;
  const bounds = new Map<string, Bounds>([
    ["=", { min: first, max: first }],
    [">", { min: String(Math.floor(Number(first)) + 1) }],
    [">=", { min: first }],
    ["<", { max: String(Math.ceil(Number(first)) - 1) }],
    ["<=", { max: first }],
    ["BETWEEN", { min: first, max: second }],
  ]).get(operator);
  return bounds && !other
    ? rows.count("count(*)", bounds)
    : compared(rows.select("count(*)"), comparisons);
}

/** The condition that the counted rows break, and a built-in test for it if there is one. */
function rowRule(
  metric: string | undefined,
  at: Located,
  rows: Rows,
  property?: Property,
): { isValid: string; entry?: Entry } {
  if (!/^(nullValues|missingValues|invalidValues|validValues)$/.test(metric ?? "")) {
    skip(`The metric ${metric ?? "is missing, and so"} has no equivalent.`);
  }
  const { column } = property ?? skip(`${metric} belongs on a property.`);
  const listAt = (key: string): ReturnType<typeof valuesIn> | undefined =>
    [at.at("arguments", key), at.at(key)].filter(({ value }) => value).map(valuesIn)[0];
  if (metric === "nullValues" || metric === "missingValues") {
    const missing = metric === "missingValues" &&
      listAt("missingValues")?.map(literalOf).join(", ");
    const isValid = `${column} IS NOT NULL`;
    return missing
      ? { isValid: `${isValid} AND ${column} NOT IN (${missing})` }
      : { isValid, entry: rows.filled(column) };
  }
  const [values, written] = [listAt("validValues"), textAt(at, "arguments", "pattern")];
  const pattern = written && javaPattern(written);
  const isValid = [
    values && `${column} IN (${values.map(literalOf).join(", ")})`,
    pattern && matching(column, pattern),
  ].filter(Boolean).join(" AND ") || skip("It has neither validValues nor a pattern.");
  if (values && pattern) return { isValid };
  return {
    isValid,
    entry: pattern ? rows.match(column, pattern) : rows.test("accepted_values", { column, values }),
  };
}
