// Users' SQL as text: what can be told of it, and how it is made safe to embed.
import { replaceLexemes } from "./lexer.ts";

/** `sql` at the same length, with comments blanked and quoted text replaced by `?`. */
function codeOf(sql: string): string {
  return replaceLexemes(sql, ({ kind, text }) => {
    if (kind === "comment") return " ".repeat(text.length);
    return kind === "string" || kind === "quotedName" ? "?".repeat(text.length) : text;
  });
}

/** Why `sql` is not one whole query or condition, which could change the SQL around it. */
export function sqlProblem(sql: string, kind: "query" | "condition"): string | undefined {
  const code = codeOf(sql);
  const statement = code.slice(0, statementEnd(code));
  if (/['"`]|\/\*/.test(code)) return "has a quote or comment that is never closed";
  if (/[‘’“”]/.test(code)) return "has typographic quotes. Retype them as plain ones";
  if (statement.trim() === "") return "holds no SQL";
  if (statement.includes(";")) return `must be one ${kind}, but has a ";" before its end`;
  if (!isBalanced(statement)) return "has unbalanced parentheses";
  if (escapeVariables(sql).includes("${")) {
    return "has ${ outside a string, where Spark would replace it";
  }
  const [leftover] = code.match(/\{\w+\}/) ?? [];
  if (leftover) return `has the token ${leftover}, which the substitutions file must define`;
  if (hasAliasInGroupBy(code)) {
    return 'has "AS" in GROUP BY, which Spark refuses. Move the alias to SELECT';
  }
  if (kind === "condition") {
    return /^\s*where\b/i.test(code) ? 'is a condition: leave out the word "WHERE"' : undefined;
  }
  const reads = /^[\s(]*(select|with|from|values|table)\b/i.test(code);
  const writes =
    /\b(insert\s+(into|overwrite)|merge\s+into)\b|\)\s*(delete\s+from|update\s+\S+\s+set)\b/i;
  return reads && !writes.test(code)
    ? undefined
    : "must be a query that only reads, such as SELECT";
}

export function hasSubquery(sql: string): boolean {
  return /select/i.test(sql) && /\(\s*select\b/i.test(codeOf(sql));
}

function statementEnd(code: string): number {
  let end = code.length;
  while (end > 0 && /[\s;]/.test(code[end - 1])) end--;
  return end;
}

function isBalanced(code: string): boolean {
  let depth = 0;
  for (let index = 0; index < code.length && depth >= 0; index++) {
    if (code[index] === "(") depth++;
    else if (code[index] === ")") depth--;
  }
  return depth === 0;
}

/** The pipe syntax (`|>`) does allow one. */
function hasAliasInGroupBy(code: string): boolean {
  if (!/\bgroup\s+by\b/i.test(code) || code.includes("|>")) return false;
  const inGroupBy = [false];
  for (
    const [word] of code.toLowerCase().matchAll(
      /[()]|\b(group\s+by|as|select|having|window|order|qualify)\b/g,
    )
  ) {
    if (word === "(") inGroupBy.push(false);
    else if (word === ")") inGroupBy.pop();
    else if (word !== "as") inGroupBy[inGroupBy.length - 1] = word.startsWith("group");
    else if (inGroupBy.at(-1)) return true;
  }
  return false;
}

/** `sql` in parentheses, where neither a closing `;` nor a closing comment can do harm. */
export function parenthesized(sql: string): string {
  const code = codeOf(sql);
  const body = code.includes(";")
    ? sql.replace(/;/g, (mark, at) => code[at] === ";" ? "" : mark)
    : sql;
  if (codeOf(`${body})`).endsWith(")")) return `(${body})`;
  // A backslash right before the line break would continue the comment.
  return `(${body}${body.endsWith("\\") ? " " : ""}\n)`;
}

/** Spark replaces `${…}` even inside quotes, so a literal one is spelt another way. */
export function escapeVariables(sql: string): string {
  if (!sql.includes("${")) return sql;
  return replaceLexemes(sql, ({ kind, text: lexeme }) => {
    if (kind !== "string" && kind !== "comment") return lexeme;
    const isRaw = /^r/i.test(lexeme);
    return lexeme.replaceAll("${", () => isRaw ? `$${lexeme[1]} r${lexeme[1]}{` : "$\\{");
  });
}

/** A Spark string literal, in which neither Spark nor Plumbline sees a token. */
export function sqlString(text: string): string {
  const escaped = text.replace(/['\\]/g, "\\$&")
    .replace(/\{((?!\d+\})\w+)\}/g, "\\{$1\\}")
    .replace(/(?<=[$%])\{/g, "\\{");
  return `'${escaped}'`;
}

/** Every dotted name in `sql`: the tables that it reads are among them. */
export function namesIn(sql: string): string[] {
  const code = replaceLexemes(
    sql,
    ({ kind, text }) => kind === "string" || kind === "comment" ? " " : text,
  );
  return [...new Set(code.match(/(?:(?:`[^`]*`)+|\w+)(?:\s*\.\s*(?:(?:`[^`]*`)+|\w+))*/g))];
}
