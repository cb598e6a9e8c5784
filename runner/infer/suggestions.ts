// Tests that a table's names and values suggest. Only those that pass on the data are kept.
import { backQuoted } from "../../dsl/sql/names.ts";
import type { ColumnProfile, TableProfile } from "./profile.ts";
import { isIntegral } from "../duckdb/types.ts";

export interface ProfiledTable extends TableProfile {
  /** As a test names it. */
  readonly name: string;
  /** The last part of that name, unquoted. */
  readonly shortName: string;
}

/** A call of one of the builders. */
export interface Suggestion {
  readonly builder: "uniqueness" | "completeness" | "range" | "referentialIntegrity";
  /** What the test's name says after the table's. */
  readonly label: string;
  readonly source: ProfiledTable;
  readonly reference?: ProfiledTable;
  readonly options: Readonly<Record<string, string | number | readonly string[]>>;
}

/** A name as tests write it, in back-quotes where it would otherwise be read as something else. */
export function spelling(name: string): string {
  return /[.`]|^\s|\s$/.test(name) ? backQuoted(name) : name;
}

function namesOf(columns: readonly ColumnProfile[]): string[] {
  return columns.map(({ name }) => spelling(name));
}

function looksLikeKey({ name }: ColumnProfile): boolean {
  return /(^|[\W_])(id|sk|code|sku|no|number)$|key$/i.test(name) || /[a-z]I[dD]$/.test(name);
}

function canBeKey({ type, filled }: ColumnProfile): boolean {
  return filled > 0 && (isIntegral(type) || type === "string" || type === "date");
}

/** A name with a token in it cannot be written as it stands. */
function testable({ columns }: ProfiledTable): ColumnProfile[] {
  return columns.filter(({ name }) => !/[$%]\{|\p{Cc}/u.test(name));
}

/** Possible keys, the likeliest first. An amount that happens never to repeat is none. */
export function keysOf(source: ProfiledTable): Suggestion[] {
  const complete = testable(source).filter((each) => canBeKey(each) && each.filled === source.rows);
  const likely = complete.filter((each) => each === source.columns[0] || looksLikeKey(each));
  const pairs = likely.slice(0, 4).flatMap((first, i, few) =>
    few.slice(i + 1).map((second) => [first, second])
  );
  return [...likely.map((column) => [column]), ...pairs].map((columns) => ({
    builder: "uniqueness",
    label: "key",
    source,
    options: { columns: namesOf(columns) },
  }));
}

export function requiredColumnsOf(source: ProfiledTable): Suggestion[] {
  const requiredColumns = namesOf(testable(source).filter(({ filled }) => filled === source.rows));
  if (source.rows === 0 || requiredColumns.length === 0) return [];
  return [{ builder: "completeness", label: "required", source, options: { requiredColumns } }];
}

/** Numbers get room up to the next power of ten, since a sample rarely holds the extremes. */
export function rangesOf(source: ProfiledTable): Suggestion[] {
  const beyond = (size: number): number =>
    size > 0 ? Number(`1e${Math.max(0, Math.floor(Math.log10(size)) + 1)}`) : 0;
  const boundsOf = ({ type, extent }: ColumnProfile): Suggestion["options"] | undefined => {
    if (type === "date" || type === "timestamp") return { maxValue: `current_${type}()` };
    if (!extent?.every((bound) => Math.abs(bound) < 1e15)) return undefined;
    return { minValue: 0 - beyond(-extent[0]), maxValue: beyond(extent[1]) };
  };
  return testable(source).flatMap((column): Suggestion[] => {
    const bounds = column.filled > 0 && !looksLikeKey(column) && boundsOf(column);
    if (!bounds) return [];
    const options = { column: spelling(column.name), ...bounds };
    return [{ builder: "range", label: `${column.name}_range`, source, options }];
  });
}

/** Columns named after the `key` of `reference`. Small numbers overlap too often to go by values. */
export function foreignKeysOf(
  source: ProfiledTable,
  reference: ProfiledTable,
  key: string,
): Suggestion[] {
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
  return testable(source)
    .filter((column) =>
      canBeKey(column) && endings.some((end) => letters(column.name).endsWith(end))
    )
    .filter((column) => source !== reference || spelling(column.name) !== key)
    .map((column) => ({
      builder: "referentialIntegrity",
      label: `${column.name}_in_${reference.shortName}`,
      source,
      reference,
      options: { sourceColumns: namesOf([column]), referenceColumns: [key] },
    }));
}
