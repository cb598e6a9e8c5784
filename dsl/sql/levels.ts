// SQL's nesting, by brackets and by CASE … END: as much structure as a lexer can give.
import type { Lexeme } from "./lexer.ts";

export interface Term {
  readonly lexeme: Lexeme;
  /** A symbol, or a word in lower case. It is empty for what cannot be syntax, as in `t.end`. */
  readonly sign: string;
  /** What a `(`, `[` or `CASE` encloses. */
  inner?: Term[];
}

/** What is wrong with some SQL, in words that follow its field's name, and where. */
export interface SqlFault {
  readonly message: string;
  readonly offset: number;
}

export function faultAt({ lexeme }: Pick<Term, "lexeme">, message: string): SqlFault {
  return { message, offset: lexeme.start };
}

/** A set of signs. */
export function signs(list: string): ReadonlySet<string | undefined> {
  return new Set(list.split(/\s+/));
}

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]" };

/** The terms of each level, inner levels first and the outermost last. */
export function levelsOf(code: readonly Lexeme[]): Term[][] | SqlFault {
  const levels: Term[][] = [];
  const outermost: Term[] = [];
  const open: Term[] = [];
  const current = (): Term[] => open.at(-1)?.inner ?? outermost;
  for (const [index, lexeme] of code.entries()) {
    const term: Term = { lexeme, sign: signOf(lexeme, code[index - 1]) };
    const { sign } = term;
    const opener = open.at(-1);
    if (sign === ")" || sign === "]") {
      if (!opener) return faultAt(term, `has a "${sign}" that closes nothing`);
      if (CLOSERS[opener.sign] !== sign) return unclosed(opener);
      levels.push(open.pop()!.inner!);
    } else if (
      sign === "end" && opener?.sign === "case" && !isOperand(current(), code[index + 1])
    ) {
      levels.push(open.pop()!.inner!);
    } else {
      current().push(term);
      if (sign !== "(" && sign !== "[" && !(sign === "case" && opensCase(code, index))) continue;
      term.inner = [];
      open.push(term);
    }
  }
  return open.length > 0 ? unclosed(open.at(-1)!) : [...levels, outermost];
}

function signOf({ kind, text }: Lexeme, before?: Lexeme): string {
  if (kind === "symbol") return text;
  return kind === "word" && before?.text !== "." && before?.text !== ":" ? text.toLowerCase() : "";
}

function unclosed(opener: Term): SqlFault {
  return faultAt(
    opener,
    opener.sign === "case"
      ? "has a CASE without END"
      : `has a "${opener.sign}" that is never closed`,
  );
}

// Spark lets a column be named `case` or `end`, so their neighbours tell them from syntax.

const AFTER_NAME = signs(
  "as from where and or in is like then else end = == < > <= >= <> != , ) .",
);

function opensCase(code: readonly Lexeme[], index: number): boolean {
  const next = code[index + 1]?.text.toLowerCase();
  if (next === "when") return true;
  if (AFTER_NAME.has(next)) return false;
  for (let later = index + 2; later < code.length; later++) {
    const word = code[later].text.toLowerCase();
    if (word === "when" || word === "case") return word === "when";
  }
  return false;
}

const BEFORE_VALUE = signs("when and or not between = == < > <= >= <> != + - * / ||");

/** Whether an `end` that comes after `terms` of a CASE is a column. */
function isOperand(terms: readonly Term[], next?: Lexeme): boolean {
  const last = terms.at(-1)?.sign;
  if (last !== "then" && last !== "else") return last === undefined || BEFORE_VALUE.has(last);
  return /^(when|else|end|[-+*/])$/i.test(next?.text ?? "");
}
