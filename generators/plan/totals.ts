// The one query that counts the violations of all the tests that judge the same rows.
import { tolerates } from "./limits.ts";
import { clausesOf } from "./rows.ts";
import { checkedRows, filtered, type Scan, weightOf } from "./scan.ts";

/** The names of a test's numbers in the query's one row. */
export interface TotalNames {
  readonly violations: string;
  readonly checked?: string;
  /** For each verdict, the rows that fail it: none while its limit holds. */
  readonly failed: readonly string[];
}

/** The scans must have the same `from`. What several of them need is counted once. */
export function totalsQuery(scans: readonly Scan[]): { sql: string; names: TotalNames[] } {
  const values = new SelectList("plumbline_value");
  const totals = new SelectList("plumbline_total");
  const names = scans.map((scan): TotalNames => {
    const { rows, verdicts } = scan;
    const count = (condition: string): string =>
      `count_if(${values.add(filtered(rows, condition))})`;
    const violations = count(scan.broken);
    const [all, column] = [checkedRows(scan), weightOf(scan)];
    const checked = all && (all === rows ? count("true") : `(SELECT count(*) ${clausesOf(all)})`);
    const weight = column && `coalesce(sum(${values.add(column)}), 0)`;
    const failed = verdicts.map(({ condition, limit }) => {
      const breaking = condition ? count(condition.broken) : violations;
      if (limit === undefined) return breaking;
      return `if(${tolerates(limit, { violations, weight, checked: checked! })}, 0, ${breaking})`;
    });
    // A pipeline stores every column of the user's query, so one that cannot be computed is an error.
    if (scan.test.test_type === "custom_sql") {
      totals.add(`count(${values.add("to_json(struct(*))")})`);
    }
    return {
      violations: totals.add(violations),
      checked: checked && totals.add(checked),
      failed: failed.map((each) => totals.add(each)),
    };
  });
  return {
    sql: `SELECT\n${totals}\nFROM (SELECT\n${values}\nFROM ${scans[0].rows.from}\n) AS judged`,
    names,
  };
}

class SelectList {
  private readonly names = new Map<string, string>();

  constructor(private readonly prefix: string) {}

  /** Gives the name under which `sql` is selected. */
  add(sql: string): string {
    if (!this.names.has(sql)) this.names.set(sql, `${this.prefix}_${this.names.size + 1}`);
    return this.names.get(sql)!;
  }

  toString(): string {
    return [...this.names].map(([sql, name]) => `  ${sql} AS ${name}`).join(",\n");
  }
}
