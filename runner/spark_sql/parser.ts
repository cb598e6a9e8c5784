// The only module that loads the SQL parser.
import { refuse } from "./value.ts";

// Deno downloads whatever a literal specifier names, even for users who never run a test.
const PACKAGE = ["npm:@polyglot-sql/sdk", "0.12.1"].join("@");

const polyglot: {
  parse(sql: string, dialect: "spark"): { success: boolean; ast: Node[]; error: string };
} = await import(PACKAGE);

/** The parser's JSON. An expression has one key, its kind, which holds its fields. */
// deno-lint-ignore no-explicit-any
export type Node = Record<string, any>;

export function kindOf(node: Node): string {
  return Object.keys(node)[0];
}

/** Fields that only record how something was spelt. */
const SPELLING = /comments$|_keyword$|_text$|^(span|alias_explicit_as|alias_first|explicit_asc)$/;

/** The fields of a node, of which none but the `known` may be in use. */
export function only(fields: Node, ...known: string[]): Node {
  for (const [key, value] of Object.entries(fields)) {
    const isUsed = Array.isArray(value) ? value.length > 0 : Boolean(value);
    if (isUsed && !known.includes(key) && !SPELLING.test(key)) refuseSyntax(key);
  }
  return fields;
}

export function refuseSyntax(kind: string): never {
  refuse(
    kind.replace(/\b((?:\w_){2,})/, (letters) => `${letters.replaceAll("_", "")} `)
      .replaceAll("_", " ").trim().toUpperCase(),
  );
}

/** What the parser drops, or takes from other dialects, without a trace in its tree. */
const OVERLOOKED = {
  "a comma that ends a list": /,\s*(\)|;|$|(FROM|WHERE|LIMIT|UNION)\b)/i,
  "a table name in quotes": /(?<!DISTINCT\s+)\b(FROM|JOIN)\s*'/i,
  "a leading +": /([(,=<>+*/%|-]|\b(SELECT|WHERE|AND|OR|ON|WHEN|THEN|ELSE|BY))\s*\+\s*[^\d\s]/i,
  "the operator ~, &&, // or MOD": /~|&&|\/\/|[\w)]\s+MOD\s+(?!FROM|AS)[\w(]/i,
};

export function parseQuery(sql: string): Node {
  const respelt = sql.replace(LEXEME, respell);
  const code = respelt.replace(/`[^`]*`/g, "name").replace(/'[^']*'/g, "''");
  for (const [construct, pattern] of Object.entries(OVERLOOKED)) {
    if (pattern.test(code)) refuse(construct);
  }
  const { success, ast, error } = polyglot.parse(respelt, "spark");
  // The position is in the respelt text, so it would mislead.
  if (!success) {
    const reason = error.replace(/^.*?column \d+: /, "").replaceAll(CALL_PREFIX, "");
    refuse(`SQL that it cannot parse (${reason})`);
  }
  if (ast.length !== 1) refuse("several statements");
  return JSON.parse(JSON.stringify(ast[0]).replaceAll(`"name":"${CALL_PREFIX}`, '"name":"'));
}

export function parseCondition(sql: string): Node {
  const query = parseQuery(`SELECT 1 WHERE ${sql}`);
  return only(only(query, "select").select, "expressions", "where_clause").where_clause.this;
}

// The parser serves many dialects, and loses some of what Spark tells apart: it reads '\d' and
// '\\d' alike, and gives each function that it knows a shape of its own. So strings reach it
// URI-encoded, and functions under names that it does not know.
const CALL_PREFIX = "spark__";
const BEFORE_BRACKET = new Set(
  `all and any as between by case cast decimal distinct div else except exists extract filter from
  having ilike in intersect join like minus not numeric on or over regexp rlike select then try_cast
  union using values when where`.split(/\s+/),
);
const STRING = String.raw`\br(?:'[^']*'|"[^"]*")|(?:'(?:[^'\\]|\\.)*')+|(?:"(?:[^"\\]|\\.)*")+`;
const COMMENT = String.raw`--(?:\\\n|[^\r\n])*|/\*.*?\*/`;
const WORD = String.raw`\x60[^\x60]*\x60|[\w.]+(?:\s*\()?`;
const LEXEME = new RegExp([STRING, COMMENT, WORD].join("|"), "gis");

function respell(lexeme: string): string {
  if (lexeme.startsWith("--")) return " ";
  if (lexeme.startsWith("/*")) return lexeme.includes("/*", 2) ? refuse("a nested comment") : " ";
  if (/^r?['"]/i.test(lexeme)) {
    return ` '${encodeURIComponent(stringValue(lexeme)).replaceAll("'", "%27")}'`;
  }
  if (/^[\d.]+(e\d+)?([LSYF]|BD)$/i.test(lexeme)) refuse(`the number ${lexeme}`);
  const [, name] = lexeme.match(/^([a-z]\w*)\s*\($/i) ?? [];
  return name && !BEFORE_BRACKET.has(name.toLowerCase()) ? `${CALL_PREFIX}${name}(` : lexeme;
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

function stringValue(lexeme: string): string {
  if (/^r/i.test(lexeme)) return lexeme.slice(2, -1);
  const [quote] = lexeme;
  const value = lexeme.slice(1, -1).replace(
    new RegExp(
      String.raw`\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8})|([01][0-7]{2})|(.))|${quote}${quote}`,
      "gs",
    ),
    (match, unit, point, octal, other) => {
      if (match.startsWith(quote)) return quote;
      if (other !== undefined) return ESCAPES[other] ?? other;
      return String.fromCodePoint(octal ? parseInt(octal, 8) : parseInt(unit ?? point, 16));
    },
  );
  return value.isWellFormed() ? value : refuse("half of a surrogate pair");
}

/** The text of a string literal in the parsed tree. */
export function stringOf(literal: Node): string {
  return decodeURIComponent(literal.value);
}
