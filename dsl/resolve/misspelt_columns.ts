// Names that are one slip away from a declared column. A declaration need not list every column, so
// any other name may well be right.
import { tablesOf, userSqlOf } from "../model/reads.ts";
import { nearMiss, quoted } from "../source/diagnostic.ts";
import type { Problems } from "../source/located.ts";
import { SYNTAX } from "../sql/columns.ts";
import { signs } from "../sql/levels.ts";
import { codeOf, type Lexeme } from "../sql/lexer.ts";
import { firstPart, nameKey, sparkName } from "../sql/names.ts";
import { namesIn } from "../sql/text.ts";
import { type FieldText, fieldTexts, placeIn } from "./field_texts.ts";
import type { Resolved } from "./resolve.ts";

/** The declared spelling of each column, by its key. */
type Spellings = Map<string, string>;

export function warnOfMisspeltColumns(flowgroups: readonly Resolved[], problems: Problems): void {
  const declared = new Map<string, Spellings>();
  for (const { name, key = [], columns } of flowgroups.flatMap(({ tables = [] }) => tables)) {
    const spellings = declared.get(nameKey(name)) ?? new Map();
    for (const column of [...key, ...Object.keys(columns)]) {
      spellings.set(nameKey(firstPart(column)), firstPart(column));
    }
    declared.set(nameKey(name), spellings);
  }
  if (declared.size === 0) return;

  for (const field of fieldTexts(flowgroups, "column", "sql")) {
    const tables = tablesFor(field).flatMap((table) => declared.get(nameKey(table)) ?? []);
    if (tables.length === 0) continue;
    const isKnown = (name: string): boolean => tables.some((each) => each.has(nameKey(name)));
    const names = field.kind.holds === "sql"
      ? columnLikeNames(field, isKnown)
      : [{ text: field.text, start: 0 }];
    for (const { text, start } of names) {
      const name = firstPart(text);
      if (isKnown(name) || name.length < 3) continue;
      const meant = nearMiss(name, tables.flatMap((each) => [...each.values()]), 1);
      if (!meant || areNumberedAlike(name, meant)) continue;
      problems.warn(
        placeIn(field, start),
        `No column ${quoted(name)} is declared. Did you mean ${quoted(meant)}?`,
      );
    }
  }
}

/** Such as `address1` and `address2`. */
function areNumberedAlike(one: string, other: string): boolean {
  return one.replace(/\d/g, "") === other.replace(/\d/g, "");
}

/** The tables whose columns a field may name. */
function tablesFor({ test, kind }: FieldText): string[] {
  const named = tablesOf(test);
  const own = kind.isOfReference ? named.slice(-1) : [test.source ?? []].flat();
  return kind.holds === "sql" ? [...own, ...userSqlOf(test).flatMap(namesIn)] : own;
}

const BEFORE_OTHER_NAME = signs("as from join : :: interval");
const AFTER_OTHER_NAME = signs("( . =>");
const QUERY_WORDS = signs("asc by current desc first last limit nulls over range row rows");

/** The names in a field's SQL that the test's SQL does not itself define. */
function columnLikeNames({ text, test }: FieldText, isColumn: (name: string) => boolean): Lexeme[] {
  const aliases = userSqlOf(test).flatMap((sql) => codeOf(sql).filter(isAlias))
    .map(({ text }) => nameKey(text));
  return codeOf(text).filter((lexeme, index, code) => {
    const [before, next] = [code[index - 1]?.text.toLowerCase(), code[index + 1]];
    const isStructField = before === "." && isColumn(code[index - 2]?.text ?? "");
    return isName(lexeme) && !isStructField && !BEFORE_OTHER_NAME.has(before) &&
      !AFTER_OTHER_NAME.has(next?.text) && next?.kind !== "string" &&
      !aliases.includes(nameKey(lexeme.text));
  });
}

function isName({ kind, text }: Lexeme): boolean {
  if (kind !== "word") return kind === "quotedName";
  const isReserved = /^\w+$/.test(text) && sparkName(text) !== text;
  return !isReserved && !SYNTAX.test(text) && !QUERY_WORDS.has(text.toLowerCase());
}

/** A name after AS or right after a value, or the parameter of a lambda. */
function isAlias(lexeme: Lexeme, index: number, code: readonly Lexeme[]): boolean {
  const before = code[index - 1];
  return isName(lexeme) && (code[index + 1]?.text === "->" ||
    before !== undefined && (/^(as|end|\))$/i.test(before.text) || isName(before)));
}
