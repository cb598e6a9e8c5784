// Rules that a table's names and values suggest. Only those that pass on the data are kept.
import { escapeTokens } from "../../dsl/resolve/tokens.ts";
import { isIntegral, isMoment, sparkType } from "../duckdb/types.ts";
import {
  columnDeclaration,
  columnName,
  type ColumnRules,
  type Declaration,
  typeRule,
} from "./declarations.ts";
import type { ColumnProfile, TableProfile } from "./profile.ts";

export interface ProfiledTable extends TableProfile {
  /** As a test names it. */
  readonly name: string;
  /** The last part of that name, unquoted. */
  readonly shortName: string;
}

const SCALES: readonly (readonly [name: RegExp, min: number, max: number])[] = [
  [/\b(probability|share|fraction|ratio|rate|discount)\b/, 0, 1],
  [/\b(percent|percentage|pct)\b/, 0, 100],
  [/\b(lat|latitude)$/, -90, 90],
  [/\b(lon|lng|longitude)$/, -180, 180],
  [/(?<!per )\bmonth$/, 1, 12],
  [/(?<!per )\bhour$/, 0, 23],
];
const MAY_BE_NEGATIVE = /\b(balance|change|delta|diff|margin|offset|profit|temp|temperature)\b/;
const MAY_BE_AHEAD = /\b(deadline|due|ends?|expected|expir\w+|next|planned|scheduled|to|until)\b/;
const MEASURE = /\b(amount|count|price|qty|quantity|total|units|value)\b/;

/** `dueDate` and `DUE_DATE` give "due date". */
function wordsOf({ name }: ColumnProfile): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
}

function looksLikeKey({ name }: ColumnProfile): boolean {
  return /(^|[\W_])(id|sk|code|sku|no|number)$|key$/i.test(name) || /[a-z]I[dD]$/.test(name);
}

function canBeKey({ type, filled }: ColumnProfile): boolean {
  return filled > 0 && (isIntegral(type) || type === "string" || type === "date");
}

/**
 * The columns that may be a key alone, the likeliest first, and those that may be part of one.
 * An amount that happens never to repeat is neither.
 */
export function keyCandidatesOf(
  { rows, columns }: ProfiledTable,
): { alone: string[]; together: string[] } {
  const complete = columns.filter(({ filled }) => rows > 0 && filled === rows);
  const alone = complete.filter((each) =>
    canBeKey(each) && (each === columns[0] || looksLikeKey(each)) && each.distinct > rows / 2
  );
  const together = complete.filter((each) =>
    isMoment(each.type) || canBeKey(each) && (columns.indexOf(each) < 3 || looksLikeKey(each)) &&
      !MEASURE.test(wordsOf(each))
  );
  const names = (some: ColumnProfile[]): string[] => some.map(({ name }) => columnName(name));
  return { alone: names(alone), together: names(together.slice(0, 6)) };
}

/** Each column with its type, and required if it has no NULL. These are facts of the data. */
export function columnsOf({ name, rows, columns }: ProfiledTable): Declaration[] {
  return columns.map((column) =>
    columnDeclaration(name, column.name, {
      ...typeRule(sparkType(column.type)),
      ...rows > 0 && column.filled === rows && { required: true },
    })
  );
}

export function rangesOf({ name, columns }: ProfiledTable): Declaration[] {
  return columns.flatMap((column) => {
    const bounds = column.filled > 0 && !looksLikeKey(column) && boundsOf(column);
    return bounds ? [columnDeclaration(name, column.name, bounds)] : [];
  });
}

/** A sample rarely holds the extremes, so bounds come from what the column means. */
function boundsOf(column: ColumnProfile): ColumnRules | undefined {
  const { type, extent } = column;
  const words = wordsOf(column);
  if (isMoment(type)) {
    if (MAY_BE_AHEAD.test(words)) return undefined;
    return { max: type === "date" ? "current_date()" : "current_timestamp()" };
  }
  if (!extent) return undefined;
  const [least, most] = extent;
  const scale = SCALES.find(([name, min, max]) => name.test(words) && min <= least && most <= max);
  if (scale) return { min: scale[1], max: scale[2] };
  return least >= 0 && !MAY_BE_NEGATIVE.test(words) ? { min: 0 } : undefined;
}

/** A few short labels that repeat, such as a status. Anything else is no rule, and may be private. */
export function valuesOf({ name, columns }: ProfiledTable): Declaration[] {
  return columns.flatMap(({ name: column, filled, values = [] }) => {
    const isSet = values.length >= 2 && values.length <= 10 && filled >= 2 * values.length &&
      values.every((value) => /^[^@\p{Cc}]{1,30}$/u.test(value));
    return isSet ? [columnDeclaration(name, column, { values: values.map(escapeTokens) })] : [];
  });
}

/** Columns named after the `key` of `reference`. Small numbers overlap too often to go by values. */
export function referencesOf(
  source: ProfiledTable,
  reference: ProfiledTable,
  key: string,
): Declaration[] {
  const letters = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const entity = letters(reference.shortName.replace(/^(dim|fact)_|_(dim|fct)$/i, ""));
  const singulars = [
    entity,
    entity.replace(/s$/, ""),
    entity.replace(/es$/, ""),
    entity.replace(/ies$/, "y"),
  ];
  // TPC-style names start with a letter for their table: c_custkey, o_custkey.
  const bareKey = letters(key.replace(/^[a-z]{1,2}_/i, ""));
  const endings = /^(id|key|code|no|number)$/.test(bareKey)
    ? singulars.map((singular) => singular + bareKey)
    : [bareKey];
  const references = `${reference.name}.${key}`;
  return source.columns
    .filter((column) =>
      canBeKey(column) && endings.some((end) => letters(column.name).endsWith(end))
    )
    .filter((column) => source !== reference || columnName(column.name) !== key)
    .map((column) => columnDeclaration(source.name, column.name, { references }));
}
