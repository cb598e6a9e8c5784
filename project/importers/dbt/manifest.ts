// Reads the `manifest.json` that `dbt parse` writes.
import { DefinitionError } from "../../../dsl/source/diagnostic.ts";
import { childOf, isMapping } from "../../../dsl/source/located.ts";
import { DEFAULT_CATALOG } from "../findings.ts";
import {
  type DbtProject,
  type DbtTest,
  type Fields,
  fieldsIn,
  hasLimit,
  listIn,
  obstacleOf,
  refKey,
  type Relation,
  sourceKey,
  unquoted,
} from "./project.ts";
import { dbtName } from "./properties.ts";

/** A text in JavaScript cannot be much longer. */
const MAX_MB = 500;
/** Numbers that JavaScript would print differently from Python, such as 1.0. */
const FRAGILE_NUMBER = /^-?(\d+\.0|\d{16,})$/;
const TESTED = /\b(ref|source)\('([^']*)'(?:, *(?:version=)?'([^']*)')?\)/;

/** `settings` is the project's `dbt_project.yml`, for the variables that a manifest lacks. */
export function readManifest(path: string, settings: Fields | undefined): DbtProject {
  const manifest = parseManifest(path);
  const entriesOf = (key: string): Fields[] =>
    Object.values(fieldsIn(manifest[key])).flat().map(fieldsIn);
  const { project_name, adapter_type } = fieldsIn(manifest.metadata);
  const disabled = new Set(entriesOf("disabled"));
  const nodes = [...entriesOf("nodes"), ...entriesOf("sources"), ...disabled];
  const name = String(project_name ?? settings?.name ?? nodes[0]?.package_name ?? "dbt");
  const isEnabled = (node: Fields): boolean =>
    !disabled.has(node) && childOf(node.config, "enabled") !== false;
  const ofType = (...types: string[]): Fields[] =>
    nodes.filter((node) => types.includes(String(node.resource_type)));

  const relations = new Map<string, Relation>();
  const tests: DbtTest[] = [];
  const tables = ofType("model", "seed", "snapshot", "source");
  for (const node of tables) {
    const relation = relationOf(node, isEnabled(node));
    const keys = node.source_name ? [sourceKey(node.source_name, node.name)] : [
      refKey(node.name, node.version),
      ...String(node.version) === String(node.latest_version) ? [refKey(node.name)] : [],
    ];
    for (const key of keys) if (!relations.has(key)) relations.set(key, relation);
    const freshness = fieldsIn(node.freshness);
    if (node.source_name && hasLimit(freshness)) {
      tests.push({
        ...common(node),
        name: `source_freshness_${node.source_name}_${node.name}`,
        config: { tags: node.tags },
        on: relation,
        body: { kind: "freshness", args: { ...freshness, loaded_at_field: node.loaded_at_field } },
      });
    }
  }
  for (const node of ofType("test")) tests.push(testOf(node, isEnabled(node), relations));

  const home = tables.find((node) => !node.source_name && !childOf(node.config, "schema")) ??
    tables[0] ?? {};
  const adapter = typeof adapter_type === "string" ? adapter_type : undefined;
  const macros = entriesOf("macros").filter((macro) => macro.package_name === name);
  return {
    name,
    adapter,
    target: {
      type: adapter ?? "databricks",
      database: String(home.database ?? DEFAULT_CATALOG),
      schema: String(home.schema ?? name),
    },
    settings: settings?.name === name ? [settings] : [],
    macros: new Set(macros.map((macro) => String(macro.name))),
    relations,
    tests,
    notes: [`Read ${path}. Run dbt parse first, if the project has changed since.`],
  };
}

function parseManifest(path: string): Fields {
  const refuse = (problem: string): never => {
    throw new DefinitionError(
      `${path} ${problem}. Name a dbt project's folder, or the manifest.json in its target folder.`,
    );
  };
  if (Deno.statSync(path).size > MAX_MB * 2 ** 20) refuse(`is over the limit of ${MAX_MB} MB`);
  const text = new TextDecoder().decode(Deno.readFileSync(path));
  const keepSpelling = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === "number" && FRAGILE_NUMBER.test(context?.source ?? "")
      ? context?.source
      : value;
  let manifest: unknown;
  try {
    // A reviver makes parsing several times slower.
    const isNeeded = /"(values|value_set)":\s*\[[^\]]*(\d\.0\b|\d{16})/.test(text);
    manifest = JSON.parse(text, isNeeded ? keepSpelling : undefined);
  } catch (error) {
    refuse(`is not valid JSON: ${(error as Error).message.split("\n")[0]}`);
  }
  const version = childOf(childOf(manifest, "metadata"), "dbt_schema_version");
  const isManifest = /\/manifest\//.test(String(version)) && isMapping(childOf(manifest, "nodes"));
  return isManifest ? fieldsIn(manifest) : refuse("is not a dbt manifest");
}

function common(node: Fields): Pick<DbtTest, "place" | "package"> {
  return { place: String(node.original_file_path), package: String(node.package_name) };
}

function relationOf(node: Fields, isEnabled: boolean): Relation {
  const label = node.version ? `${node.name}_v${node.version}` : String(node.name);
  return {
    label,
    catalog: unquoted(node.database ?? DEFAULT_CATALOG),
    schema: unquoted(node.schema),
    name: unquoted(node.identifier ?? node.alias ?? node.name),
    obstacle: obstacleOf(label, isEnabled, childOf(node.config, "materialized")),
  };
}

function testOf(node: Fields, enabled: boolean, relations: DbtProject["relations"]): DbtTest {
  const config = fieldsIn(node.config);
  const test = {
    ...common(node),
    name: String(node.name),
    description: String(node.description ?? ""),
    config: { ...config, enabled, tags: [...listIn(config.tags), ...listIn(node.tags)] },
  };
  if (!node.test_metadata) {
    return {
      ...test,
      body: { kind: "singular", sql: String(node.raw_code ?? node.raw_sql ?? "") },
    };
  }
  const { name, namespace, kwargs } = fieldsIn(node.test_metadata);
  const { model, ...args } = fieldsIn(kwargs);
  const macro = namespace ? `${namespace}.${name}` : String(name);
  const [, kind, first, second] = String(model).match(TESTED) ?? [];
  const on = relations.get(kind === "source" ? sourceKey(first, second) : refKey(first, second));
  const derived = kind === "source"
    ? dbtName(macro, {}, second, first)
    : dbtName(macro, {}, on?.label ?? first);
  return {
    ...test,
    on,
    isNamed: !test.name.startsWith(derived),
    body: { kind: "generic", macro, args },
  };
}
