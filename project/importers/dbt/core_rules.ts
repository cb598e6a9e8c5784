// dbt's own tests, and those of dbt_utils.
import { type Entry, isColumn, skip } from "../findings.ts";
import { ago, interval, query, type Rows } from "../rows.ts";
import type { Call } from "./call.ts";
import { once, type Rules } from "./thresholds.ts";

export const CORE_RULES: Rules = {
  not_null: (call) => call.rows.filled(call.column()),

  unique: (call) => call.rows.unique([call.column()], "left out"),

  accepted_values: (call) => {
    const { literals, values } = call.listed("values", "quote");
    return call.isCounted
      ? distinctValues(call, `NOT IN (${literals.join(", ")})`)
      : call.rows.oneOf(call.column(), literals, values, "pass");
  },

  relationships: (call) => orphans(call),
};

export const UTILS_RULES: Rules = {
  unique_combination_of_columns: (call) => {
    const columns = call.columns("combination_of_columns", call.flag("quote_columns", false));
    return call.rows.unique(columns, "equal");
  },

  expression_is_true: (call) => {
    const column = call.value("column_name") === undefined ? "" : `${call.column()} `;
    return call.rows.meet(column + call.sql("expression"));
  },

  accepted_range: (call) =>
    call.rows.within(call.column(), call.bounds(!call.flag("inclusive", true))),

  not_accepted_values: (call) => {
    const list = `IN (${call.listed("values", "quote").literals.join(", ")})`;
    return call.isCounted
      ? distinctValues(call, list)
      : call.rows.meet(`${call.column()} NOT ${list}`);
  },

  not_empty_string: (call) => {
    const column = call.column();
    return call.rows.meet(
      `${call.flag("trim_whitespace", true) ? `trim(${column})` : column} <> ''`,
    );
  },

  relationships_where: (call) =>
    orphans(call, call.optionalSql("from_condition"), call.optionalSql("to_condition")),

  not_null_proportion: (call) => {
    const [least, most] = [call.sql("at_least"), call.optionalSql("at_most")];
    const share = `count(${call.column()}) / nullif(count(*), 0)`;
    const above = most ? ` OR ${share} > ${most}` : "";
    return perGroup(call, share, () => `${share} < ${least}${above}`);
  },

  at_least_one: (call) => perGroup(call, `count(${call.column()})`, (count) => `${count} = 0`),

  not_constant: (call) =>
    perGroup(call, `count(DISTINCT ${call.column()})`, (count) => `${count} = 1`),

  recency: (call) => {
    const groups = call.optionalColumns("group_by_columns");
    const type = call.flag("ignore_time_component", false) ? "DATE" : undefined;
    const [latest, cutoff] = [
      `max(${call.column("field")})`,
      ago(call.word("interval"), call.word("datepart")),
    ].map((moment) => type ? `CAST(${moment} AS ${type})` : moment);
    return once(call.rows.notBefore(latest, cutoff, groups), groups);
  },

  equal_rowcount: (call) => (tolerated) => {
    const { rows } = call;
    const other = call.table("compare_model");
    const groups = call.optionalColumns("group_by_columns");
    if (groups.length > 0) return countsDiffer(call, "abs(ours.n - theirs.n)", tolerated);
    const fields = { reference: other.table, tolerance: tolerated || undefined };
    // The filter of `row_count` would restrict both tables.
    return rows.filter
      ? rows.test("reconciles", { aggregate: "count(*)", ...fields })
      : rows.test("row_count", fields);
  },

  fewer_rows_than: (call) => (tolerated) => {
    const excess = "CASE WHEN ours.n >= theirs.n THEN greatest(ours.n - theirs.n, 1) ELSE 0 END";
    return countsDiffer(call, excess, tolerated);
  },

  equality: (call) => {
    const columns = call.optionalColumns("compare_columns").join(", ") || "*";
    const sides = [call.rows, call.table("compare_model")].map((rows) => rows.select(columns));
    const [ours, theirs] = leftOver(sides[0], sides[1]);
    if (!call.isCounted) return query(`${ours}\nUNION ALL\n${theirs}`);
    // dbt adds the imbalance to the rows, which makes twice the larger side.
    const [a, b] = [ours, theirs].map((side) => `(SELECT count(*) FROM ${side})`);
    const count = `SELECT 2 * greatest(${a}, ${b}) AS failures`;
    return (tolerated) => query(`SELECT * FROM (${count})\nWHERE failures > ${tolerated}`);
  },

  cardinality_equality: (call) => {
    const counts = (rows: Rows, column: string): string =>
      rows.select(`${column} AS compared, count(*) AS n`, [column]);
    const theirs = counts(call.table("to"), call.column("field"));
    return query(leftOver(counts(call.rows, call.column()), theirs).join("\nUNION ALL\n"));
  },

  mutually_exclusive_ranges: (call) => {
    const [lower, upper] = [call.column("lower_bound_column"), call.column("upper_bound_column")];
    const partition = call.optionalSql("partition_by");
    const gaps = call.word("gaps", "allowed");
    const precedes = new Map([["allowed", "<="], ["not_allowed", "="], ["required", "<"]])
      .get(gaps) ?? skip(`Unknown gaps "${gaps}".`);
    const below = call.flag("zero_length_range_allowed", false) ? "<=" : "<";
    const over = (order: string): string =>
      `OVER (${partition ? `PARTITION BY ${partition} ` : ""}` +
      `ORDER BY ${lower} ${order} NULLS LAST, ${upper} ${order} NULLS LAST)`;
    const ranges = call.rows.select(
      `${lower} AS lower_bound, ${upper} AS upper_bound,\n` +
        `  lead(${lower}) ${over("ASC")} AS next_lower_bound,\n` +
        `  row_number() ${over("DESC")} = 1 AS is_last`,
    );
    return query(
      `SELECT * FROM (${ranges})\nWHERE NOT coalesce(lower_bound ${below} upper_bound, false)\n` +
        `  OR NOT coalesce(upper_bound ${precedes} next_lower_bound, is_last)`,
    );
  },

  sequential_values: (call) => {
    const [column, step] = [call.column(), call.word("interval", "1")];
    const unit = call.optionalSql("datepart");
    const groups = call.optionalColumns("group_by_columns").join(", ");
    const value = unit ? `CAST(${column} AS TIMESTAMP)` : column;
    const pairs = call.rows.select(
      `${value} AS observed,\n  lag(${value}) ` +
        `OVER (${groups && `PARTITION BY ${groups} `}ORDER BY ${column}) AS previous`,
    );
    const distance = unit ? interval(step, unit) : step;
    return query(`SELECT * FROM (${pairs})\nWHERE observed <> previous + ${distance}`);
  },
};

function distinctValues(call: Call, isWrong: string): Entry {
  const column = call.column();
  return query(call.rows.where(`${column} ${isWrong}`).select(`DISTINCT ${column} AS observed`));
}

function perGroup(
  call: Call,
  aggregate: string,
  isWrong: (value: string) => string,
): ReturnType<typeof once> {
  const groups = call.optionalColumns("group_by_columns");
  return once(call.rows.groups(aggregate, isWrong, groups), groups);
}

function orphans(call: Call, ourCondition?: string, theirCondition?: string): Entry {
  const [column, parents, key] = [call.column(), call.table("to"), call.column("field")];
  if (isColumn(column) && isColumn(key) && !theirCondition && !/\bor\b/i.test(ourCondition ?? "")) {
    return call.rows.where(ourCondition).test("referential_integrity", {
      source_columns: [column],
      reference: parents.table,
      reference_columns: [key],
    });
  }
  // dbt joins the two with no brackets, so an OR lets NULL keys back in.
  const keys = (rows: Rows, key: string, condition?: string): string =>
    rows.where(`${key} IS NOT NULL${condition ? ` AND ${condition}` : ""}`).select(`${key} AS id`);
  return query(
    `SELECT child.id\nFROM (${keys(call.rows, column, ourCondition)}) AS child\n` +
      `LEFT ANTI JOIN (${keys(parents, key, theirCondition)}) AS parent ON child.id = parent.id`,
  );
}

/** `difference` is summed over the groups that both tables have. */
function countsDiffer(call: Call, difference: string, tolerated: number): Entry {
  const groups = call.optionalColumns("group_by_columns");
  const [ours, theirs] = [call.rows, call.table("compare_model")]
    .map((rows) => rows.select([...groups, "count(*) AS n"].join(", "), groups));
  const same = groups.map((group) => `ours.${group} = theirs.${group}`).join(" AND ") || "true";
  return query(
    `SELECT sum(${difference}) AS difference\nFROM (${ours}) AS ours\n` +
      `JOIN (${theirs}) AS theirs ON ${same}\nHAVING sum(${difference}) > ${tolerated}`,
  );
}

/** The distinct rows that only the first query has, and those that only the second has. */
function leftOver(first: string, second: string): string[] {
  return [`(${first}EXCEPT\n${second})`, `(${second}EXCEPT\n${first})`];
}
