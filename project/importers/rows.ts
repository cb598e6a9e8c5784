// The tests that both importers are made of. Each counts one violation a row, unless it says otherwise.
import { isNumeric, parseBound } from "../../dsl/model/bounds.ts";
import type { TestTypeName } from "../../dsl/model/schema.ts";
import { hasSubquery, parenthesized, sqlString } from "../../dsl/sql/text.ts";
import { type Entry, given, isColumn, skip } from "./findings.ts";

export type Listed = string | number | boolean;

/** The rows of a table that meet a filter. Columns and conditions are Spark SQL. */
export class Rows {
  constructor(readonly table: string, readonly filter?: string) {}

  where(condition: string | undefined): Rows {
    if (condition === undefined) return this;
    const both = this.filter && `${parenthesized(this.filter)} AND ${parenthesized(condition)}`;
    return new Rows(this.table, both ?? condition);
  }

  /** Ends in a line break, because the filter may end in a comment. */
  select(columns: string, groupBy: readonly string[] = []): string {
    return `SELECT ${columns}\nFROM ${this.table}\n` +
      (this.filter ? `WHERE ${this.filter}\n` : "") +
      (groupBy.length > 0 ? `GROUP BY ${groupBy.join(", ")}\n` : "");
  }

  test(test_type: TestTypeName, fields: Readonly<Record<string, unknown>> = {}): Entry {
    return given({ test_type, ...fields, filter: this.filter });
  }

  /** `condition` is true or NULL. */
  meet(condition: string): Entry {
    // Lakeflow allows no subquery in an expectation.
    if (hasSubquery(condition)) {
      return query(this.where(`NOT ${parenthesized(condition)}`).select("*"));
    }
    return { ...this.satisfy(condition), allow_nulls: true };
  }

  /** `condition` is true. */
  satisfy(condition: string): Entry {
    const expectations = [{ name: "holds", expression: condition }];
    return this.test("custom_expectations", { expectations });
  }

  filled(column: string): Entry {
    return isColumn(column)
      ? this.test("completeness", { required_columns: [column] })
      : this.meet(`${parenthesized(column)} IS NOT NULL`);
  }

  /** One violation for each repeated key. */
  unique(columns: readonly string[], nulls: "left out" | "equal"): Entry {
    if (columns.every(isColumn)) {
      return this.test("uniqueness", { columns, allow_nulls: nulls === "left out" || undefined });
    }
    const filled = columns.map((column) => `${parenthesized(column)} IS NOT NULL`).join(" AND ");
    return this.where(nulls === "left out" ? filled : undefined)
      .groups("count(*)", (count) => `${count} > 1`, columns);
  }

  /** `values` were listed as `literals`. */
  oneOf(
    column: string,
    literals: readonly string[],
    values: readonly Listed[] | undefined,
    nulls: "pass" | "fail",
  ): Entry {
    if (values && isColumn(column)) {
      const allow_nulls = nulls === "fail" ? false : undefined;
      return this.test("accepted_values", { column, values, allow_nulls });
    }
    const listed = `${column} IN (${literals.join(", ")})`;
    return nulls === "fail" ? this.satisfy(listed) : this.meet(listed);
  }

  match(column: string, pattern: string): Entry {
    return isColumn(column)
      ? this.test("matches", { column, pattern })
      : this.meet(matching(column, pattern));
  }

  /** `range` gives a date its whole day, so only numbers become one. */
  within(column: string, bounds: Bounds): Entry {
    return isColumn(column) && areInclusiveNumbers(bounds)
      ? this.test("range", { column, min_value: bounds.min, max_value: bounds.max })
      : this.meet(between(column, bounds));
  }

  /** One violation, unless an aggregate that is never NULL lies within inclusive numbers. */
  count(aggregate: string, { min, max }: Bounds): Entry {
    return this.test("aggregate", { aggregate, min_value: min, max_value: max });
  }

  /** One violation for each group whose `aggregate` is wrong. */
  groups(
    aggregate: string,
    isWrong: (value: string) => string,
    groupBy: readonly string[] = [],
  ): Entry {
    const keys = groupBy.map((key, index) => isColumn(key) ? key : `${key} AS key_${index + 1}`);
    const select = this.select([...keys, `${aggregate} AS observed`].join(", "), groupBy);
    return query(`${select}HAVING ${isWrong(aggregate)}`);
  }

  /** Unlike `freshness`, this counts future values, and a date from its midnight. */
  notBefore(latest: string, cutoff: string, groupBy?: readonly string[]): Entry {
    return this.groups(latest, (value) => `${value} IS NULL OR ${value} < ${cutoff}`, groupBy);
  }
}

export function query(sql: string): Entry {
  return { test_type: "custom_sql", sql: sql.trim() };
}

export interface Bounds {
  readonly min?: string;
  readonly max?: string;
  readonly isStrict?: boolean;
}

export function areInclusiveNumbers({ min, max, isStrict }: Bounds): boolean {
  const set = [min, max].filter((bound) => bound !== undefined).map(parseBound);
  return !isStrict && set.length > 0 && set.every((bound) => bound && isNumeric(bound));
}

export function between(value: string, { min, max, isStrict }: Bounds): string {
  const orEqual = isStrict ? "" : "=";
  const sides = [min && `${value} >${orEqual} ${min}`, max && `${value} <${orEqual} ${max}`];
  return sides.filter(Boolean).join(" AND ") || skip("It has neither a minimum nor a maximum.");
}

/** As in `matches`, `$` is the very end of the text. */
export function matching(column: string, pattern: string): string {
  const strict = /\(\?\w*m/.test(pattern)
    ? pattern
    : pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]|\$/gs, (part) => part === "$" ? "\\z" : part);
  return `${column} RLIKE ${sqlString(strict)}`;
}

/** `count` of `unit`, such as "day". */
export function interval(count: unknown, unit: string): string {
  if (!/^\d+$/.test(String(count))) skip(`Its interval, ${count}, is not a whole number.`);
  const period = unit.toUpperCase();
  if (period === "QUARTER") return interval(Number(count) * 3, "month");
  if (!/^(SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|YEAR)$/.test(period)) skip(`Unknown period "${unit}".`);
  return `INTERVAL ${count} ${period}S`;
}

export function ago(count: unknown, unit: string): string {
  return `current_timestamp() - ${interval(count, unit)}`;
}
