import { DefinitionError } from "../source/diagnostic.ts";
import { childOf } from "../source/located.ts";
import { Builder, type TestBuilder, writtenFields } from "./builder.ts";
import { callSiteOf, withCallSite, writtenForm } from "./call_site.ts";
import type { ColumnBuilder } from "./column.ts";
import type { Misfit } from "./fit.ts";
import type { Action, Token } from "./options.ts";
import type { AnyRow, Known, Table } from "./rows.ts";

/** A table with its rules. They are checked once a flowgroup lists it in `tables`. */
export interface DeclaredTable<Row> extends Table<Row> {
  /** The table as YAML would give it, with tokens unresolved. */
  toJSON(): Record<string, unknown>;
}

/** What a declaration says of the table as a whole. */
export interface TableOptions<Row> {
  /** A note for readers. */
  readonly description?: string;
  /** The key, if it has another order than the columns, or columns that are not declared. */
  readonly key?: readonly string[];
  /** What a violation does, where a column or test does not say. */
  readonly onViolation?: Action;
  /** Labels that each of its tests gets. */
  readonly tags?: readonly string[];
  /** Whether its tests publish their violating rows. */
  readonly storeFailures?: boolean | Token;
  /** Named SQL conditions that every row must meet. */
  readonly checks?: Readonly<Record<string, string>>;
  /** Any other tests of this table: `(source) => [notEmpty({ source })]`. */
  readonly tests?: (source: Table<Row>) => readonly TestBuilder[];
}

/** The row type that declared columns give. */
export type DeclaredRow<Columns extends Record<string, AnyColumn>> = {
  -readonly [Name in keyof Columns]: NonNullable<Columns[Name]["~types"]>["value" | "null"];
};

/** A declared column of any type. */
export type AnyColumn = Pick<ColumnBuilder<unknown, unknown, string>, "~types" | "toJSON">;

/** `Columns`, with a sentence in place of each column that has a rule which does not suit it. */
export type FittingColumns<Columns extends Record<string, AnyColumn>> = {
  [Name in keyof Columns]: NonNullable<Columns[Name]["~types"]> extends
    { readonly value: infer T; readonly unfit: infer Unfit extends string }
    ? [Unfit] extends [never] ? Columns[Name] : Misfit<Name, T, Unfit>
    : never;
};

/**
 * Names a table and its row type, so that its columns autocomplete and are checked.
 *
 * ```ts
 * import { table, uniqueness } from "@plumbline/plumbline";
 *
 * const orders = table<{ order_id: number; amount: number | null }>("${catalog}.silver.orders");
 * uniqueness({ source: orders, columns: ["order_id"] });
 * ```
 */
export function table<Row = AnyRow>(name: string): Table<Row>;
/**
 * Declares a table: its columns give both its row type and its tests.
 *
 * ```ts
 * import { column, flowgroup, table } from "@plumbline/plumbline";
 *
 * const orders = table("${silver}.orders", {
 *   id: column.bigint().key(),
 *   status: column.string().values(["open", "paid"]),
 *   amount: column.decimal(12, 2).min(0),
 * }, { checks: { paid_is_not_free: "status <> 'paid' OR amount > 0" } });
 * flowgroup({ pipeline: "quality", flowgroup: "orders", tables: [orders] });
 * ```
 */
export function table<Columns extends Record<string, AnyColumn>>(
  name: string,
  columns: FittingColumns<Columns>,
  options?: NoInfer<TableOptions<Known<DeclaredRow<Columns>>>>,
): DeclaredTable<Known<DeclaredRow<Columns>>>;
export function table(
  name: string,
  columns?: FittingColumns<Record<string, AnyColumn>>,
  options: TableOptions<AnyRow> = {},
): Table<AnyRow> | DeclaredTable<AnyRow> {
  // `names.map(table)` passes an index.
  if (typeof columns !== "object") return Object.freeze({ name });
  const { tests, ...settings } = options;
  const written = writtenFields(settings);
  const rules = Object.entries(columns).map(([key, each]) =>
    [key, writtenForm<unknown>(each)] as const
  );
  const key = rules.filter(([, rule]) => childOf(rule, "key"));
  if (key.length > 0) {
    if (written.key) throw new DefinitionError('Give the key with key() or in "key", not both.');
    written.key = withCallSite(key.map(([name]) => name), callSiteOf(key[0][1]));
    for (const [, rule] of key) delete (rule as { key?: true }).key;
  }
  if (rules.length > 0) written.columns = Object.fromEntries(rules);
  if (tests !== undefined) {
    if (typeof tests !== "function") {
      throw new DefinitionError('"tests" must be a function: (source) => [notEmpty({ source })].');
    }
    written.tests = tests(table(name)).map((test) =>
      test instanceof Builder ? test.under(name) : test
    );
  }
  const site = new Error();
  const document = withCallSite({ name, ...written }, site);
  return Object.freeze(withCallSite({ name, toJSON: () => writtenForm(document) }, site));
}
