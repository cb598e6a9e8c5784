// The embedded engine may refuse. But where it gives rows, Spark must give the same.
import { isDeepStrictEqual } from "node:util";
import type { DataTest } from "../../../mod.ts";
import { runTests } from "../../../runner/results.ts";
import type { Rows, Session } from "../../../runner/session.ts";
import { PARTS } from "./tables.ts";

export interface Engines {
  readonly embedded: Session;
  readonly spark: Session;
}

export interface Comparison {
  /** What the embedded engine gave a result for. */
  readonly answered: string[];
  readonly refused: string[];
  readonly wrong: object[];
}

const BATCH_SIZE = 40;
const INEXACT = /\b(exp|pow|power|ln|log\d*|std\w*|var\w*|avg|mean|sum|median|percentile\w*)\(/;

const attempt = (session: Session, sql: string) =>
  session.query(sql).catch((error: Error) => error);

/** Old versions of Java print some large numbers with digits to spare. */
function isSame(a: string | null, b: string | null, sql: string, isFloat: boolean) {
  if (a === b || !/^-?\d+\.\d/.test(a ?? "") || b === null) return a === b;
  if (INEXACT.test(sql)) return Math.abs(Number(a) - Number(b)) <= 1e-12 * Math.abs(Number(a));
  const read = isFloat ? Math.fround : Number;
  return a!.includes("E") && read(Number(a)) === read(Number(b));
}

function difference(ours: Rows["rows"], theirs: Rows["rows"], sql: string) {
  const [a, b] = [ours, theirs].map((rows) =>
    rows.map((row) => row.map((value) => value === "-0.0" ? "0.0" : value)).sort((x, y) =>
      `${x}` < `${y}` ? -1 : 1
    )
  );
  const at = a.findIndex((row, i) =>
    !b[i] || row.some((value, n) => !isSame(value, b[i][n], sql, row.includes("float")))
  );
  if (at >= 0 || a.length !== b.length) return { sql, embedded: a.at(at), spark: b.at(at) };
}

export async function compareQueries({ embedded, spark }: Engines, queries: string[]) {
  const found: Comparison = { answered: [], refused: [], wrong: [] };
  for (const sql of queries) {
    const ours = await attempt(embedded, sql);
    if (ours instanceof Error) {
      found.refused.push(`${sql}: ${ours.message}`);
      continue;
    }
    found.answered.push(sql);
    const theirs = await attempt(spark, sql);
    const wrong = theirs instanceof Error
      ? { sql, spark: theirs.message }
      : difference(ours.rows, theirs.rows, sql);
    if (wrong) found.wrong.push(wrong);
  }
  return found;
}

/**
 * Compares each expression's type, and its value in each part of `wild` where no row is refused. If
 * they are aggregates, `summarised` is their table.
 */
export async function compareValues(
  { embedded, spark }: Engines,
  expressions: string[],
  summarised?: string,
) {
  const found: Comparison = { answered: [], refused: [], wrong: [] };
  const select = (columns: string[]) =>
    summarised
      ? `SELECT part, ${columns} FROM ${summarised} GROUP BY part`
      : `SELECT id, ${columns} FROM wild`;
  const columnsOf = (sql: string, parts: number[], n: number) =>
    `typeof(${sql}) AS t${n}, if(part IN (${parts}), ${sql}, NULL) AS v${n}`;

  const claims = [];
  for (const [n, sql] of expressions.entries()) {
    const run = (parts: number[]) => attempt(embedded, select([columnsOf(sql, parts, n)]));
    let parts = PARTS;
    let ours = await run(parts);
    if (ours instanceof Error && !summarised) {
      const results = await Promise.all(PARTS.map((part) => run([part])));
      parts = PARTS.filter((_, i) => !(results[i] instanceof Error));
      if (parts.length > 0) ours = await run(parts);
    }
    if (ours instanceof Error) found.refused.push(`${sql}: ${ours.message}`);
    else claims.push({ sql, columns: columnsOf(sql, parts, n), rows: ours.rows });
  }

  async function check(batch: typeof claims) {
    const theirs = await attempt(spark, select(batch.map(({ columns }) => columns)));
    if (!(theirs instanceof Error)) {
      for (const [i, { sql, rows }] of batch.entries()) {
        const own = theirs.rows.map((row) => [row[0], ...row.slice(2 * i + 1, 2 * i + 3)]);
        const wrong = difference(rows, own, sql);
        if (wrong) found.wrong.push(wrong);
      }
    } else if (batch.length === 1) found.wrong.push({ sql: batch[0].sql, spark: theirs.message });
    else {
      await check(batch.slice(0, batch.length >> 1));
      await check(batch.slice(batch.length >> 1));
    }
  }
  for (let at = 0; at < claims.length; at += BATCH_SIZE) {
    await check(claims.slice(at, at + BATCH_SIZE));
  }
  return { ...found, answered: claims.map(({ sql }) => sql) };
}

export async function compareTests({ embedded, spark }: Engines, tests: DataTest[]) {
  const run = async (session: Session, tests: DataTest[]) => {
    const results = runTests(tests.map((test) => ({ test })), session, { samples: 0 });
    return await Array.fromAsync(results, ({ seconds: _, ...result }) => result);
  };
  const results = await run(embedded, tests);
  const ours = results.filter(({ status }) => status !== "error");
  const theirs = await run(spark, ours.map(({ test }) => test));
  return {
    answered: ours.map(({ test }) => test.test_type),
    refused: results.flatMap(({ test, error }) => error ? `${JSON.stringify(test)}: ${error}` : []),
    wrong: ours.flatMap((result, i) =>
      isDeepStrictEqual(result, theirs[i]) ? [] : { ...result, spark: { ...theirs[i], test: "" } }
    ),
  };
}
