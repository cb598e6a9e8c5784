// The layout in which the tests of a source share their work.
//
// A first dataset keeps the violating rows, and its expectations only warn, so every test's count is
// recorded. A second one reads it, and stops the update.
import type { SharedSource } from "../../dsl/resolve/datasets.ts";
import { claimName, nameKey, plainWord, sparkName } from "../../dsl/sql/names.ts";
import { sqlString } from "../../dsl/sql/text.ts";
import type { Dataset, Evidence } from "./dataset.ts";
import { clausesOf, outputsOf, selected } from "./rows.ts";
import { filtered, type Scan } from "./scan.ts";
import { totalsQuery } from "./totals.ts";
import { shownColumns } from "./violations.ts";

/** Lists the expectations that a row violates, where it does not come from the shared scan. */
const LISTED = "plumbline_violated";
const DETAILS = "plumbline_details";
const NONE_LISTED = "CAST(array() AS ARRAY<STRING>)";

/** A query whose rows say what they violate in `LISTED`. */
interface Branch {
  readonly listed: string;
  readonly details?: string;
  readonly clauses?: string;
  readonly outputs?: ReadonlyMap<string, string>;
}

export function sharedDatasets(
  source: SharedSource,
  scans: readonly Scan[],
  isReported: boolean,
): Dataset[] {
  const table = new SharedTable(scans);
  const results = [...Map.groupBy(scans, ({ rows }) => rows.from).values()].flatMap((group) =>
    table.add(group)
  );
  // An empty dataset may yield no metrics.
  if (isReported) table.branches.push({ listed: NONE_LISTED });

  const gated = results.filter(({ action }) => action === "fail").map(({ verdict }) => verdict);
  const gateOf = (verdict: string): string => `stop on ${verdict}`;
  const first: Dataset = {
    kind: "private",
    name: source.violations,
    comment: `The rows of ${source.table} that violate a test`,
    query: table.query(),
    expectations: [...table.violatedBy].map(([name, sql]) => ({
      name,
      condition: `NOT ${sql}`,
      action: "warn",
    })),
    results: results.map((each) =>
      each.action === "fail"
        ? { ...each, gate: { dataset: source.gate!, expectation: gateOf(each.verdict) } }
        : each
    ),
  };
  if (!source.gate) return [first];

  const taken = new Set<string>();
  const counts = gated.map((verdict) => ({ verdict, column: columnFor(verdict, "count", taken) }));
  const items = counts.map(({ verdict, column }) =>
    `  count_if(${table.violatedBy.get(verdict)}) AS ${column}`
  );
  return [first, {
    kind: "private",
    name: source.gate,
    comment: `Stops the update if a test of ${source.table} fails`,
    query: `SELECT\n${items.join(",\n")}\nFROM ${source.violations}`,
    expectations: counts.map(({ verdict, column }) => ({
      name: gateOf(verdict),
      condition: `${column} = 0`,
      action: "fail",
    })),
    results: [],
  }];
}

function columnFor(expectation: string, suffix: string, taken: Set<string>): string {
  return sparkName(claimName(`${plainWord(expectation).slice(0, 200)}_${suffix}`, taken));
}

/** The first dataset: one scan with a flag for each row rule, and a branch for each other check. */
class SharedTable {
  /** For each expectation, SQL that is true of the dataset's rows that violate it. */
  readonly violatedBy = new Map<string, string>();
  readonly branches: Branch[] = [];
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
    const results = scans.map((scan) => this.addViolations(scan));
    const limited = scans.flatMap((scan, index) =>
      scan.verdicts[0].limit === undefined ? [] : [index]
    );
    if (limited.length === 0) return results.flat();

    // Whether a limit holds is a row of its own, so that it too is recorded before the update stops.
    const { sql, names } = totalsQuery(limited.map((index) => scans[index]));
    const exceeded = limited.flatMap((index, position) => {
      results[index] = results[index].map((each) => ({
        ...each,
        verdict: this.listed(`limit of ${each.test.name}: ${each.name}`),
      }));
      return results[index].map((
        { verdict },
        at,
      ): [string, string] => [verdict, `${names[position].failed[at]} > 0`]);
    });
    const anyExceeded = exceeded.map(([, condition]) => condition).join(" OR ");
    this.branches.push({
      listed: listOf(exceeded),
      clauses: clausesOf({ from: `(\n${sql}\n) AS totals` }, anyExceeded),
    });
    return results.flat();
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
    const flags = [...this.flags.keys()];
    const listed = this.branchesQuery(outputs);
    if (rules.length === 0) return listed.sql;

    const { rows } = rules[0];
    const items = [
      ...[...this.flags].map(([flag, sql]) => `${sql} AS ${flag}`),
      ...selected(rows, outputs),
    ];
    const columns = this.branches.length === 0
      ? "*"
      : `*, ${NONE_LISTED} AS ${LISTED}, CAST(NULL AS STRING) AS ${DETAILS}`;
    const scanned = `SELECT ${columns} FROM (SELECT\n  ${
      items.join(",\n  ")
    }\nFROM ${rows.from}\n) AS judged\nWHERE ${anyOf(flags)}`;
    if (this.branches.length === 0) return scanned;
    const padded = [
      ...flags.map(() => "false"),
      ...[...outputs.values()].map((name) => listed.names.has(name) ? name : "NULL"),
    ];
    return `${scanned}\n\nUNION ALL\nSELECT ${
      padded.join(", ")
    }, ${LISTED}, ${DETAILS} FROM (\n${listed.sql}\n) AS others`;
  }

  /** The branches in one query. It has those of `outputs` that some branch can fill. */
  private branchesQuery(outputs: ReadonlyMap<string, string>): { sql: string; names: Set<string> } {
    const own = this.branches.map((branch) =>
      new Map([...branch.outputs ?? []].map(([column, name]) => [nameKey(column), name]))
    );
    const filled = [...outputs].filter(([column]) =>
      own.some((names) => names.has(nameKey(column)))
    );
    const selects = this.branches.map(
      ({ listed, details = "CAST(NULL AS STRING)", clauses = "" }, index) => {
        const columns = filled.map(([column, name]) =>
          `${own[index].get(nameKey(column)) ?? "NULL"} AS ${name}, `
        );
        return `SELECT ${
          columns.join("")
        }${listed} AS ${LISTED}, ${details} AS ${DETAILS}\n${clauses}`.trimEnd();
      },
    );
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
  if (flags.length <= 16) return flags.join("\n  OR ");
  const half = flags.length >> 1;
  return `(${anyOf(flags.slice(0, half))})\n  OR (${anyOf(flags.slice(half))})`;
}
