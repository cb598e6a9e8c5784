// The columns of a declared table, each with its type and rules.
import { DefinitionError, quoted } from "../source/diagnostic.ts";
import { nameParts } from "../sql/names.ts";
import { withCallSite, writtenForm } from "./call_site.ts";
import type { AreComparable, IsBoundOf, Listable } from "./fit.ts";
import type { Action, Bound, Token } from "./options.ts";
import type { AnyRow, Source, TypeAt } from "./rows.ts";
import {
  type ListedValue,
  tableName,
  type WithTokens,
  writtenLiteral,
  writtenScalar,
} from "./values.ts";

/** `Rule` if a check has failed. */
export type Unless<IsFit, Rule> = IsFit extends true ? never : Rule;

/**
 * A column that holds `T`, or `Null`. Each method returns a new one. `Unfit` gathers the rules that
 * do not suit `T`, and `table` refuses them, because only it knows the column's name.
 */
export interface ColumnBuilder<T, Null = null, Unfit extends string = never> {
  /** Carries the types for the compiler. Never set. */
  readonly "~types"?: { readonly value: T; readonly null: Null; readonly unfit: Unfit };
  /** It is part of the table's key, whose columns are unique together and never NULL. */
  key(): ColumnBuilder<T, never, Unfit>;
  /** It is never NULL. */
  required(): ColumnBuilder<T, never, Unfit>;
  /** It is never NULL, if `isOn`. */
  required(isOn: boolean | Token): ColumnBuilder<T, Null, Unfit>;
  /** No value repeats. NULL may. */
  unique(isOn?: boolean | Token): ColumnBuilder<T, Null, Unfit>;
  /** Each value is found in a column of `parent`. NULL passes. */
  references<Parent = AnyRow, Name extends keyof Parent & string = keyof Parent & string>(
    parent: Source<Parent>,
    column: Name,
  ): ColumnBuilder<
    T,
    Null,
    Unfit | Unless<AreComparable<T, TypeAt<Parent, Name>>, `the parent key ${Name}`>
  >;
  /** The same by name, such as `"employees.id"`, for this table or one that is declared later. */
  references(tableAndColumn: string): ColumnBuilder<T, Null, Unfit>;
  /** Each value is one of these. NULL passes. Listed text narrows the row type. */
  values<const V extends ListedValue>(values: readonly V[]): ColumnBuilder<
    [V] extends [T & string] ? V : T,
    Null,
    Unfit | Unless<[V] extends [Listable<T>] ? true : false, "these values">
  >;
  /** A Java regular expression is found in each value. NULL passes. */
  pattern(pattern: string | RegExp | WithTokens): ColumnBuilder<T, Null, Unfit>;
  /** The lowest value allowed. NULL passes. */
  min<const V extends Bound>(
    bound: V,
  ): ColumnBuilder<T, Null, Unfit | Unless<IsBoundOf<T, V>, "this min">>;
  /** The highest value allowed. NULL passes. */
  max<const V extends Bound>(
    bound: V,
  ): ColumnBuilder<T, Null, Unfit | Unless<IsBoundOf<T, V>, "this max">>;
  /** Sets what a violation of its rules does. */
  onViolation(action: Action): ColumnBuilder<T, Null, Unfit>;
  /** Adds labels to the tests of its rules. */
  tags(...tags: string[]): ColumnBuilder<T, Null, Unfit>;
  /** A note for readers. */
  description(text: string): ColumnBuilder<T, Null, Unfit>;
  /** The column as YAML would give it, and `key: true` for a part of the key. */
  toJSON(): Record<string, unknown>;
}

/** The ways to start a column. */
export interface ColumnTypes {
  /** `string`. */
  string(): ColumnBuilder<string>;
  /** `boolean`. */
  boolean(): ColumnBuilder<boolean>;
  /** `tinyint`. */
  tinyint(): ColumnBuilder<number>;
  /** `smallint`. */
  smallint(): ColumnBuilder<number>;
  /** `int`. */
  int(): ColumnBuilder<number>;
  /** `bigint`. */
  bigint(): ColumnBuilder<number | bigint>;
  /** `float`. */
  float(): ColumnBuilder<number>;
  /** `double`. */
  double(): ColumnBuilder<number>;
  /** `decimal(precision, scale)`. */
  decimal(precision: number, scale?: number): ColumnBuilder<number>;
  /** `date`. */
  date(): ColumnBuilder<Date>;
  /** `timestamp`. */
  timestamp(): ColumnBuilder<Date>;
  /** `timestamp_ntz`. */
  timestampNtz(): ColumnBuilder<Date>;
  /** `binary`. */
  binary(): ColumnBuilder<Uint8Array>;
  /** Any other Spark type, such as `column.of<string[]>("array<string>")`. */
  of<T = unknown>(type: string): ColumnBuilder<T>;
  /** A column that must exist, whatever its type. */
  any<T = unknown>(): ColumnBuilder<T>;
}

type Rules = Readonly<Record<string, unknown>>;

/** The types in {@link ColumnBuilder} are for the compiler alone. */
class Declared {
  readonly #rules: Rules;
  readonly #site: Error;

  constructor(rules: Rules, site: Error) {
    this.#rules = rules;
    this.#site = site;
    Object.freeze(this);
  }

  key(): Declared {
    return this.#with({ key: true });
  }

  required(required: unknown = true): Declared {
    return this.#with({ required });
  }

  unique(unique: unknown = true): Declared {
    return this.#with({ unique });
  }

  references(parent: Source<unknown>, column?: string): Declared {
    if (column !== undefined && nameParts(column).length > 1) {
      throw new DefinitionError(`${quoted(column)} is a struct's field: use referentialIntegrity.`);
    }
    if (column === undefined && typeof parent !== "string") {
      throw new DefinitionError('Name the parent\'s column: references(customers, "id").');
    }
    return this.#once("references", [tableName(parent), ...column ? [column] : []].join("."));
  }

  values(values: unknown): Declared {
    return this.#once("values", writtenLiteral(values));
  }

  pattern(pattern: unknown): Declared {
    return this.#once("pattern", writtenLiteral(pattern));
  }

  min(bound: unknown): Declared {
    return this.#with({ min: writtenScalar(bound) });
  }

  max(bound: unknown): Declared {
    return this.#with({ max: writtenScalar(bound) });
  }

  onViolation(on_violation: Action): Declared {
    return this.#with({ on_violation });
  }

  tags(...tags: string[]): Declared {
    return this.#with({ tags: [this.#rules.tags ?? [], tags].flat() });
  }

  description(description: string): Declared {
    return this.#with({ description });
  }

  toJSON(): Rules {
    return withCallSite(writtenForm(this.#rules), this.#site);
  }

  /** A second one reads as a further rule, but would replace the first. */
  #once(key: string, value: unknown): Declared {
    if (!(key in this.#rules)) return this.#with({ [key]: value });
    throw new DefinitionError(`A column takes ${key}() once. Put another under "tests".`);
  }

  #with(rules: Rules): Declared {
    return new Declared({ ...this.#rules, ...rules }, this.#site);
  }
}

function ofType<T>(type?: string): ColumnBuilder<T> {
  return new Declared(type === undefined ? {} : { type }, new Error()) as unknown as ColumnBuilder<
    T
  >;
}

/** Starts a column of a declared {@link table}: `column.decimal(12, 2).required().min(0)`. */
export const column: ColumnTypes = {
  string: () => ofType("string"),
  boolean: () => ofType("boolean"),
  tinyint: () => ofType("tinyint"),
  smallint: () => ofType("smallint"),
  int: () => ofType("int"),
  bigint: () => ofType("bigint"),
  float: () => ofType("float"),
  double: () => ofType("double"),
  decimal: (precision, scale = 0) => ofType(`decimal(${precision},${scale})`),
  date: () => ofType("date"),
  timestamp: () => ofType("timestamp"),
  timestampNtz: () => ofType("timestamp_ntz"),
  binary: () => ofType("binary"),
  of: (type) => ofType(type ?? ""),
  any: () => ofType(),
};
