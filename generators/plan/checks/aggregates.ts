// The test types that judge a table's measures.
import type { ReconcilesTest } from "../../../dsl/model/model.gen.ts";
import { type Checks, only, type Side } from "../check.ts";
import { asPrinted, isOutside, isText, sameValue } from "../comparisons.ts";
import { within } from "../limits.ts";
import { TableRows, userSql } from "../rows.ts";

export const aggregates = {
  uniqueness: (test, shapes) => ({
    kind: "aggregate",
    sides: [{ rows: new TableRows(test, shapes), measures: { duplicate_count: "count(*)" } }],
    keys: test.columns,
    repeats: { measure: "duplicate_count", skipsNulls: test.allow_nulls },
    conditions: [{
      name: "no_duplicates",
      action: test.on_violation,
      broken: "true",
      stated: "duplicate_count == 0",
    }],
  }),

  row_count({ source: [first, second], filter, tolerance, on_violation }, shapes) {
    const counted = (source: string, name: string): Side => ({
      rows: new TableRows({ source, filter }, shapes),
      measures: { [name]: "count(*)" },
    });
    const stated = within("abs(source_count - target_count)", tolerance, "source_count");
    return {
      kind: "aggregate",
      sides: [counted(first, "source_count"), counted(second, "target_count")],
      conditions: [{
        name: "row_count_match",
        action: on_violation,
        broken: `NOT (${stated})`,
        stated,
      }],
    };
  },

  not_empty: (test, shapes) => ({
    kind: "aggregate",
    sides: [{ rows: new TableRows(test, shapes), measures: { row_count: "count(*)" } }],
    conditions: only(test, "row_count = 0"),
  }),

  freshness(test, shapes) {
    const rows = new TableRows(test, shapes);
    const oldest = `current_timestamp() - INTERVAL ${test.max_age.toUpperCase()}`;
    return {
      kind: "aggregate",
      sides: [{ rows, measures: { latest: `max(${pastTime(rows.column(test.column).sql)})` } }],
      keys: test.group_by,
      needsRow: true,
      conditions: only(test, `NOT coalesce(latest >= ${oldest}, false)`),
    };
  },

  aggregate: (test, shapes) => ({
    kind: "aggregate",
    sides: [measured(new TableRows(test, shapes), test.aggregate, "")],
    keys: test.group_by,
    conditions: only(test, `value IS NULL OR ${isOutside({ sql: "value" }, test)}`),
  }),

  reconciles(test, shapes) {
    const { reference, reference_filter, aggregate, reference_aggregate = aggregate } = test;
    const other = new TableRows({ source: reference, filter: reference_filter }, shapes);
    return {
      kind: "aggregate",
      sides: [
        measured(new TableRows(test, shapes), aggregate, "source_"),
        measured(other, reference_aggregate, "reference_"),
      ],
      keys: test.group_by,
      conditions: only(
        test,
        `NOT coalesce(${agree("source_value", "reference_value", test)}, false)`,
      ),
    };
  },
} satisfies Partial<Checks>;

/** Beside the count, SQL that is no aggregate is an error, where it would pass on an empty table. */
function measured(rows: TableRows, aggregate: string, prefix: string): Side {
  return {
    rows,
    measures: { [`${prefix}value`]: userSql(aggregate), [`${prefix}row_count`]: "count(*)" },
  };
}

/** A value as a time, or NULL if it is none or in the future. A date is its last second. */
function pastTime(value: string): string {
  const time = `try_cast(${value} AS TIMESTAMP)`;
  const isDay = `if(${isText(value)}, string(${value}) NOT LIKE '%:%', typeof(${value}) = 'date')`;
  // Spark would read a time of day alone as today's.
  return `timestampadd(SECOND, if(${isDay}, 86399, 0), CASE
  WHEN ${isText(value)}
    THEN if(string(${value}) RLIKE '^ *[0-9]{4}-' AND ${time} <= current_timestamp(), ${time}, NULL)
  WHEN ${value} <= current_timestamp() THEN ${time}
END)`;
}

function agree(a: string, b: string, { tolerance }: ReconcilesTest): string {
  const isShare = tolerance.endsWith("%");
  const amount = tolerance.replace("%", "");
  const both = (make: (value: string) => string): string[] => [make(a), make(b)];
  const [x, y] = both((value) => asPrinted(value, "DOUBLE"));
  const allowed = isShare ? `abs(${x}) * ${amount} / 100` : amount;
  // Doubles that were summed in another order differ in their last digits.
  const isNear = `abs(${x} - ${y})\n    <= ${allowed} + 1e-9 * greatest(abs(${x}), abs(${y}))`;
  const near = both((value) => `typeof(${value}) IN ('float', 'double')`);
  const ways = [sameValue({ sql: a }, "=", { sql: b })];
  if (Number(amount) > 0) {
    const [p, q] = both((value) => asPrinted(value, "DECIMAL(37, 12)"));
    near.push(within(`abs(${p} - ${q})`, tolerance, `abs(${p})`));
  }
  ways.push(`${isNear}\n    AND (${near.join("\n      OR ")})`);
  if (Number(amount) > 0 && !isShare) {
    const times = both((value) => asPrinted(value, "TIMESTAMP")).join(", ");
    ways.push(
      `typeof(${a}) RLIKE '^(date|timestamp)' AND abs(timestampdiff(SECOND, ${times})) <= ${amount} * 86400D`,
    );
  }
  const finite = both((value) => `string(${value}) NOT IN ('NaN', 'Infinity', '-Infinity')`);
  return `${finite.join("\n  AND ")}\n  AND (${ways.join("\n  OR ")})`;
}
