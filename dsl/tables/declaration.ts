// Takes a declared table apart, and refuses a shape in which a rule could go unnoticed.
import { nearMiss, quoted } from "../source/diagnostic.ts";
import { isEmpty, isMapping, isScalar, type Located, type Problems } from "../source/located.ts";
import { COLUMN_KEYS, TABLE_KEYS } from "./keys.ts";

type Entries<Keys> = { readonly [Key in keyof Keys]?: Located };

export interface DeclaredColumn extends Entries<typeof COLUMN_KEYS> {
  /** Its key under `columns`. */
  readonly name: Located;
}

export interface DeclaredCheck {
  /** Its key under `checks`. */
  readonly name: Located;
  readonly condition: Located;
}

export interface TableDeclaration
  extends Omit<Entries<typeof TABLE_KEYS>, "columns" | "checks" | "tests"> {
  readonly at: Located;
  readonly name: Located;
  readonly columns: readonly DeclaredColumn[];
  readonly checks: readonly DeclaredCheck[];
  /** Each holds a mapping. */
  readonly tests: readonly Located[];
}

export function readDeclaration(at: Located, problems: Problems): TableDeclaration | undefined {
  if (!isMapping(at.value)) {
    problems.error(at, 'A table must be a mapping with "name" and its rules.');
    return undefined;
  }
  const { name, columns, checks, tests, ...settings } = entriesOf(at, TABLE_KEYS, problems);
  const parts = {
    columns: membersOf(columns, problems).flatMap((column) => readColumn(column, problems)),
    checks: membersOf(checks, problems).map((condition) => ({ name: condition.key(), condition })),
    tests: problems.itemsOf(tests).flatMap((test) => readTest(test, problems)),
  };
  if (name && isScalar(name.value)) return { ...settings, ...parts, at, name };
  problems.error(name ?? at, 'A table needs one "name".');
}

function entriesOf<Keys extends object>(
  at: Located,
  keys: Keys,
  problems: Problems,
): Entries<Keys> {
  const entries: Record<string, Located> = {};
  problems.refuseUnknown(at, Object.keys(keys));
  for (const [key, entry] of at.entries()) {
    if (!Object.hasOwn(keys, key)) continue;
    if (isEmpty(entry.value)) problems.error(entry.key(), `"${key}" has no value.`);
    else entries[key] = entry;
  }
  return entries as Entries<Keys>;
}

function membersOf(mapping: Located | undefined, problems: Problems): Located[] {
  return Object.keys(problems.entriesOf(mapping)).map((key) => mapping!.at(key));
}

function readColumn(column: Located, problems: Problems): DeclaredColumn[] {
  const name = column.key();
  if (isMapping(column.value)) return [{ name, ...entriesOf(column, COLUMN_KEYS, problems) }];
  const flag = nearMiss(String(column.value), ["required", "unique"]);
  if (isScalar(column.value) && !isEmpty(column.value) && !flag) return [{ name, type: column }];
  problems.error(
    name,
    `The column ${quoted(name.value)} needs a type, rules such as ` +
      `{ ${flag ?? "required"}: true }, or {} if it only has to exist.`,
  );
  return [];
}

function readTest(test: Located, problems: Problems): Located[] {
  if (typeof test.value === "string") return [test.holding({ test_type: test.value })];
  if (!isMapping(test.value)) {
    problems.error(test, 'A test must be a mapping with "test_type".');
    return [];
  }
  const { source, type = "test" } = test.value;
  if (source !== undefined) {
    problems.error(
      test.at("source").key(),
      'A test under a table checks that table, and takes no other "source".',
    );
  } else if (type !== "test") {
    problems.error(test.at("type").key(), 'A test under a table has "test_type", and no "type".');
  } else return [test];
  return [];
}
