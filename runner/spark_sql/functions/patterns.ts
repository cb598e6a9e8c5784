// LIKE, and the part of Java's regular expressions that DuckDB's RE2 can match alike.
import { quoted } from "../../../dsl/source/diagnostic.ts";
import { matches, text } from "../../duckdb/sql.ts";
import { holds } from "../../duckdb/types.ts";
import { refuse } from "../refusal.ts";
import {
  factOf,
  literalCount,
  literalText,
  once,
  refusingRows,
  stringLiteral,
  truth,
  typed,
  type TypedSql,
} from "../value.ts";
import { knownTexts } from "./logic.ts";
import { lazily, type ScalarFunction, takes } from "./signature.ts";
import { inCase } from "./text.ts";

function like(value: TypedSql, pattern: TypedSql, written?: TypedSql): TypedSql {
  const escape = written ? literalText(written, "ESCAPE") : "\\";
  if (!/^[!#$&*+/=@\\^|~]$/.test(escape)) refuse(`the LIKE escape ${quoted(escape)}`);
  const [known, form] = knownTexts([value, pattern]) ?? [];
  if (/^[a-z%]+$/.test(form ?? "")) {
    return factOf(new RegExp(`^${form.replaceAll("%", ".*")}$`, "s").test(known));
  }
  // Without ESCAPE, DuckDB turns a pattern into a quicker search.
  if (typeof pattern.literal === "string" && !pattern.literal.includes(escape)) {
    return truth(`${value.sql} LIKE ${pattern.sql}`);
  }
  const valid = `([^\\${escape}]|\\${escape}[%_\\${escape}])*`;
  const construct = "a LIKE escape before a plain character";
  if (typeof pattern.literal === "string" && !new RegExp(`^${valid}$`).test(pattern.literal)) {
    refuse(construct);
  }
  const checked = once(
    [pattern],
    (pattern) => refusingRows(`NOT ${matches(pattern.sql, valid)}`, construct, pattern),
  );
  return truth(`${value.sql} LIKE ${checked.sql} ESCAPE ${text(escape)}`);
}

const LINE_BREAKS = String.raw`\n\r\x{85}\x{2028}\x{2029}`;
const ESCAPE = String
  .raw`\\(?:[dDwWsStnrf]|x[\da-fA-F]{2}|\x750[\da-fA-F]{3}|[pP]\{(?:L[lu]?|Nd?)\}|[ -/:-@\[-\x60{-~])`;
const CLASS = String.raw`\[\^?(?:(?!&&|\\S)(?:${ESCAPE}|[^\\\[\]]))+\]`;
const REPEAT = String.raw`(?:[*+?]|\{\d{1,3}(?:,\d{0,3})?\})\??(?![*+?{])`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\\[AzZbB](?![*+?{])|${CLASS}|${REPEAT}|\((?:\?:|(?![?*+{]))|[^\\\[(*+?{]`,
  "guy",
);

interface Regex {
  readonly source: string;
  readonly groups: number;
  /** Whether a match depends on what stands before it. */
  readonly looksBehind: boolean;
  /** Stops at text on which the engines would still differ. */
  guard(subject: TypedSql, result: TypedSql): TypedSql;
}

function translate(pattern: TypedSql, use: "test" | "capture"): Regex {
  const java = literalText(pattern, "a regular expression");
  const [flags] = java.match(/^(?:\(\?[is]+\))?/)!;
  const ignoresCase = flags.includes("i");
  const body = java.slice(flags.length);
  const written: string[] = body.match(TOKEN) ?? [];
  const tokens = written.map((token) => token === "\\Z" ? "$" : token);
  const rest = body.slice(written.join("").length);
  if (rest) refuse(`the regular expression ${quoted(java)}, from ${quoted(rest)} on`);
  // Java's (?i) knows only ASCII, and the engines capture differently inside a repeated group.
  if (ignoresCase && /[^ -~]|\\[pPxu]/.test(body) || use === "capture" && /\)[*+{]/.test(body)) {
    refuse(`the regular expression ${quoted(java)}`);
  }

  const parts = tokens.map((token) => {
    if (token === "." && !flags.includes("s")) return `[^${LINE_BREAKS}]`;
    // Only Java's \s has the vertical tab.
    if (token === "\\s" || token === "\\S") return `[${token === "\\S" ? "^" : ""}\\s\\v]`;
    return token.replace(
      /\\u(.{4})|\\./g,
      (escape, point) => point ? `\\x{${point}}` : escape === "\\s" ? "\\v\\s" : escape,
    );
  });
  // Java's $ also matches before a last line break.
  const isMended = use === "test" && tokens.indexOf("$") === tokens.length - 1 && body !== "";
  if (isMended) parts.splice(-1, 0, `[${LINE_BREAKS}]?`);
  const doubts = [
    ...tokens.includes("$") ? [isMended ? "\\r\\n$" : `[${LINE_BREAKS}]$`] : [],
    ...ignoresCase ? ["[\\x{17f}\\x{212a}]"] : [],
    // Whether é is part of a word depends on Java's version.
    ...tokens.some((token) => /^\\[bB]$/.test(token)) ? ["[^\\x00-\\x7f\\p{P}\\p{S}\\p{Z}]"] : [],
  ];
  return {
    source: flags + parts.join(""),
    groups: tokens.filter((token) => token === "(").length,
    looksBehind: tokens.some((token) => /^(\^|\\[AbB])$/.test(token)),
    guard: (subject, result) =>
      doubts.length === 0 ? result : refusingRows(
        `regexp_matches(${subject.sql}, ${text(doubts.join("|"))})`,
        `the regular expression ${
          quoted(java)
        } on text with a final line break or a letter outside ASCII`,
        result,
      ),
  };
}

export function rlike(subject: TypedSql, pattern: TypedSql): TypedSql {
  const { source, guard } = translate(pattern, "test");
  const [known] = knownTexts([subject, pattern]) ?? [];
  // JavaScript reads such a pattern as Java does.
  if (known && /^[\w^$|()<,[\]*-]+$/.test(String(pattern.literal))) {
    return factOf(new RegExp(String(pattern.literal)).test(known));
  }
  const test = ({ sql }: TypedSql): TypedSql => truth(`regexp_matches(${sql}, ${text(source)})`);
  // A number or a time prints as one line of ASCII.
  if (subject.printed && !holds(subject.printed.type, "string", "binary")) return test(subject);
  return once([subject], (subject) => guard(subject, test(subject)));
}

function extracted(subject: TypedSql, pattern: TypedSql, index?: TypedSql): TypedSql {
  const { source, groups, guard } = translate(pattern, "capture");
  const group = index ? literalCount(index, "a group") : 1;
  if (group > groups) refuse(`regexp_extract of the missing group ${group}`);
  return guard(
    subject,
    typed(`regexp_extract(${subject.sql}, ${text(source)}, ${group})`, "string"),
  );
}

/** For a function that goes from match to match. The engines go on differently after an empty one. */
function repeatedly(
  subject: TypedSql,
  pattern: TypedSql,
  build: (regex: Regex) => TypedSql,
): TypedSql {
  const regex = translate(pattern, "capture");
  const matchesNothing = `regexp_matches('', ${
    text(regex.source.replace(/\\\\|\\[bB]/g, (escape) => escape === "\\\\" ? escape : "(?:)"))
  })`;
  const construct = `replacing or splitting at ${
    quoted(pattern.literal)
  }, which matches empty text`;
  return regex.guard(subject, refusingRows(matchesNothing, construct, build(regex)));
}

function replaced(subject: TypedSql, pattern: TypedSql, replacement: TypedSql): TypedSql {
  return repeatedly(subject, pattern, ({ source, groups }) => {
    const inserted = literalText(replacement, "a replacement")
      .replace(/\\(.)|\$(\d)(?!\d)|[$\\]/gs, (_, escaped, group) => {
        if (escaped) return escaped === "\\" ? "\\\\" : escaped;
        return group <= groups
          ? `\\${group}`
          : refuse(`the replacement ${quoted(replacement.literal)}`);
      });
    return typed(
      `regexp_replace(${subject.sql}, ${text(source)}, ${text(inserted)}, 'g')`,
      "string",
    );
  });
}

function split(subject: TypedSql, pattern: TypedSql): TypedSql {
  return repeatedly(subject, pattern, ({ source, looksBehind }) => {
    // DuckDB starts afresh after each separator.
    if (looksBehind) refuse(`split at ${quoted(pattern.literal)}`);
    return typed(`string_split_regex(${subject.sql}, ${text(source)})`, {
      kind: "array",
      element: "string",
    });
  });
}

function inLowerCase(value: TypedSql): TypedSql {
  const { literal } = value;
  const isAscii = typeof literal === "string" && /^[ -~]*$/.test(literal);
  return isAscii ? stringLiteral(literal.toLowerCase()) : inCase("lower", value);
}

export const PATTERNS: Record<string, ScalarFunction> = {
  like: lazily(["string", "string", "string?"], like),
  ilike: lazily(
    ["string", "string", "string?"],
    (value, pattern, escape?) => like(inLowerCase(value), inLowerCase(pattern), escape),
  ),
  "rlike, regexp, regexp_like": lazily(["string", "string"], rlike),
  regexp_extract: takes(["string", "string", "int?"], extracted),
  regexp_replace: takes(["string", "string", "string"], replaced),
  split: takes(["string", "string"], split),
};
