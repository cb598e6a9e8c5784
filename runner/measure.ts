// Counts the violations of tests on any engine. Tests that judge the same rows share one query.
import pLimit from "npm:p-limit@7.3.3";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import { firstPart } from "../dsl/sql/names.ts";
import type { Action } from "../generators/plan/check.ts";
import type { Scan } from "../generators/plan/scan.ts";
import { totalsQuery } from "../generators/plan/totals.ts";
import { offendingColumns, sampleQuery } from "../generators/plan/violations.ts";
import { storageError } from "./result_columns.ts";
import type { Rows, Session } from "./session.ts";

/** Violating rows, with the declared key first. */
export interface Sample extends Rows {
  /** The columns that the rule is about. */
  readonly offending: readonly string[];
}

export interface Measurement {
  /** The violating rows, even where a limit tolerates them. Unknown after an error. */
  readonly violations: number | null;
  /** The rows that were checked, where the test reads rows and their number is known. */
  readonly checked: number | null;
  /** The expectations that were violated, and by how many rows. */
  readonly violated: readonly { name: string; action: Action; rows: number }[];
  readonly sample?: Sample;
  readonly error?: string;
  /** Its share of the time. */
  readonly seconds: number;
}

const BATCH_SIZE = 64;

type Counts = Omit<Measurement, "seconds">;

/** Yields one measurement a scan, in order. Throws a `DefinitionError` if no query can run. */
export async function* measure(
  scans: readonly Scan[],
  session: Session,
  samples: number,
): AsyncGenerator<Measurement> {
  const queue = pLimit(session.concurrency);
  const pending = new Map<Scan, Promise<Map<Scan, Measurement>>>();
  for (const group of Map.groupBy(scans, ({ rows }) => rows.from).values().flatMap(inBatches)) {
    const measured = queue(() => measureGroup(group, session, samples));
    // It is awaited in its turn, unless an earlier one ends the run.
    measured.catch(() => {});
    for (const scan of group) pending.set(scan, measured);
  }
  try {
    for (const scan of scans) yield (await pending.get(scan)!).get(scan)!;
  } finally {
    queue.clearQueue();
  }
}

/** Engines take more than linear time to plan a query, so very many tests need several. */
function* inBatches(scans: readonly Scan[]): Generator<Scan[]> {
  for (let start = 0; start < scans.length; start += BATCH_SIZE) {
    yield scans.slice(start, start + BATCH_SIZE);
  }
}

async function measureGroup(
  scans: readonly Scan[],
  session: Session,
  samples: number,
): Promise<Map<Scan, Measurement>> {
  const start = performance.now();
  const counts = await count(scans, session);
  for (const [index, found] of counts.entries()) {
    if (samples === 0 || found.violated.length === 0) continue;
    counts[index] = { ...found, sample: await sampleOf(scans[index], session, samples) };
  }
  const seconds = (performance.now() - start) / 1000 / scans.length;
  return new Map(scans.map((scan, index) => [scan, { ...counts[index], seconds }]));
}

/** A query that fails is halved until the broken tests stand alone, so that they hide no other. */
async function count(
  scans: readonly Scan[],
  session: Session,
  isReadable = false,
): Promise<Counts[]> {
  const { sql, names } = totalsQuery(scans);
  const answer = await unstorable(scans[0], session) ?? await attempt(session, sql);
  if (!(answer instanceof Error)) {
    const totals = new Map(answer.columns.map((name, index) => [name, answer.rows[0]?.[index]]));
    const total = (name: string): number => {
      if (/^\d+$/.test(totals.get(name) ?? "")) return Number(totals.get(name));
      throw new DefinitionError("The engine answered without the counts that were asked for.");
    };
    return names.map(({ violations, checked, failed }, index) => ({
      violations: total(violations),
      checked: checked ? total(checked) : null,
      violated: scans[index].verdicts.map(({ name, action }, at) => ({
        name,
        action,
        rows: total(failed[at]),
      }))
        .filter(({ rows }) => rows > 0),
    }));
  }
  const isShared = scans.length === 1 || answer.name === "TimeoutError" ||
    !isReadable &&
      await attempt(session, `SELECT 1 FROM ${scans[0].rows.from} LIMIT 0`) instanceof Error;
  if (isShared) {
    return scans.map(() => ({
      violations: null,
      checked: null,
      violated: [],
      error: answer.message,
    }));
  }
  const half = scans.length >> 1;
  return [
    ...await count(scans.slice(0, half), session, true),
    ...await count(scans.slice(half), session, true),
  ];
}

/** Spark answers a query that has two columns of one name, but a pipeline cannot store it. */
async function unstorable({ query, rows }: Scan, session: Session): Promise<Error | undefined> {
  if (!query?.isUsers) return undefined;
  const answer = await attempt(session, `SELECT * FROM ${rows.from} LIMIT 0`);
  return answer instanceof Error ? answer : storageError(answer.columns);
}

/** The verdict stands even if its rows cannot be shown. */
async function sampleOf(scan: Scan, session: Session, most: number): Promise<Sample | undefined> {
  const answer = await attempt(session, sampleQuery(scan, most));
  if (answer instanceof Error) return undefined;
  const { check } = scan;
  const folded = answer.columns.map((name) => name.toLowerCase());
  const positionsOf = (columns: readonly string[]): number[] =>
    columns.map((name) => folded.indexOf(firstPart(name).toLowerCase())).filter((at) => at >= 0);
  const key = check.kind === "query"
    ? []
    : (check.kind === "rows" ? check : check.sides[0]).rows.key;
  const order = [...new Set([...positionsOf(key), ...folded.keys()])];
  return {
    columns: order.map((at) => answer.columns[at]),
    rows: answer.rows.map((row) => order.map((at) => row[at])),
    offending: [...new Set(positionsOf(offendingColumns(check)))].map((at) => answer.columns[at]),
  };
}

function attempt(session: Session, sql: string): Promise<Rows | Error> {
  return session.query(sql).catch((error: Error) => {
    if (error instanceof DefinitionError) throw error;
    return error;
  });
}
