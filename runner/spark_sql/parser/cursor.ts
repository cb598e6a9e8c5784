import { quoted } from "../../../dsl/source/diagnostic.ts";
import { codeOf, type Lexeme } from "../../../dsl/sql/lexer.ts";
import { refuse } from "../refusal.ts";

/** SQL that Spark cannot parse, or reads otherwise than it is meant. */
export class SqlSyntaxError extends Error {
  constructor(message: string, readonly offset: number) {
    super(message);
  }
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

/** Signs of Spark or Databricks syntax that is not read here. Beside one, no error is certain. */
const UNREAD = wordSet(`|> @ ? : $ cluster distribute sort pivot unpivot tablesample for of sets
  with recursive stream watermark match_recognize lateral natural identifier transform placing table`);

const MAX_DEPTH = 200;

/** A place in SQL. It gives keywords in lower case. */
export class Cursor {
  private readonly lexemes: readonly Lexeme[];
  private readonly words: readonly string[];
  private at = 0;
  private depth = 0;

  constructor(private readonly sql: string) {
    // `>>` also closes two types.
    this.lexemes = codeOf(sql).flatMap((lexeme) =>
      /^>>/.test(lexeme.text) ? [...lexeme.text].map((text) => ({ ...lexeme, text })) : lexeme
    );
    this.words = this.lexemes.map(({ text }) => text.toLowerCase());
  }

  protected peek(ahead = 0): string {
    return this.words[this.at + ahead] ?? "";
  }

  protected kind(ahead = 0): Lexeme["kind"] | undefined {
    return this.lexemes[this.at + ahead]?.kind;
  }

  /** Moves on, and gives what it passed as it is written. */
  protected next(): string {
    return this.lexemes[this.at++].text;
  }

  protected accept(...sequence: string[]): boolean {
    const isThere = sequence.every((word, ahead) => this.peek(ahead) === word);
    if (isThere) this.at += sequence.length;
    return isThere;
  }

  protected acceptOne(...choices: string[]): string | undefined {
    return choices.includes(this.peek()) ? this.words[this.at++] : undefined;
  }

  protected expect(...choices: string[]): string {
    return this.acceptOne(...choices) ??
      this.fail(choices.map((choice) => quoted(choice.toUpperCase())).join(" or "));
  }

  protected list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  protected bracketed<Content>(content: () => Content, [open, close] = "()"): Content {
    this.expect(open);
    const result = this.nested(content);
    this.expect(close);
    return result;
  }

  protected nested<Content>(content: () => Content): Content {
    if (++this.depth > MAX_DEPTH) refuse(`SQL that is nested over ${MAX_DEPTH} deep`);
    const result = content();
    this.depth--;
    return result;
  }

  /** How far ahead the bracket that opens `ahead` has ended. */
  protected pastBrackets(ahead: number): number {
    let open = 0;
    do open += Number(this.peek(ahead) === "(") - Number(this.peek(ahead) === ")"); while (
      this.kind(++ahead) && open > 0
    );
    return ahead;
  }

  protected isName(ahead = 0): boolean {
    return this.kind(ahead) === "word" || this.kind(ahead) === "quotedName";
  }

  protected name(): string {
    if (!this.isName()) this.fail("a name");
    const written = this.next();
    return written.startsWith("`") ? written.slice(1, -1).replaceAll("``", "`") : written;
  }

  protected path(): string[] {
    const path = [this.name()];
    while (this.isName(1) && this.accept(".")) path.push(this.name());
    return path;
  }

  protected names(): string[] {
    return this.bracketed(() => this.list(() => this.name()));
  }

  /** Strings side by side are one. */
  protected string(): string {
    if (this.kind() !== "string") this.fail("text in quotes");
    let value = "";
    while (this.kind() === "string") value += unescaped(this.next());
    return value.isWellFormed() ? value : refuse("half of a surrogate pair");
  }

  /** The `content`, after which only `;` may follow. */
  whole<Content>(content: () => Content): Content {
    const result = content();
    while (this.accept(";"));
    return this.kind() ? this.fail() : result;
  }

  protected fail(expected?: string): never {
    const unread = [0, -1, 1].map((ahead) => this.peek(ahead)).find((word) => UNREAD.has(word));
    if (unread) refuse(`this use of ${unread.toUpperCase()}`);
    const text = this.lexemes[this.at]?.text;
    const found = text === undefined ? "the SQL ends" : `found ${quoted(text)}`;
    this.reject(expected ? `Expected ${expected}, but ${found}` : `Unexpected ${quoted(text)}`);
  }

  protected reject(message: string): never {
    throw new SqlSyntaxError(message, this.lexemes[this.at]?.start ?? this.sql.trimEnd().length);
  }
}

const ESCAPES: Readonly<Record<string, string>> = {
  0: "\0",
  b: "\b",
  n: "\n",
  r: "\r",
  t: "\t",
  Z: "\x1a",
  "%": "\\%",
  _: "\\_",
};

function unescaped(written: string): string {
  if (/^r/i.test(written)) return written.slice(2, -1);
  return written.slice(1, -1).replace(
    /\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8})|([01][0-7]{2})|(.))|''|""/gs,
    (match, unit, point, octal, other) => {
      if (match[0] !== "\\") return match[0] === written[0] ? match[0] : match;
      if (other !== undefined) return ESCAPES[other] ?? other;
      return String.fromCodePoint(octal ? parseInt(octal, 8) : parseInt(unit ?? point, 16));
    },
  );
}
