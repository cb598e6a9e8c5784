// The test types that judge the rows of a query.
import { canonicalType } from "../../../dsl/model/column_types.ts";
import type { CustomSqlTest } from "../../../dsl/model/model.gen.ts";
import { nameKey, nameParts, sparkIdentifier } from "../../../dsl/sql/names.ts";
import { escapeVariables, namesIn, sqlString } from "../../../dsl/sql/text.ts";
import { type Checks, only } from "../check.ts";
import { asPrinted } from "../comparisons.ts";
import { hasShare } from "../limits.ts";
import {
  clausesOf,
  type Operand,
  outputsOf,
  type Rows,
  selected,
  type Shapes,
  TableRows,
  userSql,
} from "../rows.ts";
import { sideBySide } from "../side_by_side.ts";
import { listedConditions } from "./row_rules.ts";

export const queries = {
  custom_sql(test, shapes) {
    const { expectations, on_violation: action } = test;
    return {
      kind: "query",
      sql: escapeVariables(test.sql),
      filter: test.filter && userSql(test.filter),
      isUsers: true,
      conditions: expectations
        ? listedConditions(expectations, test.allow_nulls, "src")
        : [{ name: "no_violations", action, broken: "true", stated: "false" }],
      // Only a run or a share asks for it, and finding it out is slow.
      get checked() {
        return expectations ? "own" : sourceRows(test, shapes);
      },
    };
  },

  schema_match: (test) => ({
    kind: "query",
    // Two missing tables have no difference, so the last SELECT keeps that from passing.
    sql: `WITH actual AS (
${columnsOf(test.source)}
), expected AS (
${columnsOf(test.reference)}
)
SELECT
  coalesce(actual.column_name, expected.column_name) AS column_name,
  CASE
    WHEN actual.column_name IS NULL THEN 'missing'
    WHEN expected.column_name IS NULL THEN 'extra'
    ELSE 'retyped'
  END AS problem,
  actual.full_data_type AS actual_type,
  expected.full_data_type AS expected_type
FROM actual
FULL JOIN expected ON lower(actual.column_name) = lower(expected.column_name)
WHERE NOT coalesce(lower(actual.full_data_type) = lower(expected.full_data_type), false)
UNION ALL
SELECT NULL, 'neither table has visible columns', NULL, NULL
WHERE (SELECT count(*) FROM actual) + (SELECT count(*) FROM expected) = 0`,
    conditions: only(test, "true", "schemas_match"),
  }),

  // `typeof` needs no row and, unlike `information_schema`, also knows a pipeline's views.
  has_columns(test, shapes) {
    const rows = new TableRows(test, shapes);
    const columns = Object.entries(test.columns);
    const wanted = columns.map(([name, type]) => {
      const expected = type?.includes("<")
        ? `typeof(CAST(NULL AS ${type}))`
        : `'${type ? canonicalType(type) : "any"}'`;
      return `(${sqlString(name)}, ${expected})`;
    });
    const actual = columns.map(([name]) =>
      `WHEN ${sqlString(name)} THEN typeof(${rows.column(name).sql})`
    );
    const sql = `SELECT plumbline_wanted.*, CASE plumbline_wanted.column_name
  ${actual.join("\n  ")}
END AS actual_type
FROM VALUES\n  ${wanted.join(",\n  ")}\n  AS plumbline_wanted(column_name, expected_type)
LEFT JOIN (SELECT * ${clausesOf(rows)} LIMIT 0) AS ${rows.qualifier} ON false`;
    const actualType = "regexp_replace(lower(actual_type), ' collate [a-z0-9_]+', '')";
    return {
      kind: "query",
      sql,
      conditions: only(test, `lower(expected_type) NOT IN ('any', ${actualType})`),
    };
  },

  same_rows(test, shapes) {
    const rows = new TableRows(test, shapes);
    const other = new TableRows({ source: test.reference, filter: test.reference_filter }, shapes);
    const sql = test.columns ? leftOver(rows, other, test.columns) : wholeRowsLeftOver(rows, other);
    return {
      kind: "query",
      sql,
      checked: rows,
      isUsers: !test.columns,
      conditions: only(test, "true"),
    };
  },

  no_overlap(test, shapes) {
    const rows = new TableRows(test, shapes);
    const { start_column, end_column, group_by = [] } = test;
    const ours = new Set(["is_violation", "is_overlapping"]);
    const outputs = outputsOf([...rows.key, ...group_by, start_column, end_column], ours);
    const ends = [rows.column(start_column), rows.column(end_column)];
    const isPlain = ends[0].type === ends[1].type && (ends[0].type ?? "string") !== "string";
    const [start, end] = ends.map((each) => isPlain ? each.sql : positionOf(each));
    const groups = group_by.map((name) => rows.column(name).sql).join(", ");
    const partition = groups && `PARTITION BY ${groups} `;
    // A period whose start is missing, or whose end cannot be read, cannot be shown not to overlap.
    const sql = `SELECT ${selected(rows, outputs).join(", ")},
  ${start} IS NULL
  OR ${ends[1].sql} IS NOT NULL AND ${end} IS NULL
  OR count_if(${ends[1].sql} IS NULL) OVER earlier > 0
  OR coalesce(${start} < max(${end}) OVER earlier, false) AS is_overlapping
${clausesOf(rows)}
WINDOW earlier AS (${partition}ORDER BY ${start} NULLS LAST, ${end} NULLS LAST
  ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)`;
    return { kind: "query", sql, outputs, checked: rows, conditions: only(test, "is_overlapping") };
  },
} satisfies Partial<Checks>;

/** The filter is on the query's rows, so it need not suit the source, except under a share. */
function sourceRows(test: CustomSqlTest, shapes: Shapes): Rows | undefined {
  const { source, filter } = test;
  if (source === undefined) return undefined;
  if (hasShare(test)) return new TableRows({ source, filter }, shapes);
  const isRead = namesIn(test.sql).some((name) => nameKey(name) === nameKey(source));
  return isRead ? new TableRows({ source }, shapes) : undefined;
}

/** A query for a table's columns. A missing table has no rows. */
function columnsOf(table: string): string {
  const parts = nameParts(table);
  // Unity Catalog stores these names in lower case.
  const [catalog, schema, name] = parts.map(({ text }) => sqlString(text.toLowerCase()));
  const view = `${sparkIdentifier(parts[0])}.information_schema.columns`;
  return `SELECT column_name, full_data_type FROM ${view}
WHERE table_catalog = ${catalog} AND table_schema = ${schema} AND table_name = ${name}`;
}

/** The copies of a row are numbered, so that each finds at most one partner. */
function leftOver(source: TableRows, reference: TableRows, columns: readonly string[]): string {
  const outputs = outputsOf(columns, new Set(["is_violation", "copy_number", "only_in"]));
  const [left, right] = [source, reference].map((rows) => {
    const values = columns.map((name) => rows.column(name).sql);
    const number = `row_number() OVER (PARTITION BY ${values.join(", ")} ORDER BY ${values[0]})`;
    const items = [...selected(rows, outputs), `${number} AS copy_number`];
    return { rows, sql: `SELECT ${items.join(", ")}\n${clausesOf(rows)}` };
  });
  const { keys, join } = sideBySide(left, right, outputs);
  return `SELECT ${keys.join(", ")}, if(ref.copy_number IS NULL, 'source', 'reference') AS only_in
FROM ${join} AND src.copy_number = ref.copy_number
WHERE src.copy_number IS NULL OR ref.copy_number IS NULL`;
}

/** EXCEPT pairs columns by position and casts them to suit, so each row also carries its type. */
function wholeRowsLeftOver(source: Rows, reference: Rows): string {
  const rowType =
    "regexp_replace(lower(typeof(struct(*))), ':(tiny|small|big)?int|:decimal[(][0-9]+', ':')";
  const [left, right] = [source, reference].map((rows) =>
    `SELECT *, ${rowType} AS plumbline_row_type ${clausesOf(rows)}`
  );
  return `SELECT *, 'source' AS plumbline_only_in FROM (\n${left}\nEXCEPT ALL\n${right}\n) AS surplus
UNION ALL
SELECT *, 'reference' FROM (\n${right}\nEXCEPT ALL\n${left}\n) AS lacking`;
}

/** A number or a time as a number, so that neither is ordered as text. */
function positionOf({ sql }: Operand): string {
  return `if(typeof(${sql}) RLIKE '^(date|timestamp)' OR string(${sql}) RLIKE '^ *[0-9]{4}-',
    unix_micros(try_cast(${sql} AS TIMESTAMP)), ${asPrinted(sql, "DECIMAL(38, 18)")})`;
}
