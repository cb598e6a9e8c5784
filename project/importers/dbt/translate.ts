// From a dbt test, wherever it was read, to the tests that give its verdict.
import { isEmpty, isMapping } from "../../../dsl/source/located.ts";
import { plainWord } from "../../../dsl/sql/names.ts";
import { type Entry, fullName, given, LeftOut, skip, type Translation } from "../findings.ts";
import { ago, query, Rows } from "../rows.ts";
import { Call } from "./call.ts";
import { CORE_RULES, UTILS_RULES } from "./core_rules.ts";
import { Dialect } from "../dialect.ts";
import { EXPECTATIONS_RULES } from "./expectations_rules.ts";
import { Jinja } from "./jinja.ts";
import {
  type DbtProject,
  type DbtTest,
  type Fields,
  fieldsIn,
  listIn,
  refKey,
  type Relation,
  sourceKey,
} from "./project.ts";
import { type Rules, thresholdsOf, withThresholds } from "./thresholds.ts";

const RULES = new Map(
  Object.entries({
    "": CORE_RULES,
    "dbt.": CORE_RULES,
    "dbt_utils.": UTILS_RULES,
    "dbt_expectations.expect_": EXPECTATIONS_RULES,
  }).flatMap(([prefix, rules]) =>
    Object.entries(rules).map(([name, rule]) => [prefix + name, rule] as const)
  ),
);

/** How a test's Jinja, SQL and settings are read. */
interface Reader {
  readonly jinja: Jinja;
  readonly dialect: Dialect;
  setting(key: string): string | undefined;
}

export function translate(test: DbtTest, project: DbtProject): Translation {
  const { body, config, on, isNamed } = test;
  const jinja = new Jinja(project, test.package, relationFunctions(project));
  if (!jinja.flag(config.enabled ?? true)) throw new LeftOut("It is disabled.", "disabled");
  if (on?.obstacle?.status === "disabled") throw on.obstacle;
  const reader: Reader = {
    jinja,
    dialect: new Dialect(project.adapter),
    setting: (key) => String(jinja.value(config[key]) ?? "").trim() || undefined,
  };
  const entries = body.kind === "generic"
    ? generic(body, on, project, reader)
    : body.kind === "singular"
    ? singular(body.sql, reader)
    : freshness(body.args, on, reader);

  const name = testName(test);
  const tags = [...new Set(listIn(jinja.value(config.tags)).flat().map(String).filter(Boolean))];
  const shared = given({
    tags: tags.length > 0 ? tags : undefined,
    description: test.description?.trim() || undefined,
  });
  const isByPosition = body.kind === "generic" && body.macro === "dbt_utils.equality" &&
    isEmpty(body.args.compare_columns);
  return {
    entries: entries.map((entry, i) => ({
      name: i ? `${name}_warning` : name,
      ...entry,
      ...shared,
    })),
    isNamed,
    reason: isByPosition
      ? "Both tables must have their columns in one order. If not, list them in its SQL."
      : undefined,
  };
}

function generic(
  { macro, args }: { macro: string; args: Fields },
  on: Relation | undefined,
  project: DbtProject,
  { jinja, dialect, setting }: Reader,
): Entry[] {
  const rule = ruleFor(macro, project);
  const where = setting("where");
  if (where && isRedefined("get_where_subquery", project)) {
    skip("The project redefines get_where_subquery, which gives its where another meaning.");
  }
  const thresholds = thresholdsOf(setting);
  const isCounted = Object.values(thresholds).some((level) => level > 0 && level < Infinity);
  const rows = new Rows(readable(on), where && dialect.sql(where));
  const call = new Call(rows, args, jinja, dialect, isCounted);
  const entries = withThresholds(rule(call), thresholds);
  call.refuseUnread();
  return entries;
}

function singular(template: string, { jinja, dialect, setting }: Reader): Entry[] {
  // YAML prints a text as a block only if no line ends in a space.
  const sql = dialect.sql(jinja.text(template)).split(/\r\n?|\n/).map((line) => line.trimEnd())
    .join("\n");
  return withThresholds(query(sql), thresholdsOf(setting));
}

function freshness(args: Fields, on: Relation | undefined, { jinja, dialect }: Reader): Entry[] {
  if (isEmpty(args.loaded_at_field)) {
    skip("It has no loaded_at_field, so it asks the warehouse's metadata or a query.");
  }
  const call = new Call(new Rows(readable(on)), args, jinja, dialect, false);
  const rows = call.rows.where(call.optionalSql("filter"));
  const latest = `max(${call.column("loaded_at_field")})`;
  return ["error_after", "warn_after"].flatMap((key) => {
    const { count, period } = fieldsIn(call.value(key));
    if (isEmpty(count)) return [];
    const entry = rows.notBefore(latest, ago(count, String(period)));
    return key === "warn_after" ? { ...entry, on_violation: "warn" } : entry;
  });
}

/** `ref`, `source` and `config`. */
function relationFunctions(
  { relations, target }: DbtProject,
): Record<string, (...args: unknown[]) => string> {
  return {
    ref: (...args) => {
      const name = String(args.findLast((arg) => !isMapping(arg)));
      const { v, version = v } = fieldsIn(args.at(-1));
      const table = isEmpty(version) ? name : `${name}_v${version}`;
      const assumed = { catalog: target.database, schema: target.schema, name: table, label: name };
      return readable(relations.get(refKey(name, version)) ?? assumed);
    },
    source: (source, table) =>
      readable(
        relations.get(sourceKey(source, table)) ??
          skip(`The project has no source ${source}.${table}.`),
      ),
    config: () => "",
  };
}

/** The table's full name, unless it has none to read. */
function readable(relation: Relation | undefined): string {
  if (relation?.obstacle) throw relation.obstacle;
  return fullName(relation ?? skip("The table that it tests is not in the manifest."));
}

function ruleFor(macro: string, project: DbtProject): Rules[string] {
  const [name, namespace] = macro.split(".").reverse();
  const isOwn = namespace === project.name || (!namespace && project.macros.has(`test_${name}`));
  if (isOwn) skip(`${name} is the project's own macro.`);
  if (isRedefined(`test_${name}`, project, namespace !== undefined)) {
    skip(`The project redefines ${macro} with its own macro.`);
  }
  return RULES.get(macro) ?? skip(`There is no rule for ${macro}.`);
}

/** dbt prefers a project's `default__x`, or its `<adapter>__x`, to the original. */
function isRedefined(macro: string, project: DbtProject, isQualified = false): boolean {
  const prefixes = ["default__", `${project.target.type}__`, ...isQualified ? [] : [""]];
  if (project.target.type === "databricks") prefixes.push("spark__");
  return prefixes.some((prefix) => project.macros.has(prefix + macro));
}

/** Such as `orders_id_not_null`. An expression lends its first words. */
function testName({ name, isNamed, on, body }: DbtTest): string {
  if (!on || (isNamed && name.includes(on.label))) return name;
  if (body.kind !== "generic") return `${on.label}_${body.kind}`;
  if (isNamed) return `${on.label}_${name}`;
  const { column_name, expression } = body.args;
  const rule = body.macro.replace(/^\w+\.(expect_)?(column_values_to_|column_|table_)?/, "")
    .replace(/^(unique_combination|compound_columns).*/, "unique");
  const words = plainWord(column_name ? `${column_name} ${rule}` : String(expression ?? rule));
  return `${on.label}_${`${words}_`.match(/^(.{1,60})_/)?.[1] ?? rule}`;
}
