import { dirname, join } from "node:path";
import { jsonSchema } from "../../dsl/model/json_schema.ts";
import { exists } from "../../project/files.ts";
import { command, type Given } from "../arguments.ts";
import { createFiles } from "../new_files.ts";
import { type Origin, originOf } from "../scaffold/origin.ts";
import { SAMPLE } from "../scaffold/sample.ts";
import {
  BUNDLE,
  bundleLines,
  denoConfig,
  EDITOR_SETTINGS,
  json,
  shellWord,
  workflow,
} from "../scaffold/tooling.ts";
import { findBundle, findRepository, realPath, wayTo } from "../surroundings.ts";

const OPTIONS = {
  project: { value: "DIR", help: "The same as DIR." },
  from: { value: "URL", help: "Where the project gets Plumbline. Default: where this one is." },
} as const;

const WORKFLOW = ".github/workflows/data-tests.yml";

export default command({ operands: ["[DIR]"], options: OPTIONS, execute });

function execute({ project, from }: Given<typeof OPTIONS>, named = project ?? "."): number {
  const folder = realPath(named);
  const origin = originOf(folder, from);
  const bundle = findBundle(folder);
  const inRepository = wayTo(folder, findRepository(folder) ?? folder);
  const unlessPresent = Object.entries({
    ".gitignore": ".databricks/\n",
    ".vscode/settings.json": EDITOR_SETTINGS,
    [WORKFLOW]: workflow(origin, inRepository),
  }).filter(([path]) => !exists(join(folder, path)));
  const files = {
    "deno.json": denoConfig(origin),
    "plumbline.schema.json": json(jsonSchema()),
    ...SAMPLE,
    ...!bundle && { "databricks.yml": BUNDLE },
    ...Object.fromEntries(unlessPresent),
  };
  createFiles(folder, Object.entries(files).map(([path, text]) => ({ path, text })));

  const advice = [
    bundle &&
    `To deploy the tests, add this to ${bundle}:\n\n${
      bundleLines(wayTo(folder, dirname(bundle))).trimEnd()
    }`,
    inRepository &&
    `GitHub reads workflows only at the top of a repository: move ${WORKFLOW} there.`,
    colleaguesNeed(origin),
    `Next${
      named === "." ? "" : `, in ${named}`
    }:\n  deno task run\n  deno task generate --include-tests`,
  ];
  console.log(`\n${advice.filter(Boolean).join("\n\n")}`);
  return 0;
}

function colleaguesNeed({ clone, imports }: Origin): string {
  if (!clone) return `A colleague needs Deno, and access to ${Object.values(imports)[0]}.`;
  const { path, url } = clone;
  return "A colleague needs Deno, and a clone of Plumbline at the same place from the project:\n" +
    `  git clone ${url ? shellWord(url) : "<its URL>"} ${shellWord(path)}` +
    (url ? "" : "\nThe workflow takes that URL from the repository variable PLUMBLINE_URL.");
}
