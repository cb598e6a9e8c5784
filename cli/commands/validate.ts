import type { Arguments } from "../arguments.ts";
import { openProject, printSummary } from "../project.ts";

export async function execute(args: Arguments): Promise<number> {
  printSummary(await openProject(args, args["include-tests"] ?? false), "validated");
  return 0;
}
