// The bundle and the git repository that a project is part of.
import { dirname, join, resolve } from "node:path";
import { exists } from "../project/files.ts";

/** The bundle's main file. */
export function findBundle(folder: string): string | undefined {
  const found = findUpward(folder, ["databricks.yml", "databricks.yaml", ".git"]);
  // What lies outside the repository differs from one checkout to the next.
  return found?.endsWith(".git") ? undefined : found;
}

/** The repository's top folder. */
export function findRepository(folder: string): string | undefined {
  const found = findUpward(folder, [".git"]);
  return found && dirname(found);
}

function findUpward(start: string, names: readonly string[]): string | undefined {
  for (let folder = resolve(start);; folder = dirname(folder)) {
    if (Deno.permissions.querySync({ name: "read", path: folder }).state !== "granted") return;
    const found = names.map((name) => join(folder, name)).find(exists);
    if (found || folder === dirname(folder)) return found;
  }
}
