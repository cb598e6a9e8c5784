// A flowgroup as written, for `convert`: no token is resolved and no default is filled in.
import { asAction, flag, z } from "../model/fields.ts";
import { type FieldKinds, fieldsOf } from "../model/kinds.ts";
import { testSchemas, type TestTypeName } from "../model/schema.ts";
import { quoted } from "../source/diagnostic.ts";
import { isMapping, type Located, type Problems, withoutEmpty } from "../source/located.ts";
import { type DeclaredColumn, readDeclaration } from "../tables/declaration.ts";
import { fieldsUnderTable } from "../tables/rules.ts";
import { contentOf } from "./content.ts";
import { type Draft, draftsIn, FLOWGROUP_KEYS } from "./drafts.ts";
import { reportEmpty, reportUnknownKey, testTypeOf } from "./validate.ts";

export type Fields = Record<string, unknown>;

export interface WrittenTest extends Fields {
  readonly test_type: TestTypeName;
}

export interface WrittenTable extends Fields {
  readonly name: string;
  /** Each is a type, or a mapping of rules. */
  readonly columns?: Fields;
  readonly tests?: readonly WrittenTest[];
}

export interface WrittenFlowgroup extends Fields {
  readonly tables?: readonly WrittenTable[];
  readonly actions?: readonly WrittenTest[];
}

const SETTINGS = ["pipeline", "flowgroup", "description", "layout", "tags", "variables"];

/** Refuses what the other syntax cannot say, so that nothing is lost on the way. */
export function writtenFlowgroups(
  documents: readonly Located[],
  problems: Problems,
): WrittenFlowgroup[] {
  return documents.flatMap((document) => draftsIn(document, problems))
    .map((draft) => writtenFlowgroup(draft, problems));
}

function writtenFlowgroup(draft: Draft, problems: Problems): WrittenFlowgroup {
  const { tables, tests, lhpActions } = contentOf(draft, problems);
  const move = "Move the tests to a flowgroup of their own.";
  for (const [key, field] of draft.fields) {
    if (!FLOWGROUP_KEYS.includes(key) || [...SETTINGS, "tables", "actions"].includes(key)) continue;
    problems.error(field.key(), `${quoted(key)} has no TypeScript form. ${move}`);
  }
  for (const action of lhpActions) {
    problems.error(action, `Only tests have a TypeScript form. ${move}`);
  }
  for (const test of tests) if (!test.fields().has("name")) reportEmpty(test, "name", problems);
  return withoutEmpty({
    ...valuesOf(Object.fromEntries(SETTINGS.map((key) => [key, draft.fields.get(key)]))),
    tables: tables.flatMap((table) => writtenTable(table, problems)),
    actions: tests.flatMap((test) => writtenTest(test, problems)),
  });
}

function writtenTable(item: Located, problems: Problems): WrittenTable[] {
  const declaration = readDeclaration(item, problems);
  if (!declaration) return [];
  const { at, name, columns, checks, tests, store_failures, ...settings } = declaration;
  const rest = withoutEmpty({
    ...valuesOf(settings),
    store_failures: store_failures && plainFlag(store_failures),
    columns: columns.length > 0 ? Object.fromEntries(columns.map(writtenColumn)) : undefined,
    checks: checks.length > 0 ? at.at("checks").value : undefined,
    tests: tests.flatMap((test) => writtenTest(test, problems, fieldsUnderTable)),
  });
  return [{ name: String(name.value), ...rest }];
}

function writtenColumn({ name, ...rules }: DeclaredColumn): [unknown, unknown] {
  const written = valuesOf(rules);
  if (rules.required) written.required = plainFlag(rules.required);
  if (rules.unique) written.unique = plainFlag(rules.unique);
  return [name.value, Object.keys(written).join() === "type" ? written.type : written];
}

function writtenTest(test: Located, problems: Problems, kindsOf = fieldsOf): WrittenTest[] {
  const test_type = testTypeOf(test, problems);
  if (!test_type) return [];
  const kinds = kindsOf(test_type);
  const fields = knownFields(test, kinds, problems);
  for (const [key, schema] of Object.entries(testSchemas[test_type].shape)) {
    const kind = kinds.get(key)!;
    if (!(key in fields) || kind.entry || hasToken(fields[key])) continue;
    // The compiler takes `TRUE`, `5.0`, `2 Hours` or a list of typed columns in one spelling only.
    const { data = fields[key] } = z.safeParse(schema, fields[key]);
    const isRespelt = kind.holds === "scalar"
      ? typeof data !== "string"
      : kind.holds === "text" || isMapping(data) && [fields[key]].flat().some(isMapping);
    if (isRespelt) fields[key] = data;
  }
  return [{ ...fields, test_type }];
}

function knownFields(owner: Located, kinds: FieldKinds, problems: Problems): Fields {
  for (const key of Object.keys(problems.entriesOf(owner))) {
    if (!kinds.has(key)) reportUnknownKey(owner, key, [...kinds.keys()], problems);
  }
  const fields = valuesOf(Object.fromEntries(owner.fields()));
  for (const [key, { entry }] of kinds) {
    if (!entry || !(key in fields) || hasToken(fields[key])) continue;
    fields[key] = problems.itemsOf(owner.at(key)).map((each) => knownFields(each, entry, problems));
  }
  return fields;
}

/** The values of those `fields` that are given. An unknown `on_violation` is `fail`. */
function valuesOf(fields: Record<string, Located | undefined>): Fields {
  const values: Fields = {};
  for (const [key, field] of Object.entries(fields)) {
    if (!field) continue;
    const isAction = key === "on_violation" && !hasToken(field.value);
    values[key] = isAction ? asAction(field.value) ?? "fail" : field.value;
  }
  return values;
}

function plainFlag({ value }: Located): unknown {
  return flag.safeParse(value).data ?? value;
}

function hasToken(value: unknown): boolean {
  return typeof value === "string" && value.includes("{");
}
