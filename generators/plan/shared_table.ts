// The first dataset of `per_table`: one scan with a flag for each row rule, and a branch for each
// other check.
import { claimName, nameKey, plainWord, sparkName } from "../../dsl/sql/names.ts";
import { sqlString } from "../../dsl/sql/text.ts";
import { fitsOneMethod, IN_PARTS } from "./code_size.ts";
import type { Evidence } from "./dataset.ts";
import { clausesOf, outputsOf, selected, type TableRows } from "./rows.ts";
import { filtered, type Scan } from "./scan.ts";
import { totalsQuery } from "./totals.ts";
import { shownColumns } from "./violations.ts";

/** Lists the expectations that a row violates, where it does not come from the shared scan. */
const LISTED = "plumbline_violated";
const DETAILS = "plumbline_details";
const NO_DETAILS = "CAST(NULL AS STRING)";
const NONE_LISTED = "CAST(array() AS ARRAY<STRING>)";

/** A query whose rows say what they violate in `LISTED`. */
interface Branch {
  readonly listed: string;
  readonly details?: string;
  readonly clauses?: string;
  readonly outputs?: ReadonlyMap<string, string>;
}

export function columnFor(expectation: string, suffix: string, taken: Set<string>): string {
  return sparkName(claimName(`${plainWord(expectation).slice(0, 200)}_${suffix}`, taken));
}

export class SharedTable {
  /** For each expectation, SQL that is true of the dataset's rows that violate it. */
  readonly violatedBy = new Map<string, string>();
  private readonly branches: Branch[] = [];
  private readonly flags = new Map<string, string>();
  private readonly expectationNames = new Set<string>();
  private readonly columnNames = new Set([LISTED, DETAILS]);
  private readonly names: ReadonlyMap<Scan, string>;

  constructor(private readonly scans: readonly Scan[]) {
    this.names = new Map(
      scans.map((scan) => [scan, claimName(scan.test.name, this.expectationNames)]),
    );
  }

  /** Adds the tests that judge the same rows. */
  add(scans: readonly Scan[]): Evidence[] {
    const results = new Map(scans.map((scan) => [scan, this.addViolations(scan)]));
    const limited = scans.filter(({ verdicts }) => verdicts[0].limit !== undefined);
    if (limited.length === 0) return [...results.values()].flat();

    // Whether a limit holds is a row of its own, so that it too is recorded before the update stops.
    const { sql, names } = totalsQuery(limited);
    const exceeded = new Map<string, string>();
    for (const [index, scan] of limited.entries()) {
      const evidence = results.get(scan)!.map((each, at) => {
        const verdict = this.listed(`limit of ${scan.test.name}: ${each.name}`);
        exceeded.set(verdict, `${names[index].failed[at]} > 0`);
        return { ...each, verdict };
      });
      results.set(scan, evidence);
    }
    this.branches.push({
      listed: listOf([...exceeded]),
      clauses: clausesOf({ from: `(\n${sql}\n) AS totals` }, anyOf([...exceeded.values()])),
    });
    return [...results.values()].flat();
  }

  /** A row that violates nothing, since an empty dataset may yield no metrics. */
  addMarker(): void {
    this.branches.push({ listed: NONE_LISTED });
  }

  private addViolations(scan: Scan): Evidence[] {
    const { test, check, rows, broken, query } = scan;
    const name = this.names.get(scan)!;
    const parts = new Map(
      check.conditions.length === 1 ? [] : check.conditions.map((
        each,
      ) => [each, claimName(`${name}: ${each.name}`, this.expectationNames)]),
    );
    const partsBroken = [...parts].map(([each, name]): [string, string] => [name, each.broken]);
    if (query) {
      const conditions: [string, string][] = [[name, "true"], ...partsBroken];
      for (const [name] of conditions) this.violatedBy.set(name, isListed(name));
      this.branches.push({
        listed: listOf(conditions),
        details: "to_json(struct(*))",
        clauses: clausesOf(rows, broken),
        outputs: query.outputs,
      });
    } else {
      for (const [each, sql] of [[name, broken], ...partsBroken]) {
        // The suffix keeps a flag from standing in for a missing column in the user's SQL.
        const flag = columnFor(each, "violated", this.columnNames);
        this.flags.set(flag, filtered(rows, sql));
        this.violatedBy.set(each, flag);
      }
    }
    return scan.verdicts.map(({ condition, ...verdict }) => {
      const count = (condition && verdict.limit === undefined && parts.get(condition)) || name;
      return { test, name: verdict.name, action: verdict.action, verdict: count, count };
    });
  }

  private listed(wanted: string): string {
    const name = claimName(wanted, this.expectationNames);
    this.violatedBy.set(name, isListed(name));
    return name;
  }

  query(): string {
    const rules = this.scans.flatMap(({ check }) => check.kind === "rows" ? [check] : []);
    const carried = this.branches.flatMap(({ outputs }) => [...outputs?.keys() ?? []]);
    const outputs = outputsOf(
      rules.length > 0 ? rules.flatMap(shownColumns) : carried,
      this.columnNames,
    );
    const listed = this.branchesQuery(outputs);
    if (rules.length === 0) return listed.sql;
    const scan = this.scanClauses(rules[0].rows, outputs);
    if (this.branches.length === 0) return `SELECT *\n${scan}`;
    const padding = [
      ...this.flags.keys().map(() => "false"),
      ...outputs.values().map((name) => listed.names.has(name) ? name : "NULL"),
    ];
    return `SELECT *, ${NONE_LISTED} AS ${LISTED}, ${NO_DETAILS} AS ${DETAILS}
${scan}

UNION ALL
SELECT ${padding.join(", ")}, ${LISTED}, ${DETAILS}
FROM (
${listed.sql}
) AS others`;
  }

  private scanClauses(rows: TableRows, outputs: ReadonlyMap<string, string>): string {
    const flags = [...this.flags];
    if (!fitsOneMethod([...this.flags.values()], outputs.size)) {
      // Behind AND, Spark would drop it where the flag cannot be true.
      flags[0][1] = `(${flags[0][1]}) = ${IN_PARTS}`;
    }
    const items = [...flags.map(([flag, sql]) => `${sql} AS ${flag}`), ...selected(rows, outputs)];
    return `FROM (SELECT
  ${items.join(",\n  ")}
FROM ${rows.from}
) AS judged
WHERE ${anyOf([...this.flags.keys()])}`;
  }

  /** The branches in one query. It has those of `outputs` that some branch can fill. */
  private branchesQuery(outputs: ReadonlyMap<string, string>): { sql: string; names: Set<string> } {
    const own = this.branches.map((branch) =>
      new Map([...branch.outputs ?? []].map(([column, name]) => [nameKey(column), name]))
    );
    const filled = [...outputs].filter(([column]) =>
      own.some((names) => names.has(nameKey(column)))
    );
    const selects = this.branches.map(({ listed, details = NO_DETAILS, clauses = "" }, index) => {
      const columns = filled.map(([column, name]) => {
        const value = own[index].get(nameKey(column)) ?? "NULL";
        return value === name ? name : `${value} AS ${name}`;
      });
      const items = [...columns, `${listed} AS ${LISTED}`, `${details} AS ${DETAILS}`];
      return `SELECT ${items.join(", ")}\n${clauses}`.trimEnd();
    });
    return { sql: selects.join("\n\nUNION ALL\n"), names: new Set(filled.map(([, name]) => name)) };
  }
}

function isListed(name: string): string {
  return `array_contains(${LISTED}, ${sqlString(name)})`;
}

/** SQL for the names whose conditions are true. */
function listOf(conditions: readonly [name: string, sql: string][]): string {
  const items = conditions.map(([name, sql]) =>
    sql === "true" ? sqlString(name) : `if(${sql}, ${sqlString(name)}, NULL)`
  );
  return conditions.every(([, sql]) => sql === "true")
    ? `array(${items})`
    : `array_compact(array(\n  ${items.join(",\n  ")}))`;
}

/** Balanced, since Spark recurses into a long chain. */
function anyOf(flags: readonly string[]): string {
  if (flags.length <= 50) return flags.join("\n  OR ");
  const half = flags.length >> 1;
  return `(${anyOf(flags.slice(0, half))})\n  OR (${anyOf(flags.slice(half))})`;
}
