// The tests in dbt's YAML files.
import { formatPlace } from "../../../dsl/source/diagnostic.ts";
import { isEmpty, isMapping, type Located, type Problems } from "../../../dsl/source/located.ts";
import { backQuoted } from "../../../dsl/sql/names.ts";
import { printed } from "./jinja.ts";
import { type DbtTest, type Fields, fieldsIn, listIn, type Relation } from "./project.ts";

/** The settings that may stand beside a test's arguments. */
const SETTINGS = `severity tags enabled where limit warn_if error_if fail_calc store_failures
  store_failures_as meta database schema alias`.split(/\s+/);

/** A table, and the parts of a YAML file that describe it. */
export interface Described {
  readonly relation: Relation;
  /** The source's name, if it is one of a source's tables. */
  readonly source?: string;
  /** The entry that lists the table's own tests. */
  readonly entry: Located;
  readonly columns: readonly Located[];
  readonly tags?: readonly unknown[];
}

/** Later layers win, but tags add up. */
export function merged(...layers: readonly unknown[]): Fields {
  const all = layers.map(fieldsIn);
  const set = all.flatMap(Object.entries).filter(([, value]) => value !== null);
  return { ...Object.fromEntries(set), tags: all.flatMap(({ tags }) => listIn(tags)) };
}

/** An entry's `tags`, which may stand under `config`. */
export function tagsOf(entry: Located): unknown[] {
  return [entry.at("tags"), entry.at("config", "tags")].flatMap(({ value }) => listIn(value));
}

/** With their own settings only. */
export function testsOf(table: Described, problems: Problems): Omit<DbtTest, "package">[] {
  return [table.entry, ...table.columns].flatMap((owner) => {
    const { name, quote } = fieldsIn(owner.value);
    const isColumn = owner !== table.entry;
    const column = isColumn ? { column_name: quote ? backQuoted(String(name)) : name } : {};
    const tags = [...table.tags ?? [], ...isColumn ? tagsOf(owner) : []];
    return ["tests", "data_tests"].flatMap((key) => problems.itemsOf(owner.at(key))).map((item) => {
      const [macro, written] = macroAndFields(item, problems);
      const { arguments: nested, ...beside } = written;
      const { name, description, config, ...rest }: Fields = { ...beside, ...fieldsIn(nested) };
      const { settings = [], args = [] } = Object.groupBy(
        Object.entries({ ...rest, ...column }),
        ([key]) => SETTINGS.includes(key) ? "settings" : "args",
      );
      const body = { kind: "generic", macro, args: Object.fromEntries(args) } as const;
      return {
        name: String(name ?? dbtName(macro, body.args, table.relation.label, table.source)),
        isNamed: !isEmpty(name),
        place: formatPlace(item.places()[0]),
        description: String(description ?? ""),
        config: merged({ tags }, Object.fromEntries(settings), beside.config, config),
        on: table.relation,
        body,
      };
    });
  });
}

function macroAndFields(item: Located, problems: Problems): [string, Fields] {
  if (typeof item.value === "string") return [item.value, {}];
  const { test_name, ...fields } = fieldsIn(item.value);
  if (test_name) return [String(test_name), fields];
  const [macro, other] = Object.keys(fields);
  if (macro === undefined || other !== undefined || !isMapping(fields[macro] ?? {})) {
    problems.error(item, "A dbt test is a name, or one name with its arguments indented below it.");
  }
  return [macro ?? "", fieldsIn(fields[macro])];
}

/** The name that dbt gives a generic test. */
export function dbtName(macro: string, args: Fields, table: string, source?: string): string {
  const values = Object.keys(args).sort()
    .flatMap((key) => isMapping(args[key]) ? Object.values(args[key]) : args[key])
    .map((value) => printed(value).replace(/\W+/g, "_"));
  const [name, namespace] = macro.split(".").reverse();
  const words = [namespace, source && "source", name, source, table].filter(Boolean);
  return `${words.join("_")}_${values.join("__")}`;
}
