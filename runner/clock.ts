// Fixes the clock for any engine, by writing the time into each query.
import { isNow, isNumeric, parseBound } from "../dsl/model/bounds.ts";
import { DefinitionError, quoted } from "../dsl/source/diagnostic.ts";
import { codeOf, type Lexeme } from "../dsl/sql/lexer.ts";
import type { Session } from "./session.ts";

/** A time without an offset is in UTC, and a date is its midnight. */
export function instantOf(text: string): Date {
  const moment = parseBound(text);
  if (!moment || isNumeric(moment) || isNow(moment)) {
    throw new DefinitionError(`${quoted(text)} is no timestamp such as 2026-03-01T12:00:00Z.`);
  }
  const written = moment.text.replace(" ", "T");
  return new Date(/T[\d:.]+$/.test(written) ? `${written}Z` : written);
}

/** The same session, in which it is always `now`. */
export function atTime(session: Session, now: Date): Session {
  return { ...session, query: (sql) => session.query(withTime(sql, now)) };
}

/** Spark's clock functions. `?` stands for the timestamp. */
const CALLS: ReadonlyMap<string, string> = new Map(Object.entries({
  current_timestamp: "?",
  now: "?",
  getdate: "?",
  current_date: "CAST(? AS DATE)",
  curdate: "CAST(? AS DATE)",
  localtimestamp: "CAST(? AS TIMESTAMP_NTZ)",
  current_time: "CAST(date_format(?, 'HH:mm:ss.SSS') AS TIME)",
  unix_timestamp: "unix_timestamp(?)",
}));

/** The words that Spark reads as a time, as in `DATE'today'`, by their distance in days. */
const DAYS = ["'yesterday'", "'today'", "'tomorrow'"];

function withTime(sql: string, now: Date): string {
  const code = codeOf(sql);
  let [result, done] = ["", 0];
  for (const [index, { start }] of code.entries()) {
    const [replacement, length] = fixed(code, index, now) ?? [];
    if (!length) continue;
    result += sql.slice(done, start) + replacement;
    done = code[index + length - 1].end;
  }
  return result + sql.slice(done);
}

/** If the clock is read at `index`: what to write instead, and for how many lexemes. */
function fixed(code: readonly Lexeme[], index: number, now: Date): [string, number] | undefined {
  const [before, word, next, afterNext] = [-1, 0, 1, 2]
    .map((offset) => code[index + offset]?.text.toLowerCase() ?? "");
  const call = CALLS.get(word)?.replace("?", `TIMESTAMP'${now.toISOString()}'`);
  if (call && before !== ".") {
    if (next === "(") return afterNext === ")" ? [call, 3] : undefined;
    return word.startsWith("current_") && before !== "as" ? [call, 1] : undefined;
  }
  const type = next === "as" || next === "::" ? afterNext : before;
  if (!/^(date|timestamp(_ltz)?)$/.test(type)) return undefined;
  if (word === "'now'") return [`'${now.toISOString()}'`, 1];
  if (!DAYS.includes(word)) return undefined;
  const day = new Date(now.getTime() + (DAYS.indexOf(word) - 1) * 86_400_000);
  return [`'${day.toISOString().slice(0, 10)}'`, 1];
}
