// Guesses the types of columns of text that are in the database.
import type { Database } from "../duckdb/database.ts";
import { text } from "../duckdb/sql.ts";
import type { SqlType } from "../duckdb/types.ts";
import { fitsGuess, guessType, type Hints, keepsSpellings, PADDING } from "./guesses.ts";

/** How many rows the first guess rests on. */
export const HEAD_ROWS = 1000;

export type TextRow = readonly (string | null)[];

export interface TextColumn {
  /** Its value, as SQL. */
  readonly value: string;
  readonly hints: Hints;
}

/**
 * Guesses from `head`, the first rows of `columns`. One pass over `source` then looks for a value
 * against each guess, and only a column that has one is guessed again.
 */
export async function guessTypes(
  source: string,
  columns: readonly TextColumn[],
  head: readonly TextRow[],
  database: Database,
): Promise<SqlType[]> {
  const guesses = columns.map((column, i) => {
    const seen = head.map((row) => row[i]).filter((value) => value !== null);
    return { ...column, seen, type: guessType(seen, column.hints) };
  });
  if (head.length < HEAD_ROWS) return guesses.map(({ type }) => type);

  let open = guesses.filter(({ type }) => type !== "string");
  while (open.length > 0) {
    const searches = open.map(({ value, type, hints }) =>
      `arg_max(${value}, strlen(${value})) FILTER (NOT (${fitsGuess(value, type, hints)}))`
    );
    const { rows: [misfits] } = await database.query<TextRow>(`SELECT ${searches} FROM ${source}`);
    open = open.filter((guess, i) => {
      if (misfits[i] === null) return false;
      const isKnown = guess.seen.includes(misfits[i]);
      guess.seen.push(misfits[i]);
      guess.type = isKnown ? "string" : guessType(guess.seen, guess.hints);
      return guess.type !== "string";
    });
  }
  for (const guess of guesses.filter(({ type, hints }) => keepsSpellings(type, hints))) {
    const { rows } = await database.query(`
      SELECT 1 FROM (SELECT DISTINCT ${guess.value} AS v FROM ${source})
      GROUP BY regexp_replace(v, ${text(PADDING)}, '\\1\\2') HAVING count(*) > 1 LIMIT 1`);
    if (rows.length > 0) guess.type = "string";
  }
  return guesses.map(({ type }) => type);
}
