// One use of a generic test: the rows that it checks, and its arguments as Spark SQL.
import { isEmpty, isScalar } from "../../../dsl/source/located.ts";
import { backQuoted, sparkName } from "../../../dsl/sql/names.ts";
import { sqlString } from "../../../dsl/sql/text.ts";
import { identifier, isColumn, skip } from "../findings.ts";
import { type Bounds, type Listed, Rows } from "../rows.ts";
import type { Dialect } from "../dialect.ts";
import { type Jinja, printed } from "./jinja.ts";
import type { Fields } from "./project.ts";

/** dbt evaluates these without braces. */
const BARE_CALL = /^\s*(env_var|ref|var|source)\s*\(.+\)\s*$/s;

export class Call {
  private readonly unread: Set<string>;

  constructor(
    readonly rows: Rows,
    private readonly args: Fields,
    private readonly jinja: Jinja,
    readonly dialect: Dialect,
    /** Whether a threshold is set, so that violations must be counted as dbt counts them. */
    readonly isCounted: boolean,
  ) {
    this.unread = new Set(Object.keys(args).filter((key) => !isEmpty(args[key])));
  }

  /** An argument that the rule never asked for may change what the test means. */
  refuseUnread(): void {
    for (const key of this.unread) skip(`Its argument "${key}" has no equivalent.`);
  }

  value(key: string): unknown {
    this.unread.delete(key);
    const written = this.args[key];
    const isCall = typeof written === "string" && BARE_CALL.test(written);
    return this.jinja.value(isCall ? `{{ ${written} }}` : written) ?? undefined;
  }

  flag(key: string, otherwise: boolean): boolean {
    return this.jinja.flag(this.value(key) ?? otherwise);
  }

  word(key: string, otherwise?: string): string {
    return scalar(key, this.value(key) ?? otherwise);
  }

  optionalSql(key: string): string | undefined {
    const value = this.value(key);
    return isEmpty(value) ? undefined : this.dialect.sql(scalar(key, value)).trim();
  }

  sql(key: string): string {
    return this.optionalSql(key) ?? missing(key);
  }

  /** A column, or an expression that stands for one. */
  column(key = "column_name"): string {
    return this.columnOf(this.word(key));
  }

  list(key: string): unknown[] {
    const value = this.value(key) ?? missing(key);
    return Array.isArray(value) ? value : skip(`Its argument "${key}" is not a list.`);
  }

  columns(key: string, areQuoted = false): string[] {
    return this.list(key).map((item) => scalar(key, item))
      .map((item) => areQuoted ? identifier(item) : this.columnOf(item));
  }

  optionalColumns(key: string): string[] {
    return isEmpty(this.value(key)) ? [] : this.columns(key);
  }

  table(key: string): Rows {
    const name = this.sql(key);
    return isColumn(name) ? new Rows(name) : skip(`Its argument "${key}" is not a table.`);
  }

  bounds(isStrict: boolean): Bounds {
    return { min: this.optionalSql("min_value"), max: this.optionalSql("max_value"), isStrict };
  }

  /** A list as dbt writes it in SQL, and as `values` if those would mean the same. */
  listed(key: string, quoteKey: string): { literals: string[]; values?: Listed[] } {
    const isQuoted = this.flag(quoteKey, true);
    const items = this.list(key);
    if (items.length === 0) missing(key);
    const texts = items.map(printed).map((text) => isQuoted ? this.dialect.text(text) : text);
    const literals = texts.map((text) => isQuoted ? sqlString(text) : this.dialect.sql(text));
    const values = texts.map((text, index) => {
      if (typeof items[index] === "boolean") return items[index];
      if (Number.isFinite(Number(text)) && String(Number(text)) === text) return Number(text);
      // SQL casts '01' or '1.50' for a column of numbers, and `values` does not.
      return isQuoted && !/^\s*[-+]?\d*\.?\d+\s*$/.test(text) ? text : undefined;
    });
    return { literals, values: values.every((each) => each !== undefined) ? values : undefined };
  }

  private columnOf(written: string): string {
    const [, quoted] = written.match(/^\s*["[]([^"\]]+)["\]]\s*$/) ?? [];
    if (quoted) return /^\w+$/.test(quoted) ? identifier(quoted) : backQuoted(quoted);
    const sql = this.dialect.sql(written).trim();
    return isColumn(sql) ? sparkName(sql) : sql;
  }
}

function scalar(key: string, value: unknown): string {
  if (isEmpty(value)) missing(key);
  return isScalar(value) ? String(value) : skip(`Its argument "${key}" is not a single value.`);
}

function missing(key: string): never {
  return skip(`Its argument "${key}" is missing.`);
}
