// Loads a project: every flowgroup resolved for one environment, or every problem.
import { checkCollisions } from "../dsl/resolve/collisions.ts";
import { DefinitionError, type Diagnostic, quoted, suggestion } from "../dsl/source/diagnostic.ts";
import { type Draft, draftsIn } from "../dsl/resolve/drafts.ts";
import { type Located, Problems } from "../dsl/source/located.ts";
import type { Reporting } from "../dsl/model/reporting.ts";
import { type Resolved, resolveFlowgroup } from "../dsl/resolve/resolve.ts";
import { readYaml } from "../dsl/source/yaml.ts";
import { Blueprints, blueprintUse } from "./lhp/blueprints.ts";
import { discover, MODULE_FILE } from "./discovery.ts";
import { readEnvironment } from "./environment.ts";
import { readDocuments, readText } from "./files.ts";
import { warnOfLhpDifferences } from "./lhp/warnings.ts";
import { readSettings, type Settings } from "./settings.ts";
import { Templates } from "./lhp/templates.ts";

export interface LoadOptions {
  readonly root: string;
  readonly env: string;
  readonly includeTests: boolean;
  /** Only these pipelines. Default: all. */
  readonly pipelines?: readonly string[];
}

export interface Project {
  readonly root: string;
  readonly flowgroups: readonly Resolved[];
  /** The files under `pipelines/` that the patterns in `lhp.yaml` leave out. */
  readonly excluded: readonly string[];
  readonly reporting?: Reporting;
  readonly warnings: readonly Diagnostic[];
}

/** Throws a `DefinitionError` with every problem, if one of them is an error. */
export async function loadProject(
  { root, env, includeTests, pipelines }: LoadOptions,
): Promise<Project> {
  const problems = new Problems();
  const settings = readSettings(root, problems);
  const environment = problems.attempt(() => readEnvironment(root, env, problems));
  const { drafts, excluded } = await readDrafts(root, settings, problems);
  if (!environment) {
    // Reading on finds the syntax errors, which need no tokens.
    drafts.toArray();
    throw new DefinitionError(problems.diagnostics);
  }

  const isChosen = (pipeline: string): boolean => !pipelines || pipelines.includes(pipeline);
  const scope = {
    problems,
    tokens: environment.tokens,
    layout: settings.layout,
    includesTestsOf: (pipeline: string): boolean => includeTests && isChosen(pipeline),
  };
  const templates = new Templates(root, problems, includeTests);
  const all: Resolved[] = [];
  for (const draft of drafts) {
    const use = draft.fields.get("use_template");
    all.push(resolveFlowgroup(use ? await templates.apply(draft, use) : draft, scope));
  }
  checkCollisions(all, problems);
  warnOfLhpDifferences(all, problems);

  const known = [...new Set(all.map(({ pipeline }) => pipeline))];
  if (all.length === 0 && !problems.hasErrors()) {
    problems.error(undefined, `No flowgroup was found in pipelines/ of ${root}.`);
  }
  for (const pipeline of pipelines?.filter((each) => !known.includes(each)) ?? []) {
    const hint = suggestion(pipeline, known, `It has ${known.join(", ")}.`);
    problems.error(undefined, `The project has no pipeline ${quoted(pipeline)}. ${hint}`);
  }
  const flowgroups = all.filter(({ pipeline }) => isChosen(pipeline));
  // LHP refuses a `test_reporting` with a built-in provider, but ignores the other key.
  const setting = settings.plumbline_reporting ?? settings.test_reporting;
  const reporting = setting && includeTests
    ? (await import("./reporting.ts")).readReporting(root, setting, environment, all, problems)
    : undefined;
  return { root, flowgroups, reporting, excluded: [...excluded], warnings: problems.settle() };
}

/** Each file is parsed as `drafts` reaches it, and `excluded` is final only after the last. */
async function readDrafts(
  root: string,
  settings: Settings,
  problems: Problems,
): Promise<{ drafts: IteratorObject<Draft>; excluded: Set<string> }> {
  const files = await discover(root, settings, problems);
  const blueprints = new Blueprints(root, files.blueprints, problems);
  const moduleFiles = [...files.flowgroups].filter((file) => MODULE_FILE.test(file));
  const modules = moduleFiles.length + files.helpers.length === 0
    ? undefined
    : await (await import("./modules.ts")).importDocuments(
      root,
      moduleFiles,
      files.helpers,
      problems,
    );

  const documentsOf = (file: string): Located[] => {
    if (MODULE_FILE.test(file)) return modules?.get(file) ?? [];
    if (files.flowgroups.has(file)) return readDocuments(root, file);
    if (files.blueprints.length === 0) return [];
    // A file that `include` leaves out matters only as an instance, so any other may be broken.
    const text = readText(root, file);
    const judge = text.includes("blueprint") ? problems : new Problems();
    return judge.attempt(() => readYaml(text, file)) ?? [];
  };

  const excluded = new Set(files.excluded);
  const drafts = files.flowgroups.union(files.instances).values().flatMap((file) =>
    (problems.attempt(() => documentsOf(file)) ?? []).flatMap((document) => {
      const use = blueprintUse(document);
      if (!use) return files.flowgroups.has(file) ? draftsIn(document, problems) : [];
      excluded[files.instances.has(file) ? "delete" : "add"](file);
      return files.instances.has(file) ? blueprints.expand(document, use) : [];
    })
  );
  return { drafts, excluded };
}
