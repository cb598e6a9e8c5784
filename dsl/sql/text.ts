// Users' SQL as text: what it names, and how it is made safe to embed.
import { sqlFault, type SqlKind } from "./faults.ts";
import { codeOf, lexemesOf, replaceLexemes } from "./lexer.ts";

/** The words of {@link sqlFault}, for a schema, which knows of no place within a value. */
export const sqlProblem: (sql: string, kind: SqlKind) => string | undefined = remembering(
  (sql, kind) => sqlFault(sql, kind)?.message,
);

const MAX_REMEMBERED = 1000;

/** `read` with its latest answers kept, since templates repeat one text in many tests. */
export function remembering<T>(
  read: (sql: string, kind: SqlKind) => T,
): (sql: string, kind: SqlKind) => T {
  const answers = { query: new Map<string, T>(), condition: new Map<string, T>() };
  return (sql, kind) => {
    const known = answers[kind];
    if (known.size > MAX_REMEMBERED) known.clear();
    if (!known.has(sql)) known.set(sql, read(sql, kind));
    return known.get(sql)!;
  };
}

export function hasSubquery(sql: string): boolean {
  return /select/i.test(sql) &&
    codeOf(sql).some(({ text }, index, code) =>
      text === "(" && /^(select|with)$/i.test(code[index + 1]?.text)
    );
}

/** Where `sql` has `= NULL` or the like, which is never true. */
export function nullComparisonIn(sql: string): number | undefined {
  if (!/[=>]\s*null\b/i.test(sql)) return undefined;
  return codeOf(sql).find(({ text }, index, code) =>
    /^(==?|!=|<>)$/.test(text) && /^null$/i.test(code[index + 1]?.text)
  )?.start;
}

/** `sql` in parentheses, where neither a closing `;` nor a closing comment can do harm. */
export function parenthesized(sql: string): string {
  const body = sql.includes(";")
    ? replaceLexemes(sql, ({ text }) => text === ";" ? "" : text)
    : sql;
  if (!body.includes("--") || lexemesOf(`${body})`).at(-1)!.text === ")") return `(${body})`;
  // A backslash right before the line break would continue the comment.
  return `(${body}${body.endsWith("\\") ? " " : ""}\n)`;
}

/** Spark replaces `${…}` even inside quotes, so a literal one is spelt another way. */
export function escapeVariables(sql: string): string {
  if (!sql.includes("${")) return sql;
  return replaceLexemes(sql, ({ kind, text }) => {
    if (kind !== "string" && kind !== "comment") return text;
    const isRaw = /^r/i.test(text);
    return text.replaceAll("${", () => isRaw ? `$${text[1]} r${text[1]}{` : "$\\{");
  });
}

/** A Spark string literal, in which neither Spark nor Plumbline sees a token. */
export function sqlString(text: string): string {
  const escaped = text.replace(/['\\]/g, "\\$&")
    .replace(/\{((?!\d+\})\w+)\}/g, "\\{$1\\}")
    .replace(/(?<=[$%{])\{/g, "\\{");
  return `'${escaped}'`;
}

/** Every dotted name in `sql`: the tables that it reads are among them. */
export function namesIn(sql: string): string[] {
  const names: string[] = [];
  codeOf(sql).forEach(({ kind, text }, index, code) => {
    if (kind !== "word" && kind !== "quotedName") return;
    const continues = code[index - 1]?.text === "." && names.at(-1)?.endsWith(code[index - 2].text);
    names.push(continues ? `${names.pop()}.${text}` : text);
  });
  return [...new Set(names)];
}
