// The columns that a user's condition is about.
import { codeOf, type Lexeme } from "./lexer.ts";
import { nameKey } from "./names.ts";

/** The words of an expression that are not columns. */
export const SYNTAX = new RegExp(
  "^(all|and|any|as|between|both|case|collate|current_\\w+|distinct|div|else|end|escape|false|for|from|" +
    "i?like|in|interval|is|leading|not|null|or|placing|regexp|rlike|(session_)?user|some|then|to|" +
    "trailing|true|unknown|when|(year|quarter|month|week|day|dayofyear|hour|minute|(milli|micro)?second)s?)$",
  "i",
);

/**
 * The names in `sql` that are surely columns of the table called `qualifier`, as written but without
 * it. A doubtful one is left out, since selecting it would break the query.
 */
export function columnsIn(sql: string, qualifier: string): string[] {
  const code = codeOf(sql);
  const textAt = (index: number): string => code[index]?.text.toLowerCase() ?? "";
  // A lambda, a subquery, a nested type and a JSON path each have names of their own.
  const hasOwnNames = code.some(({ text }, index) =>
    /^(->|:|select)$/i.test(text) || /^(array|map|struct)$/i.test(text) && textAt(index + 1) === "<"
  );
  if (hasOwnNames) return [];

  const isName = (lexeme?: Lexeme): boolean =>
    lexeme?.kind === "word" || lexeme?.kind === "quotedName";
  return code.flatMap((first, index) => {
    if (!isName(first) || /^(\.|::|as|collate)$/.test(textAt(index - 1))) return [];
    const parts = [first.text];
    let next = index + 1;
    for (; textAt(next) === "." && isName(code[next + 1]); next += 2) {
      parts.push(code[next + 1].text);
    }
    const isSyntax = parts.length === 1 && SYNTAX.test(first.text);
    const isOther = /^(\(|=>)$/.test(textAt(next)) || code[next]?.kind === "string" ||
      textAt(next) === "from" && /^(extract|trim)$/.test(textAt(index - 2));
    if (isSyntax || isOther) return [];
    const start = parts.slice(0, -1).findLastIndex((part) => nameKey(part) === nameKey(qualifier)) +
      1;
    return [parts.slice(start).join(".")];
  });
}
