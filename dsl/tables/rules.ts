// The test that each rule of a declared table stands for.
import { everyTest } from "../model/common_fields.ts";
import { flag } from "../model/fields.ts";
import { type FieldKinds, fieldsOf } from "../model/kinds.ts";
import type { TestTypeName } from "../model/schema.ts";
import { testTypeOf } from "../resolve/validate.ts";
import { nearMiss, quoted } from "../source/diagnostic.ts";
import { isEmpty, isScalar, type Located, type Problems } from "../source/located.ts";
import { lastPart, nameKey } from "../sql/names.ts";
import type { Parts } from "./assembled.ts";
import type { DeclaredCheck, DeclaredColumn, TableDeclaration } from "./declaration.ts";
import { type DeclaredNames, splitReference } from "./references.ts";

export interface DeclaredRule {
  readonly at: Located;
  readonly type: TestTypeName;
  /** What the test's name says after the table's. */
  readonly label: readonly string[];
  /** What tells it from another rule with that label. */
  readonly details?: readonly unknown[];
  readonly parts: Parts;
  /** Fields that need no place of their own. */
  readonly fields?: Readonly<Record<string, unknown>>;
  /** The columns whose `on_violation` and `tags` apply. */
  readonly columns?: readonly DeclaredColumn[];
}

export interface Surroundings {
  readonly problems: Problems;
  readonly names: DeclaredNames;
  /** The value at a place in the table, before its tokens were resolved. */
  written(at: Located): unknown;
}

export function rulesOf(table: TableDeclaration, around: Surroundings): DeclaredRule[] {
  return [
    ...existenceRules(table),
    ...keyRules(table, around),
    ...table.columns.flatMap((column) => columnRules(column, around)),
    ...table.checks.map(checkRule),
    ...table.tests.flatMap((test) => testRule(test, table, around)),
  ];
}

/** A column or check as it was written. */
function spelling(member: Located): string {
  return String(member.path.at(-1));
}

function listed(item: Located): Located {
  return item.holding([item.value]);
}

export function typesOf(columns: readonly DeclaredColumn[]): Record<string, unknown> {
  return Object.fromEntries(columns.map(({ name, type }) => [name.value, type?.value ?? null]));
}

/** The type of a column with its own `on_violation` is left to a test of its own. */
function existenceRules({ at, columns }: TableDeclaration): DeclaredRule[] {
  if (columns.length === 0) return [];
  const all = at.at("columns");
  const types = typesOf(columns.map((each) => each.on_violation ? { name: each.name } : each));
  const parts = { columns: all.holding(types) };
  return [{ at: all.key(), type: "has_columns", label: ["columns"], parts }];
}

function keyRules(
  { key, columns: all }: TableDeclaration,
  { problems }: Surroundings,
): DeclaredRule[] {
  if (!key) return [];
  const declared = new Map(all.map((column) => [nameKey(String(column.name.value)), column]));
  const columns = [key.value].flat().map((name): DeclaredColumn => {
    const column = declared.get(nameKey(String(name)));
    const meant = !column && nearMiss(String(name), declared.keys());
    if (meant) {
      problems.warn(
        key,
        `No ${quoted(name)} is declared. Did you mean "${meant}"? If not, declare it.`,
      );
    }
    return column ?? { name: key };
  });
  const shared = { at: key, columns };
  return [
    { ...shared, type: "uniqueness", label: ["key_unique"], parts: { columns: key } },
    { ...shared, type: "completeness", label: ["key_required"], parts: { required_columns: key } },
  ];
}

function columnRules(column: DeclaredColumn, { problems, names }: Surroundings): DeclaredRule[] {
  const { name, type, required, unique, references, values, pattern, min, max } = column;
  const rules: DeclaredRule[] = [];
  const add = (
    at: Located,
    word: string,
    type: TestTypeName,
    parts: Parts,
    fields?: DeclaredRule["fields"],
  ): void => {
    rules.push({ at, type, label: [spelling(name), word], parts, fields, columns: [column] });
  };
  if (type && column.on_violation) {
    add(type, "type", "has_columns", { columns: type.holding(typesOf([column])) });
  }
  if (required && isOn(required, problems)) {
    add(required.key(), "required", "completeness", { required_columns: listed(name) });
  }
  if (unique && isOn(unique, problems)) {
    add(unique.key(), "unique", "uniqueness", { columns: listed(name) }, { allow_nulls: true });
  }
  const parent = references && parentOf(references, problems);
  if (parent) {
    add(references.key(), "references", "referential_integrity", {
      source_columns: listed(name),
      reference: names.complete(references.holding(parent.table)),
      reference_columns: references.holding([parent.column]),
    });
  }
  if (values) add(values.key(), "values", "accepted_values", { column: name, values });
  if (pattern) add(pattern.key(), "pattern", "matches", { column: name, pattern });
  const bound = min ?? max;
  if (bound) add(bound.key(), "range", "range", { column: name, min_value: min, max_value: max });
  return rules;
}

function isOn(setting: Located, problems: Problems): boolean {
  const { data, error } = flag.safeParse(setting.value);
  if (error) problems.error(setting, `"${spelling(setting)}" ${error.issues[0].message}.`);
  return data ?? false;
}

function parentOf(references: Located, problems: Problems): ReturnType<typeof splitReference> {
  const parent = typeof references.value === "string" && splitReference(references.value);
  if (parent) return parent;
  problems.error(references, '"references" must be a table and its column, as in customers.id.');
}

function checkRule({ name, condition }: DeclaredCheck): DeclaredRule {
  const expectations = condition.holding([{ name: name.value, expression: condition.value }]);
  return {
    at: name,
    type: "custom_expectations",
    label: [spelling(name)],
    parts: { expectations },
  };
}

/** A type that takes two tables in `source` is given the second in `reference`, as others are. */
export function fieldsUnderTable(type: TestTypeName): FieldKinds {
  const kinds = fieldsOf(type);
  return kinds.get("source")!.isList
    ? new Map([...kinds, ["reference", { holds: "table" }]])
    : kinds;
}

function testRule(test: Located, table: TableDeclaration, around: Surroundings): DeclaredRule[] {
  const type = testTypeOf(test, around.problems);
  if (!type) return [];
  const fields = { ...test.value as Record<string, unknown> };
  const parts: Record<string, Located> = {};
  const [columns, others]: string[][] = [[], []];
  const details: unknown[] = [];
  for (const [key, { holds, isOfReference }] of fieldsUnderTable(type)) {
    if (isEmpty(fields[key]) || key in everyTest || key === "test_type" || key === "type") continue;
    const written = [around.written(test.at(key))].flat();
    const texts = written.every(isScalar) ? written.map(String) : [];
    details.push(key, texts.length > 0 ? texts : written);
    if (holds === "column" && !isOfReference) columns.push(...texts);
    if (holds === "table") {
      parts[key] = around.names.complete(test.at(key));
      others.push(...texts.map(lastPart));
    }
  }
  if (fieldsOf(type).get("source")!.isList) {
    if (!parts.reference) {
      around.problems.error(test, `Name the other table of this ${type} in "reference".`);
      return [];
    }
    parts.source = parts.reference.holding([table.name.value, parts.reference.value]);
    delete parts.reference;
    delete fields.reference;
  }
  return [{ at: test, type, label: [...columns, type, ...others], details, parts, fields }];
}
