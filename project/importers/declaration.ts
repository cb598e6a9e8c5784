// Folds one table's tests into the short forms of a declared table, where those mean the same.
import { claimName, nameKey } from "../../dsl/sql/names.ts";
import { parenthesized } from "../../dsl/sql/text.ts";
import { nameOf } from "../../dsl/tables/names.ts";
import { type Entry, type Finding, given } from "./findings.ts";

type Fields = Record<string, unknown>;

export interface Declaration {
  on_violation?: unknown;
  key?: readonly string[];
  /** By `nameKey`. */
  readonly columns: Map<string, { name: string; rules: Fields }>;
  readonly checks: Map<string, string>;
  /** The other tests in order, with each finding that needs a comment. */
  readonly tests: (Entry | Finding)[];
}

/** `prefix` starts the names that short forms get. Without one, none is used. */
export function declare(
  findings: readonly Finding[],
  prefix: string | undefined,
  taken: Set<string>,
): Declaration {
  const table: Declaration = { columns: new Map(), checks: new Map(), tests: [] };
  const actions = new Set(findings.flatMap(({ entries }) => entries).map((e) => e.on_violation));
  if (prefix !== undefined && actions.size === 1) [table.on_violation] = actions;

  for (const finding of findings) {
    const isPlain = prefix !== undefined && !finding.isNamed && !finding.reason;
    if (finding.reason) table.tests.push(finding);
    if (isPlain && finding.key && !table.key) table.key = finding.key;
    else {
      for (const written of finding.entries) {
        const entry = table.on_violation ? given({ ...written, on_violation: undefined }) : written;
        const isFolded = isPlain && (addRule(table, entry) || addCheck(table, entry, finding));
        if (!isFolded) table.tests.push(entry);
      }
    }
  }

  if (prefix !== undefined) reserveNames(table, prefix, taken);
  const named = (test: Entry | Finding): Entry | Finding =>
    "status" in test ? test : { ...test, name: claimName(String(test.name), taken) };
  return { ...table, tests: table.tests.map(named) };
}

/** Keeps the names that the short forms will get from the other tests. */
function reserveNames({ columns, checks }: Declaration, prefix: string, taken: Set<string>): void {
  const ofColumns = [...columns.values()]
    .flatMap(({ name, rules }) =>
      ["range", ...Object.keys(rules)].map((rule) => `${name}_${rule}`)
    );
  for (const words of ["columns", "key_unique", "key_required", ...ofColumns, ...checks.keys()]) {
    taken.add(nameOf(`${prefix}_${words}`).toLowerCase());
  }
}

/** The column that a test is about, and the rules that say the same of it. */
function rulesFor({ test_type, ...fields }: Entry): [unknown, Fields] | undefined {
  const has = (...keys: string[]): boolean =>
    Object.keys(fields).every((key) => keys.includes(key));
  const only = (list: unknown): unknown => Array.isArray(list) && list.length === 1 && list[0];
  const { column, columns, values, pattern, min_value: min, max_value: max } = fields;
  if (test_type === "completeness" && has("required_columns")) {
    return [only(fields.required_columns), { required: true }];
  }
  if (test_type === "uniqueness" && fields.allow_nulls && has("columns", "allow_nulls")) {
    return [only(columns), { unique: true }];
  }
  if (
    test_type === "referential_integrity" && has("source_columns", "reference", "reference_columns")
  ) {
    const key = String(only(fields.reference_columns));
    const references = `${fields.reference}.${key}`;
    return key.includes(".") ? undefined : [only(fields.source_columns), { references }];
  }
  if (test_type === "has_columns" && has("columns")) {
    const [name, type] = only(Object.entries(columns as Fields)) as unknown[] || [];
    return [name, given({ type: type ?? undefined })];
  }
  if (has("column", "values", "pattern", "min_value", "max_value")) {
    return [column, given({ values, pattern, min, max })];
  }
}

/** All rules of a column share its `on_violation` and `tags`. */
function addRule({ columns }: Declaration, entry: Entry): boolean {
  const { name: _name, on_violation, tags, ...test } = entry;
  const [name, rules = {}] = rulesFor(test) ?? [];
  const settings = given({ on_violation, tags });
  const isExistence = test.test_type === "has_columns";
  if (typeof name !== "string" || (isExistence && (on_violation || tags))) return false;
  const { name: spelling = name, rules: before = settings } = columns.get(nameKey(name)) ?? {};
  const overlaps = Object.keys(rules).some((key) => key in before) ||
    (test.test_type === "range" && ("min" in before || "max" in before));
  const differs = before.on_violation !== on_violation || String(before.tags) !== String(tags);
  if (overlaps || differs) return false;
  const { on_violation: _action, tags: _tags, ...earlier } = before;
  columns.set(nameKey(name), { name: spelling, rules: { ...earlier, ...rules, ...settings } });
  return true;
}

function addCheck({ checks }: Declaration, entry: Entry, { table }: Finding): boolean {
  const { name, test_type, expectations, allow_nulls, ...others } = entry;
  if (test_type !== "custom_expectations" || Object.keys(others).length > 0) return false;
  const [{ expression }] = expectations as { expression: string }[];
  const wanted = nameOf(String(name)).replace(`${nameOf(table!.label)}_`, "");
  const word = claimName(wanted, new Set(checks.keys().map((each) => each.toLowerCase())));
  // NULL violates a check.
  checks.set(word, allow_nulls ? `${parenthesized(expression)} IS NOT FALSE` : expression);
  return true;
}
