import { join } from "node:path";
import { exists } from "../../project/files.ts";
import { command, type Given } from "../arguments.ts";
import { createFiles } from "../new_files.ts";
import { CONVENIENCES, scaffold } from "../scaffold.ts";

const OPTIONS = {
  project: { value: "DIR", help: "The same as DIR." },
} as const;

export default command({ operands: ["[DIR]"], options: OPTIONS, execute });

function execute({ project }: Given<typeof OPTIONS>, operand?: string): number {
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
