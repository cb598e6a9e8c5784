import { join, resolve } from "node:path";
import { findProject } from "../../project/settings.ts";
import { inferDefinitions } from "../../runner/infer/infer.ts";
import { command, type Given } from "../arguments.ts";
import { createFiles } from "../new_files.ts";

const OPTIONS = {
  project: { value: "DIR", help: "The project. Default: the nearest one upward." },
  data: { value: "DIR", help: "The sample data. Default: the project's data/." },
  output: { short: "o", value: "DIR", help: "Default: the project's pipelines/." },
} as const;

export default command({ options: OPTIONS, execute });

async function execute({ project, data, output }: Given<typeof OPTIONS>): Promise<number> {
  const inProject = (folder: string): string => join(findProject(project), folder);
  const files = await inferDefinitions(resolve(data ?? inProject("data")));
  createFiles(output ?? inProject("pipelines"), files);
  return 0;
}
