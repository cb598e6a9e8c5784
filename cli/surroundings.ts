// Where a project stands: in which bundle and git repository, and how far from other folders.
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { exists, ifFound } from "../project/files.ts";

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

/** `path` without links, whether or not it exists yet. */
export function realPath(path: string): string {
  return ifFound(() => Deno.realPathSync(path)) ??
    join(realPath(dirname(resolve(path))), basename(path));
}

/** A relative path that reads the same on every platform. It is empty from a folder to itself. */
export function wayTo(target: string, from: string): string {
  return relative(from, target).replaceAll(sep, "/");
}

function findUpward(start: string, names: readonly string[]): string | undefined {
  for (let folder = resolve(start);; folder = dirname(folder)) {
    if (Deno.permissions.querySync({ name: "read", path: folder }).state !== "granted") return;
    const found = names.map((name) => join(folder, name)).find(exists);
    if (found || folder === dirname(folder)) return found;
  }
}
