import { resolve } from "node:path";
import { DefinitionError, formatDiagnostic } from "../../dsl/source/diagnostic.ts";
import { Problems } from "../../dsl/source/located.ts";
import { writtenFlowgroups } from "../../dsl/resolve/written.ts";
import { writeYaml } from "../../dsl/source/yaml.ts";
import { typescriptModule } from "../../generators/typescript.ts";
import { exists, readDocuments, YAML_FILE } from "../../project/files.ts";
import { importDocuments } from "../../project/modules.ts";
import { command, type Given, UsageError } from "../arguments.ts";
import { createFiles } from "../new_files.ts";

const OPTIONS = {
  project: { value: "DIR", help: "Where to look for FILE after the working folder." },
  output: { short: "o", value: "FILE", help: "Write to this new file." },
} as const;

export default command({ operands: ["FILE"], options: OPTIONS, execute });

async function execute(
  { project = ".", output }: Given<typeof OPTIONS>,
  operand: string,
): Promise<number> {
  const isYaml = YAML_FILE.test(operand);
  if (!isYaml && !/\.ts$/i.test(operand)) {
    throw new UsageError("Name a .yaml or .ts file to convert.");
  }
  const root = [".", project].map((folder) => resolve(folder)).find((folder) =>
    exists(resolve(folder, operand))
  );
  if (!root) throw new DefinitionError(`${resolve(operand)} does not exist.`);

  const problems = new Problems();
  const documents = isYaml
    ? readDocuments(root, operand)
    : (await importDocuments(root, [operand], [], problems)).get(operand) ?? [];
  const flowgroups = writtenFlowgroups(documents, problems);
  for (const warning of problems.settle()) console.error(formatDiagnostic(warning));
  if (flowgroups.length === 0) throw new DefinitionError(`${operand} holds no flowgroup.`);

  const text = isYaml ? typescriptModule(flowgroups) : writeYaml(flowgroups);
  if (output) createFiles(".", [{ path: output, text }]);
  else console.log(text.slice(0, -1));
  return 0;
}
