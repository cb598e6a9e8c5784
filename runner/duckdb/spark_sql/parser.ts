// The only module that loads the SQL parser.
import { quoted } from "../../../dsl/diagnostic.ts";
import { AGGREGATES, WINDOW_FUNCTIONS } from "./aggregates.ts";
import { FUNCTIONS } from "./functions.ts";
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

export function parseQuery(sql: string): Node {
  const { success, ast, error } = polyglot.parse(sql.replace(LEXEME, respell), "spark");
  // The position is in the respelt text, so it would mislead.
  if (!success) {
    const reason = error.replace(/^.*?column \d+: /, "").replaceAll(CALL_PREFIX, "");
    refuse(`SQL that it cannot parse (${reason})`);
  }
  return ast.length === 1 ? ast[0] : refuse("several statements");
}

export function parseCondition(sql: string): Node {
  return parseQuery(`SELECT 1 WHERE ${sql}`).select?.where_clause.this ?? refuse(quoted(sql));
}

// The parser serves many dialects, and loses some of what Spark tells apart: it reads '\d' and
// '\\d' alike, and gives each function that it knows a shape of its own. So strings reach it
// URI-encoded, and the functions that we translate under names that it does not know.
const CALL_PREFIX = "spark__";
const STRING = String.raw`\b[rR](?:'[^']*'|"[^"]*")|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const LEXEME = new RegExp(
  String
    .raw`(?:${STRING})['"]?|\x60[^\x60]*\x60|--(?:\\\n|[^\r\n])*|/\*.*?\*/|[\w.]+(?:\s*\()?|,\s*FROM\b`,
  "gis",
);

function respell(lexeme: string): string {
  if (lexeme.startsWith("--")) return " ";
  if (lexeme.startsWith("/*")) return lexeme.includes("/*", 2) ? refuse("a nested comment") : " ";
  if (lexeme.startsWith(",")) refuse("a comma before FROM");
  if (/^r?['"]/i.test(lexeme)) {
    return ` '${encodeURIComponent(stringValue(lexeme)).replaceAll("'", "%27")}'`;
  }
  if (/^[\d.]+(e\d+)?([LSYF]|BD)$/i.test(lexeme)) refuse(`the number ${lexeme}`);
  const name = lexeme.match(/^(\w+)\s*\($/)?.[1].toLowerCase() ?? "";
  const isKnown = [FUNCTIONS, AGGREGATES, WINDOW_FUNCTIONS].some((known) => known.has(name));
  return isKnown ? `${CALL_PREFIX}${name}(` : lexeme;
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
  const [whole] = lexeme.match(new RegExp(STRING, "s"))!;
  // Spark 4.1 reads 'a''b' as a'b, and earlier versions as ab.
  if (whole !== lexeme) refuse("a doubled quote in a string (write \\' for a quote)");
  if (/^r/i.test(lexeme)) return lexeme.slice(2, -1);
  const value = lexeme.slice(1, -1).replace(
    /\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8})|([01][0-7]{2})|(.))/gs,
    (_, unit, point, octal, other) =>
      other === undefined
        ? String.fromCodePoint(octal ? parseInt(octal, 8) : parseInt(unit ?? point, 16))
        : ESCAPES[other] ?? other,
  );
  return value.isWellFormed() ? value : refuse("half of a surrogate pair");
}

/** The text of a string literal in the parsed tree. */
export function stringOf(literal: Node): string {
  return decodeURIComponent(literal.value);
}

/** The name of a called function, as the user wrote it. */
export function functionName(call: Node): string {
  return call.name.replace(CALL_PREFIX, "").toLowerCase();
}
