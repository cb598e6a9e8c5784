import { join, resolve } from "node:path";
import { findProject } from "../../project/settings.ts";
import { inferDefinitions } from "../../runner/infer/infer.ts";
import type { Arguments } from "../arguments.ts";
import { createFiles } from "../new_files.ts";

export async function execute({ project, data, output }: Arguments): Promise<number> {
  const inProject = (folder: string): string => join(findProject(project), folder);
  const files = await inferDefinitions(resolve(data ?? inProject("data")));
  createFiles(output ?? inProject("pipelines"), files);
  return 0;
}
