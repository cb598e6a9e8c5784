// The test types that judge each row of a table.
import type {
  AllLookupsFoundTest,
  DataTest,
  Expectation,
  ReferentialIntegrityTest,
} from "../../../dsl/model/model.gen.ts";
import { hasSubquery, sqlString } from "../../../dsl/sql/text.ts";
import { type Checks, type Condition, only, type RowRule } from "../check.ts";
import { isListed, isOutside, sameValue } from "../comparisons.ts";
import { clausesOf, type Operand, type Shapes, TableRows, userSql } from "../rows.ts";

export const rowRules = {
  completeness(test, shapes) {
    const rows = new TableRows(test, shapes);
    const columns = test.required_columns;
    const broken = columns.map((name) => `${rows.column(name).sql} IS NULL`).join("\n  OR ");
    return {
      kind: "rows",
      rows,
      columns,
      conditions: only(test, broken, "required_fields_complete"),
    };
  },

  range: (test, shapes) =>
    eachValue(test, shapes, (value) => isOutside(value, test), "value_in_range"),

  accepted_values: (test, shapes) =>
    eachValue(test, shapes, (value) => `NOT ${isListed(value, test.values)}`),

  matches: (test, shapes) =>
    eachValue(
      test,
      shapes,
      ({ sql }) => `NOT ${sql} RLIKE ${sqlString(endingStrictly(test.pattern))}`,
    ),

  referential_integrity: (test, shapes) =>
    orphans(test, shapes, test.source_columns, {
      table: test.reference,
      keys: test.reference_columns,
      filled: [],
    }),

  all_lookups_found(test, shapes) {
    const { lookup_table: table, lookup_key_columns: keys, lookup_result_columns: results } = test;
    return orphans(test, shapes, test.lookup_columns, {
      table,
      keys: keys ?? results,
      filled: keys ? results : [],
    });
  },

  custom_expectations(test, shapes) {
    const rows = new TableRows(test, shapes);
    return {
      kind: "rows",
      rows,
      conditions: listedConditions(test.expectations, test.allow_nulls, rows.qualifier),
    };
  },
} satisfies Partial<Checks>;

/** A row violates an expectation unless its expression is true. */
export function listedConditions(
  expectations: readonly Expectation[],
  allowsNulls: boolean,
  qualifier: string,
): Condition[] {
  return expectations.map(({ name, expression, on_violation }) => {
    const holds = `coalesce(${userSql(expression)}, ${allowsNulls})`;
    // Lakeflow's expectations allow no subquery, and see the row without its table's name.
    const needsQuery = hasSubquery(expression) ||
      expression.includes(".") && bare(expression).includes(`${bare(qualifier)}.`);
    return {
      name,
      action: on_violation,
      broken: `NOT ${holds}`,
      stated: needsQuery ? undefined : holds,
    };
  });
}

function bare(sql: string): string {
  return sql.replace(/[`\s]/g, "").toLowerCase();
}

function eachValue(
  test: DataTest & { source: string; column: string; allow_nulls: boolean },
  shapes: Shapes,
  isWrong: (value: Operand) => string,
  name?: string,
): RowRule {
  const rows = new TableRows(test, shapes);
  const value = rows.column(test.column);
  const nulls = test.allow_nulls ? "IS NOT NULL AND" : "IS NULL OR";
  const broken = `${value.sql} ${nulls} ${isWrong(value)}`;
  return { kind: "rows", rows, columns: [test.column], conditions: only(test, broken, name) };
}

/** The rows that match no parent row whose `filled` columns have values. */
function orphans(
  test: ReferentialIntegrityTest | AllLookupsFoundTest,
  shapes: Shapes,
  columns: string[],
  { table, keys, filled }: { table: string; keys: string[]; filled: string[] },
): RowRule {
  const rows = new TableRows(test, shapes);
  const parent = new TableRows({ source: table }, shapes);
  const alias = /^`?ref`?$/i.test(rows.qualifier) ? "parent" : "ref";
  const own = columns.map((name) => rows.column(name));
  const theirs = keys.map((name) => parent.column(name, alias));
  const names = keys.map((_, index) => `parent_key${index === 0 ? "" : `_${index + 1}`}`);
  const candidates = clausesOf(
    { from: `${parent.from} AS ${alias}` },
    ...filled.map((name) => `${parent.column(name, alias).sql} IS NOT NULL`),
  );
  // The parent's own columns are hidden, since one that is named like the source would shadow it.
  const items = theirs.map(({ sql }, index) => `${sql} AS ${names[index]}`).join(", ");
  const matches = theirs.map(({ type }, index) =>
    sameValue(own[index], "=", { sql: names[index], type })
  );
  const broken = [
    ...test.allow_nulls ? own.map(({ sql }) => `${sql} IS NOT NULL`) : [],
    `NOT EXISTS (
  SELECT 1 FROM (SELECT ${items} ${candidates}) AS parents
  WHERE ${matches.join(" AND ")})`,
  ].join(" AND ");
  return { kind: "rows", rows, columns, conditions: only(test, broken) };
}

/** In Java `$` also matches before a closing line break. With `(?m)` the user asks for that. */
function endingStrictly(pattern: string): string {
  let depth = 0;
  let isMultiline = false;
  return pattern.replace(
    /\\Q.*?(?:\\E|$)|\\.|\[\^?\]?|\(\?[a-zA-Z]*-?[a-zA-Z]*[:)]|[\]$]/gs,
    (mark) => {
      if (mark.startsWith("[")) depth++;
      else if (mark === "]") depth = Math.max(0, depth - 1);
      else if (depth === 0 && /^\(.*m/.test(mark)) isMultiline = !/-.*m/.test(mark);
      return mark === "$" && depth === 0 && !isMultiline ? "\\z" : mark;
    },
  );
}
