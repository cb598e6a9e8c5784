// Tests of keys and required columns.
import type {
  AllLookupsFoundTest,
  CompletenessTest,
  ReferentialIntegrityTest,
  UniquenessTest,
} from "../../dsl/model/model.gen.ts";
import type { Dialect } from "./dialect.ts";
import {
  type Check,
  outputNames,
  qualified,
  rowsOf,
  SAMPLE_SIZE,
  selectList,
  violatingRows,
} from "./check.ts";

export function uniqueness(test: UniquenessTest, sql: Dialect): Check {
  const checked = `${rowsOf(test.source, test.filter, sql)} AS src`;
  const keys = qualified("src", test.source, test.columns, sql);
  const names = outputNames(test.columns, "duplicate_count", sql);
  const query = `SELECT ${selectList(keys, names)}, count(*) AS duplicate_count\n` +
    `FROM ${checked}${test.allow_nulls ? whereComplete(keys) : ""}\n` +
    `GROUP BY ${keys.join(", ")}\nHAVING count(*) > 1`;
  const isRepeated = keys.map((key, i) => `${key} IS NOT DISTINCT FROM repeated.${names[i]}`);
  return {
    query,
    expectations: [{
      name: "no_duplicates",
      condition: "duplicate_count == 0",
      action: test.on_violation,
    }],
    offenders:
      `SELECT src.* FROM ${checked} SEMI JOIN (${query} LIMIT ${SAMPLE_SIZE}) AS repeated ` +
      `ON ${isRepeated.map((same) => `(${same})`).join(" AND ")} ORDER BY ${keys.join(", ")}`,
    checked,
  };
}

export function completeness(test: CompletenessTest, sql: Dialect): Check {
  const columns = test.required_columns;
  const missing = qualified("src", test.source, columns, sql).map((column) => `${column} IS NULL`);
  const clauses = `WHERE ${missing.join("\n  OR ")}`;
  return violatingRows(test, { expectation: "required_fields_complete", columns, clauses }, sql);
}

export function referentialIntegrity(test: ReferentialIntegrityTest, sql: Dialect): Check {
  return orphans(test, test.source_columns, {
    table: test.reference,
    keys: test.reference_columns,
    required: [],
  }, sql);
}

export function allLookupsFound(test: AllLookupsFoundTest, sql: Dialect): Check {
  const { lookup_table: table, lookup_key_columns: keys, lookup_result_columns: results } = test;
  return orphans(test, test.lookup_columns, {
    table,
    keys: keys ?? results,
    required: keys ? results : [],
  }, sql);
}

/** The source rows that match no parent row whose `required` columns are filled. */
function orphans(
  test: ReferentialIntegrityTest | AllLookupsFoundTest,
  columns: string[],
  parent: { table: string; keys: string[]; required: string[] },
  sql: Dialect,
): Check {
  const keys = qualified("src", test.source, columns, sql);
  const matches = [
    ...qualified("ref", parent.table, parent.keys, sql).map((key, i) =>
      sql.compare(keys[i], "=", key)
    ),
    ...qualified("ref", parent.table, parent.required, sql).map((column) =>
      `${column} IS NOT NULL`
    ),
  ];
  const clauses = `ANTI JOIN ${sql.table(parent.table)} AS ref\n  ON ${matches.join("\n  AND ")}` +
    (test.allow_nulls ? whereComplete(keys) : "");
  return violatingRows(test, { expectation: test.test_type, columns, clauses }, sql);
}

function whereComplete(keys: string[]): string {
  return `\nWHERE ${keys.map((key) => `${key} IS NOT NULL`).join(" AND ")}`;
}
