import { join } from "node:path";
import type { Arguments } from "../arguments.ts";
import { createFiles, exists } from "../new_files.ts";
import { CONVENIENCES, scaffold } from "../scaffold.ts";

export function execute({ operand, project }: Arguments): number {
  const folder = operand ?? project ?? ".";
  const conveniences = Object.entries(CONVENIENCES).filter(([path]) => !exists(join(folder, path)));
  createFiles(
    folder,
    [...Object.entries(scaffold()), ...conveniences].map(([path, text]) => ({ path, text })),
  );
  console.log(
    `\nNext${
      folder === "." ? "" : `, in ${folder}`
    }:\n  deno task run\n  deno task generate --include-tests`,
  );
  return 0;
}
