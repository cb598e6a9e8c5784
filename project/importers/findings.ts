// What an importer makes of each test in its source.
import { textsOf } from "../../dsl/model/kinds.ts";
import { parseTest } from "../../dsl/model/parse_test.ts";
import type { TestTypeName } from "../../dsl/model/schema.ts";
import { nameParts, sparkIdentifier } from "../../dsl/sql/names.ts";

/** A test's fields, as they stand in a declared table. Table names are written out. */
export interface Entry {
  readonly test_type: TestTypeName;
  readonly [field: string]: unknown;
}

/** Stands for a catalog that the source does not name. */
export const DEFAULT_CATALOG = "main";

export interface Schema {
  readonly catalog: string;
  readonly schema: string;
}

export interface Table extends Schema {
  readonly name: string;
  /** What its owners call it, such as the name of its dbt model. */
  readonly label: string;
}

/** What takes the place of one test of the source. */
export interface Translation {
  readonly entries: readonly Entry[];
  /** Set where the entries say that these columns are the table's key. */
  readonly key?: readonly string[];
  /** Whether the entries' names are the user's, and so must stay. */
  readonly isNamed?: boolean;
  /** What the user should know of the result. */
  readonly reason?: string;
}

export interface Subject {
  /** The test's name in the source. */
  readonly name: string;
  readonly place: string;
  readonly table?: Table;
}

export interface Finding extends Subject, Translation {
  readonly status: "imported" | "skipped" | "disabled";
  /** The SQL in `entries`, but for whole queries. */
  readonly conditions: readonly string[];
}

export interface Import {
  /** Names the pipelines. */
  readonly name: string;
  readonly findings: readonly Finding[];
  /** Every schema that a test may read, with the main one first. */
  readonly schemas: readonly Schema[];
  /** What holds for the source as a whole. */
  readonly notes: readonly string[];
}

/** Thrown to leave one test out. */
export class LeftOut extends Error {
  constructor(reason: string, readonly status: "skipped" | "disabled" = "skipped") {
    super(reason);
  }
}

export function skip(reason: string): never {
  throw new LeftOut(reason);
}

/** The result of `step`, or why there is none. */
export function attempt<T>(step: () => T): T | LeftOut {
  try {
    return step();
  } catch (error) {
    if (error instanceof LeftOut) return error;
    throw error;
  }
}

/** Holds a translation to the schema, so that whatever is written validates. */
export function findingOf(subject: Subject, translate: () => Translation): Finding {
  const outcome = attempt(() => {
    const translation = translate();
    const conditions = translation.entries.flatMap((entry) =>
      conditionsOfValid(entry, subject.table)
    );
    return { ...translation, conditions };
  });
  return outcome instanceof LeftOut
    ? { ...subject, status: outcome.status, reason: outcome.message, entries: [], conditions: [] }
    : { ...subject, status: "imported", ...outcome };
}

function conditionsOfValid(entry: Entry, table?: Table): string[] {
  const { reference, ...others } = entry;
  const source = table && fullName(table);
  const fields = entry.test_type === "row_count"
    ? { ...others, source: [source, reference] }
    : { ...entry, source };
  const { test, issues } = parseTest(entry.test_type, given({ ...fields, type: "test" }));
  if (test) return textsOf(test, ({ holds }) => holds === "sql").filter((sql) => sql !== entry.sql);
  const [{ path, message }] = issues;
  const field = path.findLast((step) => typeof step === "string") ?? "test";
  return skip(`As a ${entry.test_type} test, its "${field}" ${message}.`);
}

/** Without the fields that are not set. */
export function given<Fields extends object>(fields: Fields): Fields {
  const set = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(set) as Fields;
}

/** One part of a name as Spark SQL. */
export function identifier(text: string): string {
  return sparkIdentifier({ text, isQuoted: false });
}

export function fullName({ catalog, schema, name }: Table): string {
  return [catalog, schema, name].map(identifier).join(".");
}

/** Whether `sql` is a column's name, and not an expression. */
export function isColumn(sql: string): boolean {
  const parts = nameParts(sql);
  return parts.length > 0 &&
    parts.every(({ text, isQuoted }) => isQuoted || /^[\p{L}_][\p{L}\p{N}_]*$/u.test(text));
}
