// Splits Spark SQL as Spark's own lexer does.

export interface Lexeme {
  /**
   * A `string` is in single or double quotes, and may be raw (`r'…'`). A `quotedName` is in
   * back-quotes. A `word` is a keyword or a bare name. An `unclosed` quote or comment runs to the end.
   */
  readonly kind: "string" | "quotedName" | "comment" | "unclosed" | "number" | "word" | "symbol";
  /** As written, with its quotes. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const LEXEME = new RegExp(
  [
    /[rR](?:'[^']*'|"[^"]*")|(?:'[^'\\]*(?:\\.[^'\\]*)*')+|(?:"[^"\\]*(?:\\.[^"\\]*)*")+/,
    /(?:`[^`]*`)+/,
    /--[^\r\n]*(?:(?<=\\)\n[^\r\n]*)*|\/\*/,
    /['"`].*/,
    /(?:\d+\.?\d*|(?<![\w`)\]])\.\d+)(?:[eE][+-]?\d+)?(?:[lsyfdLSYFD]|[bB][dD])?(?!\w)/,
    // Letters of any script. `\p{L}` would take a millisecond to compile.
    /[\w\xaa-\u1fff\u3040-\ufefe\uff10-\uffff]+/,
    /<=>|>>>|[<>!=]=|<>|![<>]|<<|>>|\|[|>]|::|[-=]>|\S/,
  ].map(({ source }) => `(${source})`).join("|"),
  "gs",
);
/** What each group of `LEXEME` matches. */
const KINDS = ["string", "quotedName", "comment", "unclosed", "number", "word", "symbol"] as const;

/** Everything in `sql` but its white space, in order. Any text is accepted. */
export function lexemesOf(sql: string): Lexeme[] {
  const lexemes: Lexeme[] = [];
  LEXEME.lastIndex = 0;
  for (let match; (match = LEXEME.exec(sql));) {
    let [text, kind] = [match[0], KINDS[match.indexOf(match[0], 1) - 1]];
    if (text === "/*") {
      const end = commentEnd(sql, match.index);
      if (end === undefined) kind = "unclosed";
      text = sql.slice(match.index, end);
      LEXEME.lastIndex = end ?? sql.length;
    }
    lexemes.push({ kind, text, start: match.index, end: LEXEME.lastIndex });
  }
  return lexemes;
}

/** The lexemes of `sql` without its comments. */
export function codeOf(sql: string): Lexeme[] {
  return lexemesOf(sql).filter(({ kind }) => kind !== "comment");
}

/** `sql` with each lexeme replaced, and its white space kept. */
export function replaceLexemes(
  sql: string,
  replace: (lexeme: Lexeme, index: number, all: readonly Lexeme[]) => string,
): string {
  const lexemes = lexemesOf(sql);
  const parts = lexemes.map((lexeme, index) =>
    sql.slice(lexemes[index - 1]?.end ?? 0, lexeme.start) + replace(lexeme, index, lexemes)
  );
  return parts.join("") + sql.slice(lexemes.at(-1)?.end ?? 0);
}

/** Spark's block comments nest. */
function commentEnd(sql: string, start: number): number | undefined {
  let depth = 0;
  for (const mark of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return start + mark.index + 2;
  }
}
