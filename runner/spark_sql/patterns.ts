// LIKE, and the part of Java's regular expressions that DuckDB's RE2 can match alike.
import { quoted } from "../../dsl/source/diagnostic.ts";
import { matches, text } from "../duckdb/sql.ts";
import { literalText, refuse, refusingRows, truth, typed, type Value } from "./value.ts";

export function like(value: Value, pattern: Value, escape = "\\"): Value {
  if (!/^[!#$&*+/=@\\^|~]$/.test(escape)) refuse(`the LIKE escape ${quoted(escape)}`);
  const isValid = matches(pattern.sql, `(?s)([^\\${escape}]|\\${escape}[%_\\${escape}])*`);
  const checked = refusingRows(`NOT ${isValid}`, "a LIKE escape before a plain character", pattern);
  return truth(`${value.sql} LIKE ${checked.sql} ESCAPE ${text(escape)}`);
}

const LINE_BREAKS = String.raw`\n\r\x{85}\x{2028}\x{2029}`;
const ESCAPE = String.raw`\\(?:[dDwWsStnrf]|x[\da-fA-F]{2}|p\{(?:L[lu]?|Nd?)\}|[ -/:-@\[-\x60{-~])`;
const CLASS = String.raw`\[\^?(?:(?!&&|\\S)(?:${ESCAPE}|[^\\\[\]]))+\]`;
const REPEAT = String.raw`(?:[*+?]|\{\d{1,3}(?:,\d{0,3})?\})\??(?![*+?{])`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|${CLASS}|${REPEAT}|\((?:\?:|(?![?*+{]))|[^\\\[(*+?{]`,
  "guy",
);

interface Regex {
  readonly source: string;
  readonly groups: number;
  /** Stops at text on which the engines would still differ. */
  guard(subject: Value, result: Value): Value;
}

function translate(pattern: Value, use: "test" | "capture"): Regex {
  const java = literalText(pattern, "a regular expression");
  const [flags] = java.match(/^(?:\(\?[is]+\))?/)!;
  const ignoresCase = flags.includes("i");
  const body = java.slice(flags.length);
  const tokens: string[] = body.match(TOKEN) ?? [];
  const rest = body.slice(tokens.join("").length);
  if (rest) refuse(`the regular expression ${quoted(java)}, from ${quoted(rest)} on`);
  // Java's (?i) knows only ASCII, and the engines capture differently inside a repeated group.
  if (ignoresCase && /[^ -~]|\\[px]/.test(body) || use === "capture" && /\)[*+{]/.test(body)) {
    refuse(`the regular expression ${quoted(java)}`);
  }

  const parts = tokens.map((token) => {
    if (token === "." && !flags.includes("s")) return `[^${LINE_BREAKS}]`;
    // Only Java's \s has the vertical tab.
    if (token === "\\s" || token === "\\S") return `[${token === "\\S" ? "^" : ""}\\s\\v]`;
    return token.replace(/\\./g, (escape) => escape === "\\s" ? "\\v\\s" : escape);
  });
  // Java's $ also matches before a last line break.
  const isMended = use === "test" && tokens.indexOf("$") === tokens.length - 1 && body !== "";
  if (isMended) parts.splice(-1, 0, `[${LINE_BREAKS}]?`);
  const doubts = [
    ...tokens.includes("$") ? [isMended ? "\\r\\n$" : `[${LINE_BREAKS}]$`] : [],
    ...ignoresCase ? ["[\\x{17f}\\x{212a}]"] : [],
  ];
  return {
    source: flags + parts.join(""),
    groups: tokens.filter((token) => token === "(").length,
    guard: (subject, result) =>
      doubts.length === 0 ? result : refusingRows(
        `regexp_matches(${subject.sql}, ${text(doubts.join("|"))})`,
        `the regular expression ${quoted(java)} on text with a final line break or a rare letter`,
        result,
      ),
  };
}

export function rlike(subject: Value, pattern: Value): Value {
  const { source, guard } = translate(pattern, "test");
  return guard(subject, truth(`regexp_matches(${subject.sql}, ${text(source)})`));
}

export function regexpExtract(subject: Value, pattern: Value, group: number): Value {
  const { source, groups, guard } = translate(pattern, "capture");
  if (group > groups) refuse(`regexp_extract of the missing group ${group}`);
  return guard(
    subject,
    typed(`regexp_extract(${subject.sql}, ${text(source)}, ${group})`, "string"),
  );
}

export function regexpReplace(subject: Value, pattern: Value, replacement: Value): Value {
  const { source, guard } = translate(pattern, "capture");
  const inserted = literalText(replacement, "a replacement");
  if (/[$\\]/.test(inserted)) refuse("regexp_replace with $ or \\ in its replacement");
  const replaced = `regexp_replace(${subject.sql}, ${text(source)}, ${text(inserted)}, 'g')`;
  // The engines go on differently after an empty match.
  const result = refusingRows(
    `regexp_matches('', ${text(source)})`,
    "regexp_replace with a pattern that matches empty text",
    typed(replaced, "string"),
  );
  return guard(subject, result);
}
