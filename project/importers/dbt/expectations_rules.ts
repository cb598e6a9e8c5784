// The tests of dbt_expectations, without their `expect_`.
import { sqlString } from "../../../dsl/sql/text.ts";
import { identifier, skip } from "../findings.ts";
import { javaPattern } from "../patterns.ts";
import {
  ago,
  areInclusiveNumbers,
  between,
  type Bounds,
  matching,
  query,
  type Rows,
} from "../rows.ts";
import type { Call } from "./call.ts";
import { unquoted } from "./project.ts";
import { type Counting, once, type Rules } from "./thresholds.ts";

type Rule = Rules[string];

export const EXPECTATIONS_RULES: Rules = {
  column_values_to_not_be_null: (call) => rowsOf(call).filled(call.column()),
  column_values_to_be_null: each((call) => `${call.column()} IS NULL`),
  column_values_to_be_unique: (call) => rowsOf(call).unique([call.column()], "left out"),
  column_values_to_be_between: (call) => rowsOf(call).within(call.column(), boundsOf(call)),

  column_values_to_be_in_set: (call) => {
    const { literals, values } = call.listed("value_set", "quote_values");
    return rowsOf(call).oneOf(call.column(), literals, values, "fail");
  },
  column_values_to_not_be_in_set: each((call) => `${call.column()} NOT IN (${valueSet(call)})`),
  column_distinct_values_to_be_in_set: (call) => {
    const column = call.column();
    const others = rowsOf(call).where(`${column} IS NULL OR ${column} NOT IN (${valueSet(call)})`);
    return query(others.select(`DISTINCT ${column} AS observed`));
  },

  column_value_lengths_to_equal: each((call) => `length(${call.column()}) = ${call.sql("value")}`),
  column_value_lengths_to_be_between: each((call) =>
    between(`length(${call.column()})`, boundsOf(call))
  ),

  column_values_to_match_regex: (call) =>
    call.dialect.isSpark
      ? rowsOf(call).meet(found(call, call.word("regex")))
      : rowsOf(call).match(call.column(), patternOf(call, call.word("regex"))),
  column_values_to_not_match_regex: each((call) => `NOT (${found(call, call.word("regex"))})`),
  column_values_to_match_regex_list: eachOf("regex_list", found),
  column_values_to_not_match_regex_list: eachOf(
    "regex_list",
    (call, regex) => `NOT (${found(call, regex)})`,
  ),
  column_values_to_match_like_pattern: each((call) => like(call, call.word("like_pattern"))),
  column_values_to_not_match_like_pattern: each((call) =>
    `NOT (${like(call, call.word("like_pattern"))})`
  ),
  column_values_to_match_like_pattern_list: eachOf("like_pattern_list", like),
  column_values_to_not_match_like_pattern_list: eachOf(
    "like_pattern_list",
    (call, pattern) => `NOT (${like(call, pattern)})`,
  ),

  column_pair_values_to_be_equal: each((call) => pair(call, "=")),
  column_pair_values_A_to_be_greater_than_B: each((call) =>
    pair(call, call.flag("or_equal", false) ? ">=" : ">")
  ),

  compound_columns_to_be_unique: (call) => {
    const columns = call.columns("column_list", call.flag("quote_columns", false));
    const ignored = call.word("ignore_row_if", "all_values_are_missing");
    const joint = new Map([["all_values_are_missing", " OR "], ["any_value_is_missing", " AND "]])
      .get(ignored) ?? skip(`Unknown ignore_row_if "${ignored}".`);
    const condition = call.optionalSql("row_condition");
    if (joint === " AND " && !condition) return call.rows.unique(columns, "left out");
    const filled = columns.map((column) => `${column} IS NOT NULL`).join(joint);
    // As in dbt, the condition has no brackets.
    return call.rows.where(condition ? `${condition} AND (${filled})` : filled)
      .unique(columns, "equal");
  },

  table_row_count_to_be_between: (call) => count(call, "count(*)", boundsOf(call)),
  table_row_count_to_equal: (call) => count(call, "count(*)", exactly(call)),
  column_unique_value_count_to_be_between: (call) => count(call, distinct(call), boundsOf(call)),
  column_distinct_count_to_equal: (call) => count(call, distinct(call), exactly(call)),
  column_distinct_count_to_be_greater_than: (call) =>
    count(call, distinct(call), { min: call.sql("value"), isStrict: true }),
  column_distinct_count_to_be_less_than: (call) =>
    count(call, distinct(call), { max: call.sql("value"), isStrict: true }),
  column_min_to_be_between: aggregated((column) => `min(${column})`),
  column_max_to_be_between: aggregated((column) => `max(${column})`),
  column_sum_to_be_between: aggregated((column) => `sum(${column})`),
  column_mean_to_be_between: aggregated((column) => `avg(${column})`),
  column_median_to_be_between: aggregated((column) => `median(${column})`),
  column_stdev_to_be_between: aggregated((column) => `stddev(${column})`),
  column_proportion_of_unique_values_to_be_between: aggregated((column) =>
    `coalesce(count(DISTINCT ${column}) / nullif(count(${column}), 0), 1)`
  ),

  table_row_count_to_equal_other_table: sameCount,
  table_row_count_to_equal_other_table_times_factor: sameCount,

  row_values_to_have_recent_data: (call) => {
    const moment = `CAST(${call.column()} AS TIMESTAMP)`;
    const cutoff = ago(call.word("interval"), call.word("datepart"));
    const condition = call.optionalSql("row_condition");
    const past = `${moment} <= current_timestamp()${condition ? ` AND ${condition}` : ""}`;
    return once(call.rows.where(past).notBefore(`max(${moment})`, cutoff));
  },

  column_values_to_be_of_type: (call) => hasType(call, () => [call.word("column_type")]),
  column_values_to_be_in_type_list: (call) => hasType(call, () => call.list("column_type_list")),
  column_to_exist: (call) => hasColumns(call, [call.word("column_name")]),
  table_columns_to_contain_set: (call) =>
    call.isCounted
      ? skip("Missing columns cannot be counted against a threshold.")
      : hasColumns(call, call.list("column_list")),
};

function rowsOf(call: Call): Rows {
  return call.rows.where(call.optionalSql("row_condition"));
}

function boundsOf(call: Call): Bounds {
  return call.bounds(call.flag("strictly", false));
}

function exactly(call: Call): Bounds {
  return { min: call.sql("value"), max: call.sql("value") };
}

function valueSet(call: Call): string {
  return call.listed("value_set", "quote_values").literals.join(", ");
}

function distinct(call: Call): string {
  return `count(DISTINCT ${call.column()})`;
}

function pair(call: Call, operator: string): string {
  return `${call.column("column_A")} ${operator} ${call.column("column_B")}`;
}

function each(condition: (call: Call) => string): Rule {
  return (call) => rowsOf(call).meet(condition(call));
}

function eachOf(list: string, condition: (call: Call, item: string) => string): Rule {
  return each((call) =>
    call.list(list).map((item) => condition(call, String(item)))
      .join(call.word("match_on", "any") === "all" ? " AND " : " OR ")
  );
}

function like(call: Call, pattern: string): string {
  return `${call.column()} LIKE ${sqlString(call.dialect.text(pattern))}`;
}

function patternOf(call: Call, regex: string): string {
  const pattern = call.flag("is_raw", false) ? regex : call.dialect.text(regex);
  const flags = String(call.value("flags") ?? "").replaceAll("c", "");
  if (!/^[ims]*$/.test(flags)) skip(`Its flags "${flags}" have no equivalent.`);
  return (flags && `(?${flags})`) + javaPattern(pattern);
}

/** On Spark, the package ignores two arguments, and an empty match is none. */
function found(call: Call, regex: string): string {
  if (!call.dialect.isSpark) return matching(call.column(), patternOf(call, regex));
  for (const ignored of ["is_raw", "flags"]) call.value(ignored);
  return `regexp_extract(${call.column()}, ${sqlString(call.dialect.text(regex))}, 0) <> ''`;
}

/** An aggregate that is NULL passes, as it would not in an `aggregate` test. */
function bounded(call: Call, aggregate: string, bounds: Bounds): Counting {
  const groups = call.optionalColumns("group_by");
  const isWrong = (value: string): string => `NOT (${between(value, bounds)})`;
  return once(rowsOf(call).groups(aggregate, isWrong, groups), groups);
}

function aggregated(aggregate: (column: string) => string): Rule {
  return (call) => bounded(call, aggregate(call.column()), boundsOf(call));
}

function count(call: Call, aggregate: string, bounds: Bounds): Counting {
  return areInclusiveNumbers(bounds) && call.optionalColumns("group_by").length === 0
    ? once(rowsOf(call).count(aggregate, bounds))
    : bounded(call, aggregate, bounds);
}

function sameCount(call: Call): Counting {
  const ours = rowsOf(call);
  const theirs = call.table("compare_model")
    .where(call.optionalSql("compare_row_condition") ?? call.optionalSql("row_condition"));
  const factor = call.optionalSql("factor") ?? "1";
  const expected = factor === "1" ? undefined : `count(*) * ${factor}`;
  const [groups, theirGroups] = ["group_by", "compare_group_by"]
    .map((key) => call.optionalColumns(key));
  if (groups.length === 0 && theirGroups.length === 0) {
    const reference = theirs.table;
    if (!ours.filter && !theirs.filter && !expected) {
      return once({ test_type: "row_count", reference });
    }
    return once(ours.test("reconciles", {
      aggregate: "count(*)",
      reference,
      reference_aggregate: expected,
      reference_filter: theirs.filter,
    }));
  }
  const counts = (rows: Rows, count: string, keys: string[]): string =>
    rows.select([...keys.map((key, i) => `${key} AS key_${i}`), `${count} AS n`].join(", "), keys);
  const theirCounts = counts(theirs, expected ?? "count(*)", theirGroups[0] ? theirGroups : groups);
  // NULL groups never meet, and so violate, unlike those of `reconciles`.
  const same = groups.map((_, i) => `ours.key_${i} = theirs.key_${i}`).join(" AND ") || "true";
  return query(
    `SELECT ours.*, theirs.n AS expected\nFROM (${counts(ours, "count(*)", groups)}) AS ours\n` +
      `FULL JOIN (${theirCounts}) AS theirs ON ${same}\n` +
      "WHERE coalesce(ours.n, 0) <> coalesce(theirs.n, 0)",
  );
}

function hasType(call: Call, types: () => unknown[]): Counting {
  if (!call.dialect.isSpark) skip("It names a warehouse's own types. Declare the column's type.");
  const listed = types().map((type) => sqlString(String(type).toLowerCase())).join(", ");
  const actual = `typeof(first(${call.column()}))`;
  return once(call.rows.groups(actual, () => `${actual} NOT IN (${listed})`));
}

/** The package compares names, and never reads them as SQL. */
function hasColumns(call: Call, names: unknown[]): Counting {
  call.value("transform");
  const columns = Object.fromEntries(names.map((name) => [identifier(unquoted(name)), null]));
  return once({ test_type: "has_columns", columns });
}
