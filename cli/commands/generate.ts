import { join, relative } from "node:path";
import { outputPath } from "../../dsl/resolve/collisions.ts";
import { plural } from "../../dsl/source/diagnostic.ts";
import { bundleFiles } from "../../generators/bundle.ts";
import { flowgroupFile, type GeneratedFile } from "../../generators/lakeflow/flowgroup_file.ts";
import { absolute } from "../../project/files.ts";
import type { Project } from "../../project/load.ts";
import { command, type Given } from "../arguments.ts";
import { type Change, compare, synchronize } from "../output_folder.ts";
import { checkSizes, DEFAULT_ENV, openProject, printSummary, PROJECT_OPTIONS } from "../project.ts";
import { findBundle } from "../surroundings.ts";
import { printable } from "../terminal.ts";

const OPTIONS = {
  "include-tests": { help: "Generate the tests. Without it they are held back." },
  ...PROJECT_OPTIONS,
  output: { short: "o", value: "DIR", help: "Default: the project's generated/<env>/." },
  check: { help: "Write nothing: show the diff, and exit 1 if there is one." },
  watch: { help: "Start again whenever a file changes." },
} as const;

export default command({ options: OPTIONS, execute });

async function execute(options: Given<typeof OPTIONS>): Promise<number> {
  const project = await openProject(options, options["include-tests"] ?? false, checkSizes);
  const env = options.env ?? DEFAULT_ENV;
  const { root, flowgroups } = project;
  const files = await filesOf(project, env);
  const folder = absolute(options.output ?? join(root, "generated", env));
  const shown = relative(Deno.cwd(), folder).replace(/^\.\..*/s, () => folder) || ".";
  const heldBack = flowgroups.filter(({ heldBack }) => heldBack > 0).map(outputPath);
  const output = { root, folder, files, heldBack, pipelines: options.pipeline };

  const { changes, doubtful } = options.check ? compare(output) : synchronize(output);
  for (const path of doubtful) {
    const file = printable(join(shown, path));
    console.error(
      `warning: ${file} stays, since it may be a copy or another project's. ` +
        "If it is stale output of Plumbline 0.1, delete it, or its pipeline will run it.",
    );
  }
  if (options.check) {
    if (changes.length > 0) return await printDrift(changes, shown);
    printSummary(project, "checked", [`${plural(files.length, "file")} up to date in ${shown}`]);
    return 0;
  }
  const removed = changes.filter(({ after }) => after === undefined);
  for (const { path } of removed) console.log(`removed ${printable(join(shown, path))}`);
  printSummary(project, "generated", [
    `${plural(files.length, "file")} in ${shown}`,
    ...removed.length > 0 ? [`${plural(removed.length, "stale file")} removed`] : [],
  ]);
  return 0;
}

async function filesOf(
  { root, flowgroups, reporting }: Project,
  env: string,
): Promise<GeneratedFile[]> {
  const files = flowgroups.filter(({ actions }) => actions.length > 0)
    .map((each) => flowgroupFile(each, { hasReporting: reporting !== undefined }));
  if (findBundle(root)) files.push(...bundleFiles(flowgroups, env));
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
