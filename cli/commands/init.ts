import { join } from "node:path";
import { exists } from "../../project/files.ts";
import type { Arguments } from "../arguments.ts";
import { createFiles } from "../new_files.ts";
import { CONVENIENCES, scaffold } from "../scaffold.ts";

export function execute({ operand, project }: Arguments): number {
  const folder = operand ?? project ?? ".";
  const conveniences = Object.entries(CONVENIENCES).filter(([path]) => !exists(join(folder, path)));
  createFiles(
    folder,
    [...Object.entries(scaffold()), ...conveniences].map(([path, text]) => ({ path, text })),
  );
  const where = folder === "." ? "" : `, in ${folder}`;
  console.log(
    `\nNext${where}:\n  deno task run\n  deno task generate --include-tests`,
  );
  return 0;
}
