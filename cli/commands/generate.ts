import { join, relative, resolve } from "node:path";
import { plural } from "../../dsl/source/diagnostic.ts";
import { flowgroupFile, type GeneratedFile } from "../../generators/lakeflow/flowgroup_file.ts";
import type { Project } from "../../project/load.ts";
import type { Arguments } from "../arguments.ts";
import { type Change, findChanges, synchronize } from "../output_folder.ts";
import { DEFAULT_ENV, openProject, printSummary } from "../project.ts";

export async function execute(args: Arguments): Promise<number> {
  const project = await openProject(args, args["include-tests"] ?? false);
  const files = await filesOf(project);
  const folder = resolve(args.output ?? join(project.root, "generated", args.env ?? DEFAULT_ENV));
  const shown = relative(Deno.cwd(), folder).replace(/^\.\..*/s, () => folder) || ".";

  if (args.check) {
    const changes = findChanges(folder, files, args.pipeline);
    if (changes.length > 0) return await printDrift(changes, shown);
    printSummary(project, "checked", [`${plural(files.length, "file")} up to date in ${shown}`]);
    return 0;
  }
  const removed = synchronize(folder, files, args.pipeline).filter(({ after }) =>
    after === undefined
  );
  printSummary(project, "generated", [
    `${plural(files.length, "file")} in ${shown}`,
    ...removed.length > 0 ? [`${plural(removed.length, "stale file")} removed`] : [],
  ]);
  return 0;
}

async function filesOf({ flowgroups, reporting }: Project): Promise<GeneratedFile[]> {
  const files = flowgroups.filter(({ actions }) => actions.length > 0)
    .map((each) => flowgroupFile(each, { hasReporting: reporting !== undefined }));
  if (!reporting) return files;
  const { hookFiles } = await import("../../generators/lakeflow/reporting/hook.ts");
  return [...files, ...hookFiles(flowgroups, reporting)];
}

async function printDrift(changes: readonly Change[], folder: string): Promise<number> {
  const { createTwoFilesPatch } = await import("npm:diff@10.0.1");
  for (const { path, before, after } of changes) {
    const [from, to] = [before, after].map((text) =>
      text === undefined ? "/dev/null" : `${folder}/${path}`
    );
    // Diffing two large, unlike files is quadratic.
    const patch = createTwoFilesPatch(from, to, before ?? "", after ?? "", "", "", {
      timeout: 2000,
    });
    console.log(
      patch?.replace(/^(Index: .*\n)?=+\n/, "") ??
        `--- ${from}\n+++ ${to}\n(too many changes to show)`,
    );
  }
  console.error(`${plural(changes.length, "file")} out of date. Run generate without --check.`);
  return 1;
}
