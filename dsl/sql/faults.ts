// What a lexer can tell is wrong with a user's SQL. Where in doubt, the SQL is taken as sound.
import { doubleQuotesFault } from "./double_quotes.ts";
import { faultAt, levelsOf, signs, type SqlFault, type Term } from "./levels.ts";
import { codeOf, type Lexeme } from "./lexer.ts";

export type SqlKind = "query" | "condition";

/** Why `sql` is not one whole query or condition, or does not mean what it seems to. */
export function sqlFault(sql: string, kind: SqlKind): SqlFault | undefined {
  const code = codeOf(sql);
  while (code.at(-1)?.text === ";") code.pop();
  if (code.length === 0) return { message: "holds no SQL", offset: 0 };
  for (const lexeme of code) {
    const message = lexemeProblem(lexeme, sql, kind);
    if (message) return faultAt({ lexeme }, message);
  }
  const levels = levelsOf(code);
  if (!Array.isArray(levels)) return levels;
  const outermost = levels.at(-1)!;
  // Angle brackets of types, and quantifiers of row patterns, look like operators.
  const isLoose = /\b(array|map|struct)\s*<|\bmatch_recognize\b/i.test(sql);
  let fault = kind === "query" ? queryFault(outermost) : conditionFault(outermost, isLoose);
  for (const terms of levels) fault ??= danglingFault(terms, isLoose) ?? groupByFault(terms);
  return fault ?? (sql.includes('"') ? doubleQuotesFault(levels, kind === "query") : undefined);
}

function lexemeProblem({ kind, text, end }: Lexeme, sql: string, whole: SqlKind): string | void {
  if (kind === "unclosed") return "has a quote or comment that is never closed";
  if (kind === "quotedName" ? text.includes("${") : text === "$" && sql[end] === "{") {
    return "has ${ outside a string, where Spark would replace it";
  }
  if (kind !== "symbol") return;
  if (text === ";") return `must be one ${whole}, but has a ";" before its end`;
  if ("‘’“”".includes(text)) return "has typographic quotes. Retype them as plain ones";
}

const READS = signs("select with from values table (");
const WRITE = new RegExp(
  String
    .raw`^(insert (into|overwrite)|merge (into|with)|delete from|update \w* (\. \w* )*(\w+ )*set|` +
    String.raw`(drop|create|alter|truncate|replace) (table|view|schema|database|or replace))\b`,
);

function writesAt(terms: readonly Term[], index: number): boolean {
  return WRITE.test(terms.slice(index, index + 10).map(({ sign }) => sign).join(" "));
}

function queryFault(terms: readonly Term[]): SqlFault | undefined {
  // A write may follow a WITH or FROM clause, but after SELECT such words are names.
  const verb = terms.find(({ sign }, index) =>
    index === 0 && !READS.has(sign) || sign === "select" ||
    /^(insert|merge|delete|update)$/.test(sign) && writesAt(terms, index)
  );
  if (!verb || verb.sign === "select") return undefined;
  return faultAt(verb, "must be a query that only reads, such as SELECT");
}

const STATEMENTS = signs("insert merge delete update drop create alter truncate replace");

function conditionFault(terms: readonly Term[], isLoose: boolean): SqlFault | undefined {
  const [first] = terms;
  if (first.sign === "where") return faultAt(first, 'is a condition: leave out the word "WHERE"');
  if (STATEMENTS.has(first.sign) && writesAt(terms, 0)) {
    return faultAt(first, `must be an expression, but is a ${first.sign.toUpperCase()} statement`);
  }
  if (isLoose || first.sign === "select" || first.sign === "with") return undefined;
  const stray = terms.slice(0, -1).find(({ sign }) => sign === "," || sign === "=>");
  if (stray?.sign === "=>") return faultAt(stray, 'has "=>". For "at least", write ">="');
  return stray && faultAt(stray, 'must be one expression, but has a ",". Join conditions with AND');
}

const INFIX = signs("and or , = == != <> <=> < > <= >= / % || & | ^ . ::");
const PREFIX = signs("not ! + - ~");
const LOOSE = signs("< > <> + * |");
/** These may also be names, as in `SELECT like`. */
const KEYWORDS = signs(`select distinct from join on where by having qualify as when then else
  between in is like ilike rlike div`);
const CLAUSES = signs("where having then else");

/** An operator, comma or keyword with nothing on one side. */
function danglingFault(terms: readonly Term[], isLoose: boolean): SqlFault | undefined {
  let awaiting: Term | undefined;
  for (const [index, term] of terms.entries()) {
    const { sign } = term;
    const before = terms[index - 1]?.sign;
    const hasOperand = index > 0 && !awaiting;
    if (isLoose && LOOSE.has(sign)) awaiting = undefined;
    else if (INFIX.has(sign) || awaiting && startsClause(terms, index)) {
      if (!hasOperand) return awaiting ? lacking(awaiting, "after") : lacking(term, "before");
      awaiting = term;
    } else {
      const followsValue = hasOperand && !KEYWORDS.has(before) && before !== "all";
      const isLast = index === terms.length - 1;
      const awaits = PREFIX.has(sign) ||
        followsValue && (sign === "*" || CLAUSES.has(sign) || isLast && KEYWORDS.has(sign));
      awaiting = awaits ? term : undefined;
    }
  }
  return awaiting && lacking(awaiting, "after");
}

function startsClause(terms: readonly Term[], index: number): boolean {
  const [{ sign }, next] = [terms[index], terms[index + 1]];
  if (sign === "group" || sign === "order") return next?.sign === "by";
  if (sign !== "from" && !CLAUSES.has(sign)) return false;
  const isValue = next && (next.lexeme.kind !== "symbol" || next.inner);
  return Boolean(isValue) && !KEYWORDS.has(next.sign) && !AFTER_COLUMN.has(next.sign);
}

const AFTER_COLUMN = signs("and or not asc desc nulls order group limit union [");

function lacking(term: Term, side: "before" | "after"): SqlFault {
  return faultAt(term, `has nothing ${side} "${term.lexeme.text}"`);
}

const ENDS_GROUP_BY = signs("select having window order qualify union except intersect");

/** The pipe syntax (`|>`) does allow an alias there. */
function groupByFault(terms: readonly Term[]): SqlFault | undefined {
  let isInside = false;
  for (const [index, term] of terms.entries()) {
    if (term.sign === "|>") return undefined;
    if (term.sign === "by") isInside = terms[index - 1]?.sign === "group";
    else if (ENDS_GROUP_BY.has(term.sign)) isInside = false;
    else if (isInside && term.sign === "as") {
      return faultAt(term, 'has "AS" in GROUP BY, which Spark refuses. Move the alias to SELECT');
    }
  }
}
