// The query for an aggregate's measures, with a row for each group.
import type { Aggregate, Query, Side } from "./check.ts";
import { clausesOf, type Operand, outputsOf, type Rows, selected } from "./rows.ts";
import { sideBySide } from "./side_by_side.ts";

export function measuresQuery(aggregate: Aggregate, isDistributed: boolean): Query {
  const { sides: [side, other], keys = [], conditions, repeats, needsRow } = aggregate;
  const measures = Object.keys({ ...side.measures, ...other?.measures });
  const outputs = outputsOf(keys, new Set(["is_violation", ...measures]));
  const measured = ({ rows, measures }: Side): string => {
    const values = [...outputs.keys()].map((key) => rows.column(key).sql);
    const items = Object.entries(measures).map(([name, sql]) => `${sql} AS ${name}`);
    const kept = repeats?.skipsNulls ? values.map((value) => `${value} IS NOT NULL`) : [];
    if (repeats && isDistributed && keys.length === 1) {
      kept.push(mayRepeat(rows, rows.column(keys[0])));
    }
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
 * True of every row whose key repeats, and of few others. Grouping all keys would shuffle a row for
 * each. This sets a bit for each key in a block of 64, so consecutive integers shuffle 64 times less,
 * and text shuffles only its hash. At most a million blocks are broadcast.
 */
function mayRepeat(rows: Rows, { sql, type }: Operand): string {
  const number = type?.endsWith("int")
    ? `coalesce(${sql}, 0)`
    : `coalesce(if(typeof(${sql}) = 'string', xxhash64(${sql}), try_cast(string(${sql}) AS BIGINT)), 0)`;
  return `-- Only blocks of keys that hold fewer values than rows need to be grouped
  typeof(${sql}) NOT RLIKE 'int$|^string$' OR ${number} div 64 % 1000000 IN (
    SELECT /*+ BROADCAST(blocks) */ * FROM (
      SELECT DISTINCT n div 64 % 1000000
      FROM (SELECT ${number} AS n ${clausesOf(rows)}) AS numbers
      GROUP BY n div 64
      HAVING count(*) > bit_count(bit_or(shiftleft(1L, int(pmod(n, 64)))))
    ) AS blocks)`;
}
