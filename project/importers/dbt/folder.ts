// Reads a dbt project from its files, without dbt.
import { join } from "node:path";
import { plural } from "../../../dsl/source/diagnostic.ts";
import { childOf, Problems } from "../../../dsl/source/located.ts";
import { entriesIn, exists, readDocument } from "../../files.ts";
import { attempt, DEFAULT_CATALOG } from "../findings.ts";
import { Jinja } from "./jinja.ts";
import { type Reading, readModels } from "./models.ts";
import { Package, SETTINGS_FILE } from "./package.ts";
import {
  type DbtProject,
  type DbtTest,
  type Fields,
  fieldsIn,
  type Relation,
  type Surroundings,
} from "./project.ts";
import { merged, testsOf } from "./properties.ts";
import { readSource } from "./sources.ts";

const TEST_SECTIONS = ["tests", "data_tests"];
const NAMING_MACRO = /^(default__)?(generate_(schema|alias|database)_name|ref|source)$/;

export function readFolder(root: string, project: Package): DbtProject {
  const installed = String(project.settings["packages-install-path"] ?? "dbt_packages");
  const packages = entriesIn(join(root, installed)).map(({ name }) => `${installed}/${name}`)
    .filter((folder) => exists(join(root, folder, SETTINGS_FILE)))
    .map((folder) => new Package(root, folder, project));
  const { name = "dev", type: adapter } = profileOf(root, project.settings);
  const surroundings = {
    target: {
      name,
      type: adapter ?? "databricks",
      database: DEFAULT_CATALOG,
      schema: project.name,
    },
    settings: [project, ...packages].map(({ settings }) => settings),
  };

  const problems = new Problems();
  const relations = new Map<string, Relation>();
  const undefinedModels = new Set<string>();
  const tests = [...packages, project].flatMap((from) => {
    const jinja = new Jinja(surroundings, from.name);
    const { target } = surroundings;
    return testsIn({ from, jinja, target, problems, relations, undefinedModels }, surroundings);
  });
  problems.settle();

  const macros = macrosOf(project);
  const naming = [...macros].filter((macro) => NAMING_MACRO.test(macro));
  const notes = [
    `There is no manifest, so names follow dbt's defaults, and Jinja saw the target "${name}" ` +
    `on ${surroundings.target.type}.`,
  ];
  if (naming.length > 0) {
    notes.push(
      `The project defines ${
        naming.join(", ")
      }. Check the tables' names, or run dbt parse and import again.`,
    );
  }
  if (undefinedModels.size > 0) {
    notes.push(
      `No file defines ${plural(undefinedModels.size, "model")}, such as ${
        [...undefinedModels][0]
      }. ` +
        "dbt would ignore their tests, which are imported all the same.",
    );
  }
  return { ...surroundings, name: project.name, adapter, macros, relations, tests, notes };
}

/** Only the default target's name and adapter, and only from a `profiles.yml` in the project. */
function profileOf(root: string, { profile }: Fields): { name?: string; type?: string } {
  const file = "profiles.yml";
  const profiles = exists(join(root, file)) ? readDocument(root, file, "python")?.value : {};
  const { target, outputs } = fieldsIn(childOf(profiles, String(profile)));
  const output = childOf(outputs, String(target)) ?? Object.values(fieldsIn(outputs))[0];
  const [name, type] = [target, childOf(output, "type")]
    .map((word) => typeof word === "string" && /^[\w-]+$/.test(word) ? word : undefined);
  return { name, type };
}

function macrosOf(project: Package): Set<string> {
  const files = [...project.files("macro", /\.sql$/), ...project.files("test", /\.sql$/)];
  return new Set(files.flatMap((file) => {
    const code = project.text(file).replace(/\{#.*?#\}/gs, "");
    return [...code.matchAll(/\{%[-+]?\s*(macro|test)\s+(\w+)/g)]
      .map(([, kind, name]) => kind === "test" ? `test_${name}` : name);
  }));
}

function testsIn(reading: Reading, surroundings: Surroundings): DbtTest[] {
  const { from, problems } = reading;
  const documents = from.documents();
  const sources = documents.flatMap(({ file, document }) => {
    problems.entriesOf(document);
    return problems.itemsOf(document.at("sources"))
      .flatMap((entry) => readSource(entry, file, reading)).map((table) => ({ ...table, file }));
  });
  const generic = [...readModels(reading, documents), ...sources].flatMap((table) =>
    testsOf(table, problems).map((test) => ({
      ...test,
      package: from.name,
      config: from.config(TEST_SECTIONS, [...table.file.folders, test.name], test.config),
    }))
  );

  const properties = documents.flatMap(({ document }) =>
    problems.itemsOf(document.at("data_tests")).map(({ value }) => fieldsIn(value))
  );
  const singular = from.files("test", /\.sql$/)
    .filter(({ folders }) => folders[0] !== "generic" && folders[0] !== "fixtures")
    .map((file): DbtTest => {
      const sql = from.text(file);
      const { config, description } = properties.find(({ name }) => name === file.stem) ?? {};
      const own = configCalls(sql, surroundings, from.name);
      return {
        name: file.stem,
        place: `${file.path}:1:1`,
        package: from.name,
        description: String(description ?? ""),
        config: from.config(TEST_SECTIONS, [...file.folders, file.stem], config, own),
        body: { kind: "singular", sql },
      };
    });
  return [...generic, ...sources.flatMap(({ freshness }) => freshness ?? []), ...singular];
}

/** What a singular test passes to `config`, as far as it can be rendered. */
function configCalls(sql: string, surroundings: Surroundings, packageName: string): Fields {
  const calls: unknown[] = [];
  const config = (fields: unknown): string => (calls.push(fields), "");
  const jinja = new Jinja(surroundings, packageName, { config, ref: String, source: String });
  attempt(() => jinja.text(sql));
  return merged(...calls);
}
