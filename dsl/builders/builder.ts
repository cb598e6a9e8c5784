// The immutable builder behind all nine test types.
import { withCallSite } from "./call_site.ts";
import { isMapping } from "../source/located.ts";
import type { DataTest } from "../model/model.gen.ts";
import { fingerprint } from "../sql/names.ts";
import type { Action } from "./options.ts";
import { type Source, tableName } from "./table.ts";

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
  /** Adds labels for `--select` and `--exclude`. */
  tags(...tags: string[]): TestBuilder;
  /** Adds tables that the test depends on. */
  dependsOn(...tables: Source<unknown>[]): TestBuilder;
  /** The test as YAML would give it, with tokens unresolved. */
  toJSON(): Record<string, unknown>;
}

type Fields = Record<string, unknown>;

const TABLE_FIELDS = ["source", "reference", "lookup_table", "depends_on"];
const COLUMN_FIELDS = ["column", "columns", "source_columns", "required_columns", "lookup_columns"];

class Builder implements TestBuilder {
  readonly #fields: Fields;
  readonly #site: Error;

  constructor(fields: Fields, site: Error) {
    this.#fields = fields;
    this.#site = site;
    withCallSite(this, site);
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

  tags(...tags: string[]): TestBuilder {
    return this.#with({ tags: [this.#fields.tags ?? [], tags].flat() });
  }

  dependsOn(...tables: Source<unknown>[]): TestBuilder {
    return this.#with({ dependsOn: [this.#fields.depends_on ?? [], tables].flat() });
  }

  toJSON(): Fields {
    const fields = yamlFields(this.#fields);
    const { expectations, on_violation } = fields;
    if (on_violation && Array.isArray(expectations) && expectations.length > 0) {
      for (const each of expectations.filter(isMapping)) each.on_violation ??= on_violation;
      delete fields.on_violation;
    }
    return fields;
  }

  #with(options: object): TestBuilder {
    return new Builder({ ...this.#fields, ...yamlFields(options) }, this.#site);
  }
}

export function build(test_type: DataTest["test_type"], options: object): TestBuilder {
  const given = yamlFields(options ?? {});
  const name = given.name ?? derivedName(test_type, given);
  return new Builder({ name, type: "test", test_type, ...given }, new Error());
}

/** A copy of `options` in YAML's terms: snake_case keys, and names for table handles. */
function yamlFields(options: object): Fields {
  const fields: Fields = {};
  for (const [option, value] of Object.entries(options)) {
    const key = /[A-Z]/.test(option) ? option.replace(/[A-Z]/g, "_$&").toLowerCase() : option;
    const plain = (item: unknown): unknown => {
      if (typeof item === "bigint") return String(item);
      if (!isMapping(item)) return item;
      return TABLE_FIELDS.includes(key) ? item.name ?? item : yamlFields(item);
    };
    if (value !== undefined) fields[key] = Array.isArray(value) ? value.map(plain) : plain(value);
  }
  return fields;
}

function derivedName(type: string, fields: Fields): string {
  const expectations = Array.isArray(fields.expectations)
    ? fields.expectations.map((each) => each?.name)
    : [];
  const details = [...COLUMN_FIELDS.map((key) => fields[key]), expectations].flat().filter(Boolean);
  // Two queries on one table differ only in their SQL, as two filtered tests do in their filter.
  const sql = expectations.length === 0 && fields.sql || fields.filter;
  if (sql) details.push(fingerprint(String(sql)));
  return nameFor(
    type,
    [fields.source, fields.reference, fields.lookup_table].flat() as string[],
    details,
  );
}

/** A readable name, such as `uniqueness_silver_orders_order_id`. It leaves the catalog out. */
export function nameFor(label: string, tables: Source<unknown>[], details: unknown[]): string {
  const places = tables.filter(Boolean).flatMap((table) =>
    String(tableName(table)).split(".").slice(-2)
  );
  return [label, ...places, ...details].join("_").match(/[\p{L}\p{N}]+/gu)!.join("_");
}
