// In Spark "email" is text, where other databases read a column. As text it is often meant
// (`status = "open"`), so it is a fault only where text makes no sense.
import { faultAt, signs, type SqlFault, type Term } from "./levels.ts";
import { backQuoted } from "./names.ts";

const ARITHMETIC = signs("+ - * / % div .");
const ORDERING = signs("< > <= >=");
const COMPARISONS = signs("= == != <> <=> < > <= >= is in between like ilike rlike regexp");
const AGGREGATES = signs("count sum avg mean min max median stddev approx_count_distinct");
const CONDITION_STARTS = signs("where on having qualify and or");
const CLAUSES = signs(`select from join where on having qualify by limit union except intersect
  minus group order when then else`);
/** Words that read nothing from a row. */
const CONSTANTS = signs(`not null true false and distinct as escape interval current_date
  current_timestamp now`);
/** They turn the clock into text, with which it makes sense to compare text. */
const CLOCK_AS_TEXT = signs("date_format dayname monthname to_char");

export function doubleQuotesFault(
  levels: readonly (readonly Term[])[],
  isQuery: boolean,
): SqlFault | undefined {
  // For each level: its first suspect, or null if it reads a column.
  const suspects = new Map<readonly Term[], Term | null | undefined>();
  const suspectIn = (terms: readonly Term[]): Term | null | undefined => {
    const found = terms.map((term, index) => {
      if (term.inner) return suspects.get(term.inner);
      return readsRow(terms, index) ? null : isSuspect(term) ? term : undefined;
    });
    return found.includes(null) ? null : found.find(Boolean);
  };
  for (const terms of levels) {
    suspects.set(terms, suspectIn(terms));
    const isCondition = !isQuery && terms === levels.at(-1);
    const culprit = misplacedIn(terms) ??
      conditionsIn(terms, isCondition).map(suspectIn).find(Boolean);
    if (!culprit) continue;
    const { text } = culprit.lexeme;
    return faultAt(
      culprit,
      `has ${text}, which Spark reads as text. For a name, write ${
        backQuoted(text.slice(1, -1))
      }; ` +
        "for text, use single quotes",
    );
  }
}

/** Double quotes around something other than a number or date. */
function isSuspect({ lexeme }: Term): boolean {
  return lexeme.kind === "string" && /^"(?!\d{4}-|\d+e\d|NaN"|-?Inf).*\p{L}/su.test(lexeme.text);
}

function readsRow(terms: readonly Term[], index: number): boolean {
  const [before, { sign, lexeme }, next] = [terms[index - 1], terms[index], terms[index + 1]];
  if (lexeme.kind !== "word") return lexeme.kind === "quotedName" || sign === "*" && !next;
  if (CONSTANTS.has(sign) || COMPARISONS.has(sign)) return false;
  if (next?.sign === "(") return next.inner!.length === 0 || CLOCK_AS_TEXT.has(sign);
  const isType = before?.sign === "as" || before?.sign === "::" || next?.lexeme.kind === "string";
  return !isType && terms[index - 2]?.sign !== "interval";
}

/** A suspect that is summed, grouped by, selected without a name, or taken for a table. */
function misplacedIn(terms: readonly Term[]): Term | undefined {
  let clause: string | undefined;
  let isUnion = false;
  for (const [index, term] of terms.entries()) {
    const [before, next] = [terms[index - 1]?.sign, terms[index + 1]?.sign];
    if (CLAUSES.has(term.sign) && (clause !== undefined || term.sign !== "from")) {
      clause = term.sign;
    }
    isUnion ||= term.sign === "union";
    if (term.sign === "(" && AGGREGATES.has(before)) {
      const [argument, other] = term.inner!.filter(({ sign }) => sign !== "distinct");
      if (argument && !other && isSuspect(argument)) return argument;
    }
    if (!isSuspect(term)) continue;
    const isItem = (before === clause || before === "," || before === "distinct") &&
      (next === undefined || next === "," || CLAUSES.has(next) || next === "asc" ||
        next === "desc");
    const isTable = before === "join" || before === "from" && clause === "from" &&
        terms[index - 2].sign !== "distinct";
    const { text } = term.lexeme;
    if (
      isTable || ARITHMETIC.has(before) || ARITHMETIC.has(next) ||
      text.includes("_") && (ORDERING.has(before) || ORDERING.has(next)) ||
      isItem && (clause === "by" || clause === "select" && !isUnion && next && !text.includes(" "))
    ) return term;
  }
}

/** The stretches of one level that are single conditions. */
function conditionsIn(terms: readonly Term[], isCondition: boolean): Term[][] {
  const stretches = [{ isCondition, terms: [] as Term[] }];
  let isInBetween = false;
  for (const term of terms) {
    const { sign } = term;
    const last = stretches.at(-1)!;
    const continues = sign === "and" && isInBetween || last.terms.at(-1)?.sign === "distinct";
    if (sign === "between" || sign === "and") isInBetween = sign === "between";
    if (!continues && (sign === "," || CLAUSES.has(sign) || CONDITION_STARTS.has(sign))) {
      last.isCondition ||= sign === "and" || sign === "or";
      stretches.push({ isCondition: CONDITION_STARTS.has(sign), terms: [] });
    } else {
      last.isCondition ||= COMPARISONS.has(sign);
      last.terms.push(term);
    }
  }
  return stretches.filter(({ isCondition }) => isCondition).map(({ terms }) => terms);
}
