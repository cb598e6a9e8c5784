import { join, relative, resolve } from "node:path";
import { plural } from "../../dsl/source/diagnostic.ts";
import { flowgroupFile, type GeneratedFile } from "../../generators/lakeflow/flowgroup_file.ts";
import type { Project } from "../../project/load.ts";
import { command, type Given } from "../arguments.ts";
import { type Change, findChanges, synchronize } from "../output_folder.ts";
import { DEFAULT_ENV, openProject, printSummary, PROJECT_OPTIONS } from "../project.ts";

const OPTIONS = {
  "include-tests": { help: "Generate the tests. Without it they are held back." },
  ...PROJECT_OPTIONS,
  output: { short: "o", value: "DIR", help: "Default: the project's generated/<env>/." },
  check: { help: "Write nothing: show the diff, and exit 1 if there is one." },
  watch: { help: "Start again whenever a file changes." },
} as const;

export default command({ options: OPTIONS, execute });

async function execute(options: Given<typeof OPTIONS>): Promise<number> {
  const project = await openProject(options, options["include-tests"] ?? false);
  const files = await filesOf(project);
  const folder = resolve(
    options.output ?? join(project.root, "generated", options.env ?? DEFAULT_ENV),
  );
  const shown = relative(Deno.cwd(), folder).replace(/^\.\..*/s, () => folder) || ".";

  if (options.check) {
    const changes = findChanges(folder, files, options.pipeline);
    if (changes.length > 0) return await printDrift(changes, shown);
    printSummary(project, "checked", [`${plural(files.length, "file")} up to date in ${shown}`]);
    return 0;
  }
  const removed = synchronize(folder, files, options.pipeline).filter(({ after }) =>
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
