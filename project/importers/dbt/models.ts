// Where a folder's models, seeds and snapshots are built, by dbt's default rules.
import { isEmpty, type Located, type Problems } from "../../../dsl/source/located.ts";
import { attempt, LeftOut } from "../findings.ts";
import type { Jinja } from "./jinja.ts";
import type { Package, PackageFile } from "./package.ts";
import {
  type Fields,
  fieldsIn,
  listIn,
  obstacleOf,
  refKey,
  type Relation,
  type Surroundings,
  unquoted,
} from "./project.ts";
import type { Described } from "./properties.ts";

export interface Reading {
  readonly from: Package;
  readonly jinja: Jinja;
  readonly target: Surroundings["target"];
  readonly problems: Problems;
  readonly relations: Map<string, Relation>;
  /** The models that YAML describes and no file defines. */
  readonly undefinedModels: Set<string>;
}

const SECTIONS = { models: /\.(sql|py)$/, seeds: /\.csv$/, snapshots: /\.sql$/ };

interface Definition {
  readonly file: PackageFile;
  readonly code: string;
}

/** Adds every model to `relations`, and gives those that YAML describes. */
export function readModels(
  reading: Reading,
  documents: ReturnType<Package["documents"]>,
): (Described & { file: PackageFile })[] {
  const { from, problems, relations } = reading;
  return Object.entries(SECTIONS).flatMap(([section, extension]) => {
    const definitions = definitionsIn(from, section, extension);
    const define = (name: string, label: string, stem: string, ...configs: unknown[]): Relation => {
      const { file, code = "" } = definitions.get(stem) ?? definitions.get(name) ?? {};
      if (!file && section !== "snapshots") reading.undefinedModels.add(label);
      const path = [...file?.folders ?? [], name];
      return relationOf(label, from.config([section], path, ...configs, configIn(code)), reading);
    };
    const described = documents.flatMap(({ file, document }) =>
      problems.itemsOf(document.at(section)).flatMap((entry) => {
        const { name: written, config, latest_version } = problems.entriesOf(entry);
        const name = String(written);
        if (isEmpty(written)) problems.error(entry, 'This entry needs a "name".');
        const columns = problems.itemsOf(entry.at("columns"));
        const versions = problems.itemsOf(entry.at("versions"));
        if (versions.length === 0) {
          const relation = define(name, name, name, config);
          relations.set(refKey(name), relation);
          return { file, relation, entry, columns };
        }
        const latest = latest_version ?? Math.max(...versions.map((v) => Number(v.at("v").value)));
        return versions.map((version) => {
          const { v, defined_in, config: own, tests, data_tests } = fieldsIn(version.value);
          const label = `${name}_v${v}`;
          const relation = define(name, label, String(defined_in ?? label), config, own);
          relations.set(refKey(name, v), relation);
          if (String(v) === String(latest)) relations.set(refKey(name), relation);
          return {
            file,
            relation,
            entry: tests ?? data_tests ? version : entry,
            columns: columnsOf(problems.itemsOf(version.at("columns")), columns),
          };
        });
      })
    );
    for (const name of definitions.keys()) {
      if (!relations.has(refKey(name))) relations.set(refKey(name), define(name, name, name));
    }
    return described;
  });
}

function definitionsIn(from: Package, section: string, extension: RegExp): Map<string, Definition> {
  const kind = section.slice(0, -1) as "model" | "seed" | "snapshot";
  return new Map(
    from.files(kind, extension).flatMap((file): [string, Definition][] => {
      const code = kind === "seed" ? "" : from.text(file).replace(/\{#.*?#\}/gs, "");
      if (kind !== "snapshot") return [[file.stem, { file, code }]];
      const blocks = code.matchAll(/\{%-?\s*snapshot\s+(\w+)(.*?)endsnapshot/gs);
      return [...blocks].map(([, name, code]) => [name, { file, code }]);
    }),
  );
}

/** A version has its own columns, and those of the model that it includes. */
function columnsOf(listed: readonly Located[], inherited: readonly Located[]): Located[] {
  const nameOf = (column: Located): unknown => column.at("name").value;
  const own = listed.filter(nameOf);
  const { include = "all", exclude } = fieldsIn(listed.find((each) => !nameOf(each))?.value);
  const kept = inherited.filter((column) =>
    (!Array.isArray(include) || include.includes(nameOf(column))) &&
    ![...listIn(exclude), ...own.map(nameOf)].includes(nameOf(column))
  );
  return [...kept, ...own];
}

/** The arguments of `config(…)`, each as Jinja of its own, since most need macros that we lack. */
function configIn(code: string): Fields {
  const start = code.match(/(?:\{\{-?\s*|dbt\.)config\s*\(/);
  if (!start) return {};
  const text = code.slice(start.index! + start[0].length);
  const config: Record<string, string> = {};
  let [depth, from] = [0, 0];
  for (
    const { 0: mark, index } of text.matchAll(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[()[\]{},]/gs)
  ) {
    if (depth === 0 && (mark === "," || mark === ")")) {
      const [, key, value] = text.slice(from, index).match(/^\s*(\w+)\s*=(.*)$/s) ?? [];
      if (key) config[key] = `{{ ${value} }}`;
      if (mark === ")") break;
      from = index + 1;
    } else if ("([{".includes(mark)) depth++;
    else if (")]}".includes(mark)) depth--;
  }
  return config;
}

function relationOf(label: string, config: Fields, { jinja, target }: Reading): Relation {
  const custom = placeName(jinja, config.schema, label);
  const schema = custom ? `${target.schema}_${custom}` : target.schema;
  const database = config.database ?? config.catalog ?? config.target_database;
  return {
    label,
    catalog: placeName(jinja, database, label) ?? target.database,
    schema: placeName(jinja, config.target_schema, label) ?? schema,
    ...tableOf(label, config.alias, config, jinja),
  };
}

/** A catalog or schema. It becomes a token, so `standIn` will do where its Jinja needs dbt. */
export function placeName(jinja: Jinja, written: unknown, standIn: string): string | undefined {
  const name = attempt(() => jinja.value(written));
  return name instanceof LeftOut ? standIn : unquoted(name ?? "") || undefined;
}

/** A table's name, and why no test can read it. One that may be disabled is taken to be there. */
export function tableOf(
  label: string,
  alias: unknown,
  { enabled = true, materialized }: Fields,
  jinja: Jinja,
): Pick<Relation, "name" | "obstacle"> {
  const isEnabled = attempt(() => jinja.flag(enabled)) !== false;
  const obstacle = obstacleOf(label, isEnabled, attempt(() => jinja.value(materialized)));
  const name = attempt(() => unquoted(jinja.value(alias) ?? "") || label);
  if (typeof name === "string") return { name, obstacle };
  const unknown = new LeftOut(`The table of ${label} has no known name. ${name.message}`);
  return { name: label, obstacle: obstacle ?? unknown };
}
