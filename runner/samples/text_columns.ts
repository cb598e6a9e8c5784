// Gives types to columns of text that are in the database.
import { quoted } from "../../dsl/source/diagnostic.ts";
import { text } from "../duckdb/sql.ts";
import { isMoment, type SqlType } from "../duckdb/types.ts";
import { converted, DAY, type Notation, PLAIN } from "./conversions.ts";
import { fitsGuess, guessType, type Hints, keepsSpellings, PADDING, typeOfOne } from "./guesses.ts";
import { respeltDates } from "./local_dates.ts";
import type { Column, Source } from "./reading.ts";

/** How many rows the first guess rests on. */
export const HEAD_ROWS = 1000;

export type TextRow = readonly (string | null)[];

export interface TextColumn {
  readonly name: string;
  /** Its value, as SQL. */
  readonly value: string;
  /** Its values in the first `HEAD_ROWS` rows. */
  readonly head: TextRow;
  readonly declared?: SqlType;
  readonly notation?: Notation;
  readonly written?: Hints["written"];
}

interface Guess extends TextColumn {
  readonly hints: Hints;
  /** The values that the guess rests on. */
  readonly seen: string[];
  type: SqlType;
}

/** `from` holds the columns' rows. */
export async function typedColumns(
  columns: readonly TextColumn[],
  from: string,
  source: Source,
): Promise<Column[]> {
  const guesses = columns.map((column): Guess => {
    const { name, head, declared, notation, written } = column;
    const hints = { uses: source.uses(name), notation, written };
    const seen = head.filter((value) => value !== null);
    return { ...column, hints, seen, type: declared ?? guessType(seen, hints) };
  });
  await revise(
    guesses.filter(({ head, declared }) => !declared && head.length === HEAD_ROWS),
    from,
    source,
  );
  return await Array.fromAsync(guesses, (guess) => settle(guess, from, source));
}

/** One pass looks for a value against each guess. Only a column that has one is guessed again. */
async function revise(
  guesses: readonly Guess[],
  from: string,
  { database }: Source,
): Promise<void> {
  let open = guesses.filter(({ type }) => type !== "string");
  while (open.length > 0) {
    const searches = open.map((guess) => {
      const { value, type, hints } = guess;
      const fits = fitsGuess(value, type, { ...hints, notation: notationIn(guess) });
      return `arg_max(${value}, CASE WHEN NOT (${fits}) THEN strlen(${value}) END)`;
    });
    const { rows: [misfits] } = await database.query<TextRow>(`SELECT ${searches} FROM ${from}`);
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
      SELECT 1 FROM (SELECT DISTINCT ${guess.value} AS v FROM ${from})
      GROUP BY regexp_replace(v, ${text(PADDING)}, '\\1\\2') HAVING count(*) > 1 LIMIT 1`);
    if (rows.length > 0) guess.type = "string";
  }
}

async function settle(guess: Guess, from: string, source: Source): Promise<Column> {
  const { name, declared, notation, hints, seen } = guess;
  let { type, value } = guess;
  const isDoubtful = !declared && type === "string" && hints.uses.has("measure") &&
    seen.filter((value) => /^\P{L}*\p{N}|^\w{3} \d/u.test(value)).length * 2 > seen.length;

  // Elsewhere, text such as 31/01/2024 may be just what a test means to parse.
  if ((isDoubtful || declared && isMoment(declared)) && !RegExp(DAY).test(seen[0])) {
    const dates = await respeltDates(value, from, source.database);
    if (dates) [value, type] = [dates.value, declared ?? (dates.hasTimes ? "timestamp" : "date")];
  }
  if (isDoubtful && type === "string") {
    const odd = seen.find((value) => typeOfOne(value, notation) === "string");
    const cause = odd === undefined
      ? "its values are not all written alike"
      : `${quoted(odd)} is no plain number or date, or could be two`;
    source.warn(
      `tests compare the column ${quoted(name)} as text, since ${cause}. ` +
        "Declare its type, and write numbers as 1234.5 and dates as 2024-02-29",
    );
  }
  const conversion = declared ? { notation, declaredFor: name } : { notation: notationIn(guess) };
  return { name, type, value: converted(value, type, conversion) };
}

/** Taking separators out costs more than the cast, so it waits until one is seen. */
function notationIn({ notation: { mark, group } = PLAIN, seen }: Guess): Notation {
  return { mark, group: group && seen.some((value) => value.includes(group)) ? group : undefined };
}
