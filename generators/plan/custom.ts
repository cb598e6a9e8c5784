// Tests that users write in SQL.
import type {
  CustomExpectationsTest,
  CustomSqlTest,
  Expectation as Listed,
} from "../../dsl/model/model.gen.ts";
import type { Dialect } from "./dialect.ts";
import { type Check, type Expectation, rowsOf } from "./check.ts";

export function customSql(test: CustomSqlTest, sql: Dialect): Check {
  const result = sql.subquery(test.sql);
  const where = test.filter ? `\nWHERE ${sql.condition(test.filter, result)}` : "";
  const query = `SELECT * FROM ${result} AS src${where}`;
  if (!test.expectations) {
    return {
      query,
      expectations: [{ name: "no_violations", condition: "false", action: test.on_violation }],
      offenders: query,
      checked: test.source && rowsOf(test.source, test.filter, sql),
    };
  }
  return { ...judge(result, `(${query}) AS src`, test.expectations, sql), query };
}

export function customExpectations(test: CustomExpectationsTest, sql: Dialect): Check {
  const checked = rowsOf(test.source, test.filter, sql);
  return judge(sql.table(test.source), checked, test.expectations, sql);
}

/** A row violates an expectation unless its expression is true. */
function judge(rows: string, checked: string, listed: Listed[], sql: Dialect): Check {
  const expectations = listed.map(({ name, expression, on_violation }): Expectation => ({
    name,
    condition: `coalesce(${sql.expectation(expression, rows)}, false)`,
    action: on_violation,
  }));
  const broken = expectations.map(({ condition }) => `NOT ${condition}`);
  const query = `SELECT *\nFROM ${checked}\nWHERE ${broken.join("\n  OR ")}`;
  return { query, expectations, offenders: query, checked };
}
