import { command, type Given } from "../arguments.ts";
import { openProject, printSummary, PROJECT_OPTIONS } from "../project.ts";

const OPTIONS = {
  "include-tests": { help: "Validate the tests. Without it they are held back." },
  ...PROJECT_OPTIONS,
} as const;

export default command({ options: OPTIONS, execute });

async function execute(options: Given<typeof OPTIONS>): Promise<number> {
  printSummary(await openProject(options, options["include-tests"] ?? false), "validated");
  return 0;
}
