import { type Constant, DECIMAL_DIGITS, isNumeric, parseBound } from "../../dsl/model/bounds.ts";
import type { RangeTest } from "../../dsl/model/model.gen.ts";
import type { Dialect } from "./dialect.ts";
import { type Check, violatingRows } from "./check.ts";

/** A bound, and how a value inside the range compares with it. */
type Side = { bound: Constant; inside: "<=" | ">=" };

/**
 * The column's type is unknown here, and Spark's implicit casts round, truncate or throw, by type
 * and ANSI mode. So a plain comparison only picks the suspects: rows at or past a bound, NaN, and
 * all text. Spark folds `typeof` away and pushes the rest down. Exact casts then judge the suspects.
 */
export function range(test: RangeTest, sql: Dialect): Check {
  const value = sql.column(test.column, test.source, "src");
  const sides = ([[test.min_value, ">="], [test.max_value, "<="]] as const)
    .flatMap(([text, inside]): Side[] =>
      text === undefined ? [] : [{ bound: parseBound(text)!, inside }]
    );
  const numeric = isNumeric(sides[0].bound);
  const type = sql.call("typeof", value);

  const suspect = [
    ...sides.map(({ bound, inside }) =>
      sql.compare(value, inside === ">=" ? "<=" : ">=", sql.constant(bound))
    ),
    sql.call("startswith", type, "'string'"),
    ...numeric ? [`(${type} IN ('float', 'double') AND ${sql.call("isnan", value)})`] : [],
  ];
  const inRange = numeric ? numberInRange(value, sides, sql) : momentInRange(value, sides, sql);
  const clauses = `WHERE ${value} ${test.allow_nulls ? "IS NOT NULL AND" : "IS NULL OR"}\n` +
    `  -- Rows that may be out of range\n  (${suspect.join("\n    OR ")})\n` +
    `  -- and are, when compared exactly\n  AND NOT ${sql.allTrue(inRange)}`;
  return violatingRows(
    test,
    { expectation: "value_in_range", columns: [test.column], clauses },
    sql,
  );
}

/** Judges the number as it prints, so the FLOAT 0.1 equals the bound 0.1. */
function numberInRange(value: string, sides: Side[], sql: Dialect): string[] {
  const printed = sql.call("string", value);
  // A cast to DOUBLE alone would accept "NaN" and "30d".
  const isNumber = sql.call("rlike", printed, sql.text("^[0-9.eE+ -]+$|Infinity"));
  return [
    isNumber,
    ...sides.flatMap(({ bound, inside }) => {
      const asDouble = sql.constant({ ...bound, kind: "double" });
      const bySize = `${sql.tryCast(printed, "DOUBLE")} ${inside} ${asDouble}`;
      if (bound.kind === "double") return [bySize];
      // The finest scale that still holds the bound. A value that overflows it is settled by size.
      const scale = DECIMAL_DIGITS - bound.text.replace(/^-?0*|\..*/g, "").length;
      const exact = sql.tryCast(printed, `DECIMAL(${DECIMAL_DIGITS}, ${scale})`);
      return [bySize, `coalesce(${exact} ${inside} ${sql.constant(bound)}, true)`];
    }),
  ];
}

/** A date bound takes in its whole day. */
function momentInRange(value: string, sides: Side[], sql: Dialect): string[] {
  return sides.map(({ bound, inside }) =>
    `${sql.tryCast(value, bound.kind.toUpperCase())} ${inside} ${sql.constant(bound)}`
  );
}
