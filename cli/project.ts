// What the commands that read a project share.
import { DefinitionError, formatDiagnostic, plural } from "../dsl/source/diagnostic.ts";
import { Problems } from "../dsl/source/located.ts";
import { checkPipelineSizes } from "../dsl/resolve/pipeline_sizes.ts";
import type { Resolved } from "../dsl/resolve/resolve.ts";
import { loadProject, type Project } from "../project/load.ts";
import { findProject } from "../project/settings.ts";
import type { Given } from "./arguments.ts";
import { annotate } from "./github.ts";
import { aligned, colored } from "./terminal.ts";

export const DEFAULT_ENV = "dev";

export const PROJECT_OPTIONS = {
  project: { value: "DIR", help: "The project. Default: the nearest one upward." },
  env: { short: "e", value: "NAME", help: `The environment. Default: ${DEFAULT_ENV}.` },
  pipeline: {
    short: "p",
    value: "NAME",
    multiple: true,
    help: "Only this pipeline. May be repeated.",
  },
  strict: { help: "Treat warnings as errors." },
} as const;

/** Loads the project and prints its warnings. `check` may find more problems in it. */
export async function openProject(
  { project: named, env = DEFAULT_ENV, pipeline: pipelines, strict }: Given<typeof PROJECT_OPTIONS>,
  includeTests: boolean,
  check?: (project: Project, problems: Problems) => unknown,
): Promise<Project> {
  const root = findProject(named);
  const problems = new Problems();
  try {
    const project = await loadProject({ root, env, includeTests, pipelines });
    project.warnings.forEach((warning) => problems.diagnostics.push(warning));
    await check?.(project, problems);
    const warnings = problems.settle();
    if (warnings.length > 0) console.error(warnings.map(formatDiagnostic).join("\n"));
    annotate(root, warnings);
    if (warnings.length === 0 || !strict) return project;
    throw new DefinitionError(
      `--strict turns ${plural(warnings.length, "warning")} into a failure.`,
    );
  } catch (error) {
    if (error instanceof DefinitionError) annotate(root, error.diagnostics);
    throw error;
  }
}

/** Only what is deployed has these limits. */
export function checkSizes({ flowgroups, reporting }: Project, problems: Problems): void {
  checkPipelineSizes(flowgroups, problems, { hasReporting: reporting !== undefined });
}

/** A line a pipeline, the totals, and what was left out. */
export function printSummary(
  { flowgroups, excluded }: Project,
  verb: string,
  details: string[] = [],
): void {
  const total = (groups: readonly Resolved[], count: (group: Resolved) => number): number =>
    groups.reduce((sum, group) => sum + count(group), 0);
  const tests = (groups: readonly Resolved[]): string =>
    plural(total(groups, ({ actions }) => actions.length), "test");
  const heldBack = total(flowgroups, (group) => group.heldBack);
  const leftToLhp = total(flowgroups, (group) => group.lhpActions.length);
  const withTests = flowgroups.filter((group) => group.actions.length + group.heldBack > 0);
  const pipelines = Map.groupBy(withTests, ({ pipeline }) => pipeline);
  const lines = [
    ...aligned([...pipelines].map(([name, groups]) => [name, tests(groups)])).map((line) =>
      `${colored("green", "✓")} ${line}`
    ),
    [`${plural(pipelines.size, "pipeline")} ${verb}`, tests(flowgroups), ...details].join(" · "),
  ];
  if (heldBack > 0) lines.push(`${plural(heldBack, "test")} held back: add --include-tests.`);
  if (leftToLhp > 0) {
    lines.push(
      `${plural(leftToLhp, "action")} (load, transform, write) left to Lakehouse Plumber.`,
    );
  }
  if (excluded.length > 0) {
    lines.push(`${plural(excluded.length, "file")} left out by the include patterns in lhp.yaml.`);
  }
  console.log(lines.join("\n"));
}
