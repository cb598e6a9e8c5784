// Expands a flowgroup's declared tables to ordinary tests.
import { asAction, listOf, text } from "../model/fields.ts";
import type { TableShape } from "../model/flowgroup.ts";
import type { DataTest } from "../model/model.gen.ts";
import type { Variables } from "../resolve/tokens.ts";
import { validateTest } from "../resolve/validate.ts";
import { quoted } from "../source/diagnostic.ts";
import { isEmpty, type Located, mapStrings, type Problems } from "../source/located.ts";
import { nameKey } from "../sql/names.ts";
import { Assembled, InUsersWords, type Parts } from "./assembled.ts";
import { type DeclaredColumn, readDeclaration, type TableDeclaration } from "./declaration.ts";
import { misfitOf } from "./fit.ts";
import { derivedTarget, nameOf, prefixesOf, separateNames } from "./names.ts";
import { DeclaredNames } from "./references.ts";
import { type DeclaredRule, rulesOf, typesOf } from "./rules.ts";

export interface TableScope {
  readonly flowgroup: string;
  readonly problems: Problems;
  readonly variables: Variables;
  /** `value` with its variables and tokens resolved. */
  expand(value: Located): Located;
}

export interface ExpandedTables {
  /** Validated, each with the rule that it comes from. */
  readonly tests: readonly { readonly test: DataTest; readonly at: Located }[];
  readonly shapes: readonly TableShape[];
}

interface ResolvedTable extends TableDeclaration {
  /** The value at a place in the table, before its tokens were resolved. */
  written(at: Located): unknown;
}

export function expandTables(items: readonly Located[], scope: TableScope): ExpandedTables {
  const { problems, variables } = scope;
  const names = new DeclaredNames(problems);
  const tables = items.flatMap((item) => resolveTable(item, scope) ?? [])
    .filter(({ name }) => names.add(name));
  const sources = tables.map(({ name, written }) => String(written(name)));
  const prefixes = prefixesOf(sources);
  const planned = tables.flatMap((table, index) => {
    const source = sources[index];
    const rules = rulesOf(table, { problems, names, written: table.written });
    return rules.map((rule) => ({
      table,
      rule,
      name: nameOf(variables.expand(`${prefixes[index]}_${rule.label.join("_")}`).text),
      identity: [source, rule.label, rule.details],
    }));
  });
  separateNames(planned.filter(({ rule }) => isEmpty(rule.fields?.name)));

  const shapes = new Map(tables.map((table) => [table, shapeOf(table)]));
  const tests = planned.flatMap(({ table, rule, name }) => {
    const at = assemble(rule, table, name);
    const test = validateTest(at, new InUsersWords(at, problems));
    if (!test) return [];
    const misfit = misfitOf(test, shapes.get(table)!);
    if (misfit) problems.error(at, misfit);
    if (isEmpty(rule.fields?.name) && isEmpty(rule.fields?.target)) {
      test.target = derivedTarget(scope.flowgroup, name);
    }
    return [{ test, at }];
  });
  return { tests, shapes: [...shapes.values()] };
}

function resolveTable(item: Located, scope: TableScope): ResolvedTable | undefined {
  const { problems, variables, expand } = scope;
  const before = problems.diagnostics.length;
  const table = readDeclaration(expand(item), problems);
  if (!table) return undefined;
  const parts = table.columns.length + table.checks.length + table.tests.length;
  if (!table.key && parts === 0 && problems.diagnostics.length === before) {
    problems.error(
      table.name,
      `Nothing is checked of ${quoted(table.name.value)}. ` +
        'Give it "key", "columns", "checks" or "tests".',
    );
  }
  const seen = new Map<string, Located>();
  const withName = <T extends { name: Located }>(member: T): T =>
    String(member.name.value).includes("{") ? { ...member, name: expand(member.name) } : member;
  const columns = table.columns.map(withName);
  for (const { name } of columns) {
    const key = nameKey(String(name.value));
    if (seen.has(key)) {
      problems.error(name, `The column ${quoted(name.value)} is declared twice.`, seen.get(key));
    }
    seen.set(key, name);
  }
  const written = ({ path }: Located): unknown =>
    mapStrings(
      item.at(...path.slice(item.path.length)).value,
      (text) => variables.expand(text).text,
    );
  return { ...table, columns, checks: table.checks.map(withName), written };
}

/** The nearest `on_violation` and `store_failures` win, and tags add up. */
function assemble(rule: DeclaredRule, table: TableDeclaration, name: string): Assembled {
  const { at, type, fields, columns = [] } = rule;
  const own = (key: string): Located | undefined => isEmpty(fields?.[key]) ? undefined : at.at(key);
  const parts: Parts = {
    source: table.name,
    on_violation: own("on_violation") ?? agreedAction(columns) ?? table.on_violation,
    store_failures: own("store_failures") ?? table.store_failures,
    tags: allTags([table.tags, ...columns.map(({ tags }) => tags), own("tags")]),
    ...rule.parts,
  };
  const value: Record<string, unknown> = { ...fields, type: "test", test_type: type };
  if (isEmpty(value.name)) value.name = name;
  for (const key in parts) if (parts[key]) value[key] = parts[key].value;
  return new Assembled(at, parts, value);
}

function agreedAction(columns: readonly DeclaredColumn[]): Located | undefined {
  const first = columns[0]?.on_violation;
  const agrees = ({ on_violation }: DeclaredColumn): boolean =>
    asAction(on_violation?.value) === asAction(first?.value);
  return first && columns.every(agrees) ? first : undefined;
}

const textList = listOf(text);

/** The tags of all the lists, or the first list that is faulty. */
function allTags(lists: (Located | undefined)[]): Located | undefined {
  const given = lists.filter((list) => list !== undefined);
  if (given.length < 2) return given[0];
  const tags = given.map(({ value }) => textList.safeParse(value).data);
  return given[tags.indexOf(undefined)] ?? given[0].holding([...new Set(tags.flat())]);
}

function shapeOf({ name, key, columns }: TableDeclaration): TableShape {
  return {
    name: String(name.value),
    ...key && { key: [key.value].flat().map(String) },
    columns: typesOf(columns) as TableShape["columns"],
  };
}
