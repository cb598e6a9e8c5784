// Declared tables as `infer` drafts them, in the form that YAML has.
import { quoted } from "../../dsl/source/diagnostic.ts";
import { isColumnType } from "../../dsl/model/column_types.ts";
import { escapeTokens } from "../../dsl/resolve/tokens.ts";
import type { WrittenTable } from "../../dsl/resolve/written.ts";
import { backQuoted } from "../../dsl/sql/names.ts";
import { splitReference } from "../../dsl/tables/references.ts";

export interface ColumnRules {
  readonly type?: string;
  readonly required?: true;
  readonly unique?: true;
  readonly references?: string;
  readonly values?: readonly string[];
  readonly min?: number;
  readonly max?: number | string;
}

/** A table, or just one thing that is said of it. */
export interface Declaration extends WrittenTable {
  readonly key?: readonly string[];
  readonly columns?: Readonly<Record<string, ColumnRules>>;
}

/** Is told of whatever is left out. */
export type Warn = (message: string) => void;

/** One declaration for each table. Where two parts give a column the same rule, the last wins. */
export function merged(parts: readonly Declaration[]): Declaration[] {
  const tables = [...Map.groupBy(parts, ({ name }) => name)].map(([name, own]) => {
    const key = own.find(({ key }) => key)?.key;
    const tests = own.flatMap(({ tests = [] }) => tests);
    const columns = new Map<string, ColumnRules>();
    for (const [column, rules] of own.flatMap(({ columns = {} }) => Object.entries(columns))) {
      const all = { ...columns.get(column), ...rules };
      // A key is never NULL, and a parent table knows better which values there are.
      if (key?.includes(column)) delete all.required;
      if (all.references) delete all.values;
      columns.set(column, all);
    }
    return {
      name,
      ...key && { key },
      ...columns.size > 0 && { columns: Object.fromEntries(columns) },
      ...tests.length > 0 && { tests },
    };
  });
  return parentsFirst(tables);
}

/** TypeScript can check a reference only to a table that stands before it. */
function parentsFirst(tables: readonly Declaration[]): Declaration[] {
  const waiting = new Map(tables.map((table) => [table.name, table]));
  function withParents(name = ""): Declaration[] {
    const table = waiting.get(name);
    if (!table) return [];
    waiting.delete(name);
    const parents = Object.values(table.columns ?? {})
      .flatMap(({ references = "" }) => withParents(splitReference(references)?.table));
    return [...parents, table];
  }
  return tables.flatMap(({ name }) => withParents(name));
}

export function columnDeclaration(table: string, column: string, rules: ColumnRules): Declaration {
  return { name: table, columns: { [columnName(column)]: rules } };
}

/** A type that cannot be declared is left open. */
export function typeRule(type: string): ColumnRules {
  const isDeclarable = isColumnType(type) && !/\bvoid\b/.test(type) && escapeTokens(type) === type;
  return isDeclarable ? { type } : {};
}

export function tableName(parts: readonly string[]): string {
  return parts.map((part) => /^\w+$/.test(part) ? part : backQuoted(part)).join(".");
}

/** In back-quotes where it would otherwise be read as something else. */
export function columnName(name: string): string {
  return /[^\p{L}\p{M}\p{N}_ -]|^ | $|^__proto__$/u.test(name) ? backQuoted(name) : name;
}

/** Whether a test can name it. In a name, a token would be replaced. */
export function canBeNamed(name: string, what: string, warn: Warn): boolean {
  const isPlain = name.trim() !== "" && escapeTokens(name) === name && !/\p{Cc}/u.test(name);
  if (!isPlain) warn(`No test can name the ${what} ${quoted(name)}, so it is left out.`);
  return isPlain;
}
