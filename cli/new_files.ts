import { dirname, resolve } from "node:path";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import type { GeneratedFile } from "../generators/lakeflow/flowgroup_file.ts";
import { exists } from "../project/files.ts";

/** Writes files that the user will own: all of them, or none if one exists. */
export function createFiles(
  folder: string,
  files: readonly GeneratedFile[],
  announce = (path: string): void => console.log(`wrote ${path}`),
): void {
  const taken = files.map(({ path }) => resolve(folder, path)).filter(exists);
  if (taken.length > 0) {
    throw new DefinitionError(
      `Nothing was written, because it would overwrite:\n  ${taken.join("\n  ")}`,
    );
  }
  for (const { path, text } of files) {
    Deno.mkdirSync(dirname(resolve(folder, path)), { recursive: true });
    Deno.writeTextFileSync(resolve(folder, path), text, { createNew: true });
    announce(resolve(folder, path));
  }
}
