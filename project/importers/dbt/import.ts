// Imports a dbt project: from its manifest if there is one, and else from its files.
import { basename, dirname, join } from "node:path";
import { DefinitionError } from "../../../dsl/source/diagnostic.ts";
import { exists, ifFound } from "../../files.ts";
import { findingOf, type Import } from "../findings.ts";
import { readFolder } from "./folder.ts";
import { readManifest } from "./manifest.ts";
import { Package, SETTINGS_FILE } from "./package.ts";
import type { DbtProject } from "./project.ts";
import { translate } from "./translate.ts";

export function importDbt(source: string): Import {
  const project = readProject(source);
  const { name, target, relations, notes } = project;
  const findings = project.tests.map((test) =>
    findingOf(
      { name: test.name, place: test.place, table: test.on },
      () => translate(test, project),
    )
  );
  const home = { catalog: target.database, schema: target.schema };
  return { name, findings, schemas: [home, ...relations.values()], notes };
}

function readProject(source: string): DbtProject {
  const packageIn = (folder: string): Package | undefined =>
    exists(join(folder, SETTINGS_FILE)) ? new Package(folder) : undefined;
  const info = ifFound(() => Deno.statSync(source));
  if (!info) throw new DefinitionError(`${source} does not exist.`);
  if (basename(source) === SETTINGS_FILE) return readProject(dirname(source));
  if (info.isFile) return readManifest(source, packageIn(join(source, "../.."))?.settings);

  const project = packageIn(source);
  const target = project ? String(project.settings["target-path"] ?? "target") : ".";
  const manifest = join(source, target, "manifest.json");
  if (exists(manifest)) {
    return readManifest(manifest, (project ?? packageIn(join(source, "..")))?.settings);
  }
  if (project) return readFolder(source, project);
  throw new DefinitionError(`${source} is not a dbt project: it has no ${SETTINGS_FILE}.`);
}
