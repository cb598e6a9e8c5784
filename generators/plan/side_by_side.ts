import { sameValue } from "./comparisons.ts";
import type { TableRows } from "./rows.ts";

/** A query that returns some columns of a table. */
interface Half {
  readonly rows: TableRows;
  readonly sql: string;
}

/**
 * A join of two queries, as `src` and `ref`, that keeps the rows without a partner. `keys` selects
 * the columns that they are joined on, as text, since their types may differ.
 */
export function sideBySide(
  left: Half,
  right: Half,
  outputs: ReadonlyMap<string, string>,
): { keys: string[]; join: string } {
  const matches = [...outputs].map(([column, name]) =>
    sameValue(
      { ...left.rows.column(column), sql: `src.${name}` },
      "<=>",
      { ...right.rows.column(column), sql: `ref.${name}` },
    )
  );
  const [src, ref] = [`(\n${left.sql}\n) AS src`, `(\n${right.sql}\n) AS ref`];
  return {
    keys: [...outputs.values()].map((name) =>
      `coalesce(string(src.${name}), string(ref.${name})) AS ${name}`
    ),
    join: matches.length === 0
      ? `${src} CROSS JOIN ${ref}`
      : `${src} FULL JOIN ${ref}\n  ON ${matches.join(" AND ")}`,
  };
}
