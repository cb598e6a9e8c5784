// The immutable builder behind every test type.
import { type FieldKind, type FieldKinds, fieldsOf } from "../model/kinds.ts";
import type { TestTypeName } from "../model/schema.ts";
import { childOf, isMapping } from "../source/located.ts";
import { fingerprint } from "../sql/names.ts";
import { withCallSite, writtenForm } from "./call_site.ts";
import type { TestOptions } from "./fields.gen.ts";
import type { Action } from "./options.ts";
import type { Source } from "./rows.ts";
import { snakeCase } from "./spelling.ts";
import { writtenLiteral, writtenScalar } from "./values.ts";

/** A test. Each method returns a new one, and leaves this one as it is. */
export interface TestBuilder {
  /** Names the test. Without a name, one is derived from its type, table and columns. */
  name(name: string): TestBuilder;
  /** Sets what a violation does. With expectations, it sets that of those which have none. */
  onViolation(action: Action): TestBuilder;
  /** Names the table that holds the violations. */
  target(table: string): TestBuilder;
  /** Sets the table's comment. */
  description(text: string): TestBuilder;
  /** Sets the id under which results are reported. */
  testId(id: string | number): TestBuilder;
  /** Publishes the violating rows. */
  storeFailures(store?: boolean): TestBuilder;
  /** Adds labels for `--select` and `--exclude`. */
  tags(...tags: string[]): TestBuilder;
  /** Adds tables that the test depends on. */
  dependsOn(...tables: Source<unknown>[]): TestBuilder;
  /** The test as YAML would give it, with tokens unresolved. */
  toJSON(): Record<string, unknown>;
}

type Fields = Record<string, unknown>;

/** What a derived name says after the test's type. */
type Naming = (fields: Fields, kinds: FieldKinds) => unknown[];

export class Builder implements TestBuilder {
  readonly #type: TestTypeName;
  readonly #fields: Fields;
  readonly #naming: Naming;
  readonly #site: Error;

  constructor(type: TestTypeName, fields: Fields, naming: Naming, site: Error) {
    this.#type = type;
    this.#fields = fields;
    this.#naming = naming;
    this.#site = site;
    Object.freeze(withCallSite(this, site));
  }

  name(name: string): TestBuilder {
    return this.#with({ name });
  }

  onViolation(onViolation: Action): TestBuilder {
    return this.#with({ onViolation });
  }

  target(target: string): TestBuilder {
    return this.#with({ target });
  }

  description(description: string): TestBuilder {
    return this.#with({ description });
  }

  testId(testId: string | number): TestBuilder {
    return this.#with({ testId });
  }

  storeFailures(storeFailures = true): TestBuilder {
    return this.#with({ storeFailures });
  }

  tags(...tags: string[]): TestBuilder {
    return this.#with({ tags: [this.#fields.tags ?? [], tags].flat() as string[] });
  }

  dependsOn(...tables: Source<unknown>[]): TestBuilder {
    return this.#with({ dependsOn: [this.#fields.depends_on ?? [], tables].flat() as string[] });
  }

  toJSON(): Fields {
    const name = this.#fields.name ??
      [this.#type, this.#naming(this.#fields, fieldsOf(this.#type))].flat(3).filter(Boolean)
        .join("_").match(/[\p{L}\p{N}]+/gu)!.join("_");
    return this.#written({ name, type: "test" }, this.#fields);
  }

  /** As an entry of the `tests` of `table`, which gives it its source and its derived name. */
  under(table: string): Fields {
    const { source, ...fields } = this.#fields;
    const [first, reference] = [source ?? table].flat();
    const rest = first !== table ? { source } : reference ? { reference } : {};
    return this.#written({}, { ...rest, ...fields });
  }

  #written(head: Fields, fields: Fields): Fields {
    return withCallSite({ ...head, test_type: this.#type, ...writtenForm(fields) }, this.#site);
  }

  #with(options: TestOptions): TestBuilder {
    const fields = { ...this.#fields, ...writtenFields(options, fieldsOf(this.#type)) };
    return new Builder(this.#type, fields, this.#naming, this.#site);
  }
}

export function build(type: TestTypeName, options: object, naming = usualNaming): TestBuilder {
  return new Builder(type, writtenFields(options ?? {}, fieldsOf(type)), naming, new Error());
}

/** A copy of `options` in YAML's terms: snake_case keys, and names for table handles. */
export function writtenFields(options: object, kinds?: FieldKinds): Fields {
  const fields: Fields = {};
  for (const [option, value] of Object.entries(options)) {
    const key = snakeCase(option);
    if (value !== undefined) fields[key] = writtenValue(value, kinds?.get(key));
  }
  return fields;
}

function writtenValue(value: unknown, kind: FieldKind | undefined): unknown {
  if (kind?.holds === "literal") return writtenLiteral(value);
  if (kind?.holds === "data") return writtenLiteral(value, false);
  if (Array.isArray(value)) return value.map((item) => writtenValue(item, kind));
  if (!isMapping(value) || value instanceof Date) return writtenScalar(value);
  if (kind?.entry) return writtenFields(value, kind.entry);
  return kind?.holds === "table" && value.name || { ...value };
}

/** Tables, columns, expectations, and a tag for the SQL: `uniqueness_silver_orders_order_id`. */
function usualNaming(fields: Fields, kinds: FieldKinds): unknown[] {
  const holding = (wanted: FieldKind["holds"]): unknown[] =>
    [...kinds].filter(([, kind]) => kind.holds === wanted && !kind.isUnread && !kind.isOfReference)
      .flatMap(([key]) => fields[key] ?? []).filter((value) => !isMapping(value));
  return [
    holding("table").map(schemaAndTable),
    holding("column"),
    expectationNames(fields),
    tagOf(holding("sql").join("\n")),
  ];
}

/** The catalog is left out. */
export function schemaAndTable(table: unknown): string[] {
  return String(table ?? "").split(".").slice(-2);
}

export function expectationNames({ expectations }: Fields): unknown[] {
  return Array.isArray(expectations) ? expectations.map((each) => childOf(each, "name")) : [];
}

/** Two queries on one table differ only in their SQL, as two filtered tests do in their filter. */
export function tagOf(sql: unknown): string {
  return sql ? fingerprint(String(sql)) : "";
}
