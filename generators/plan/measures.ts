// The query for an aggregate's measures, with a row for each group.
import type { Aggregate, Query, Side } from "./check.ts";
import { asPrinted } from "./comparisons.ts";
import { clausesOf, type Operand, outputsOf, type Rows, selected } from "./rows.ts";
import { sideBySide } from "./side_by_side.ts";

export function measuresQuery(aggregate: Aggregate): Query {
  const { sides: [side, other], keys = [], conditions, repeats, needsRow } = aggregate;
  const measures = Object.keys({ ...side.measures, ...other?.measures });
  const outputs = outputsOf(keys, new Set(["is_violation", ...measures]));
  const measured = ({ rows, measures }: Side): string => {
    const values = [...outputs.keys()].map((key) => rows.column(key).sql);
    const items = Object.entries(measures).map(([name, sql]) => `${sql} AS ${name}`);
    const kept = repeats?.skipsNulls ? values.map((value) => `${value} IS NOT NULL`) : [];
    if (repeats && keys.length === 1) kept.push(...mayRepeat(rows, rows.column(keys[0])));
    const lines = [
      `SELECT ${[...selected(rows, outputs), ...items].join(", ")}`,
      clausesOf(rows, ...kept),
    ];
    if (values.length > 0) lines.push(`GROUP BY ${values.join(", ")}`);
    if (repeats) lines.push("HAVING count(*) > 1");
    return lines.join("\n");
  };
  const query = { kind: "query", conditions, checked: side.rows } as const;
  if (other) {
    const [left, right] = [side, other].map((each) => ({ rows: each.rows, sql: measured(each) }));
    const { keys, join } = sideBySide(left, right, outputs);
    return { ...query, sql: `SELECT ${[...keys, ...measures].join(", ")}\nFROM ${join}` };
  }
  const groups = measured(side);
  const sql = needsRow && keys.length > 0
    ? `SELECT measured.* FROM (SELECT 1) AS one LEFT JOIN (\n${groups}\n) AS measured ON true`
    : groups;
  return { ...query, sql, outputs };
}

/**
 * True of every row whose key repeats. Grouping all keys would shuffle a row for each, so an integer
 * first sets one bit in its block of 60, and consecutive ones shuffle 60 times less. At most a million
 * blocks are broadcast.
 */
function mayRepeat(rows: Rows, { sql, type }: Operand): string[] {
  if (type !== undefined && !type.endsWith("int")) return [];
  const number = `coalesce(${type ? sql : asPrinted(sql, "BIGINT")}, 0)`;
  const otherTypes = type ? "" : `typeof(${sql}) NOT LIKE '%int' OR `;
  return [`-- Only a block of integers with more rows than values can hold a repeat
  ${otherTypes}${number} div 60 % 1000000 IN (
    SELECT /*+ BROADCAST(blocks) */ * FROM (
      SELECT DISTINCT n div 60 % 1000000 AS block
      FROM (SELECT ${number} AS n ${clausesOf(rows)}) AS numbers
      GROUP BY n div 60
      HAVING count(*) > bit_count(bit_or(shiftleft(1L, int(pmod(n, 60)))))
    ) AS blocks)`];
}
