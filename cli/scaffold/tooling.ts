// What a new project tells Deno, editors, GitHub Actions and the Databricks CLI.
import { RESOURCE_SUFFIX } from "../../generators/bundle.ts";
import { type Origin, PACKAGE } from "./origin.ts";

const READ = "--allow-read --allow-env=WORKSPACE_ENV,LOGICAL_ENV,GITHUB_ACTIONS,GITHUB_WORKSPACE";
const WRITE = "--allow-read --allow-write";
/** Without a lock entry for DuckDB, those who only generate never download it. */
const ENGINE = `--no-lock ${WRITE} --allow-env --allow-ffi --allow-sys --allow-run --allow-net`;

const PERMISSIONS = {
  generate: `${READ} --allow-write`,
  validate: READ,
  list: READ,
  run: ENGINE,
  infer: ENGINE,
  convert: WRITE,
  import: WRITE,
  schema: "",
};

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function denoConfig({ imports, host }: Origin): string {
  const tasks = Object.entries(PERMISSIONS).map(([command, flags]) => {
    const words = [
      "deno run",
      flags,
      host && `--allow-import=${host},jsr.io`,
      `${PACKAGE}/cli`,
      command,
    ];
    return [command, words.filter(Boolean).join(" ")];
  });
  return json({
    imports,
    // Beside a package.json, Deno would look for Plumbline's libraries in node_modules.
    nodeModulesDir: "none",
    // `deno fmt` would cause drift.
    exclude: ["generated"],
    tasks: Object.fromEntries(tasks),
  });
}

export const EDITOR_SETTINGS = json({
  "deno.enable": true,
  "yaml.schemas": { "./plumbline.schema.json": ["pipelines/**/*.yaml", "pipelines/**/*.yml"] },
});

/** `folder` is the project's place in its repository. */
export function workflow({ clone }: Origin, folder: string): string {
  const defaults = `\n    defaults:\n      run:\n        working-directory: ${
    JSON.stringify(folder)
  }`;
  return `name: Data tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  data-tests:
    runs-on: ubuntu-latest${folder && defaults}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: v2.x${clone ? cloneStep(clone) : ""}
      - name: Validate
        run: |
          deno task validate --include-tests --strict --env dev
          deno task validate --include-tests --strict --env prod
      - name: Run the cases
        run: deno task run --cases
      - name: Run on the sample data
        run: deno task run
      - name: Check the committed output for drift
        run: |
          test ! -d generated/dev || deno task generate --include-tests --check --env dev
          test ! -d generated/prod || deno task generate --include-tests --check --env prod
`;
}

function cloneStep({ path, url }: NonNullable<Origin["clone"]>): string {
  const from = url ? shellWord(url) : '"${PLUMBLINE_URL:?Set this repository variable}"';
  const variable = "\n        env:\n          PLUMBLINE_URL: ${{ vars.PLUMBLINE_URL }}";
  return `
      - name: Get Plumbline${url ? "" : variable}
        run: |
          test -e ${shellWord(`${path}/mod.ts`)} || git clone --depth 1 -- ${from} ${
    shellWord(path)
  }`;
}

export function shellWord(text: string): string {
  return /^[\w@:./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** What any bundle needs, to deploy the project in its `folder`. */
export function bundleLines(folder: string): string {
  return `include:
  - ${JSON.stringify(`${folder && `${folder}/`}generated/*/*${RESOURCE_SUFFIX}`)}

variables:
  tests_catalog:
    description: The catalog of the test pipelines and their event logs.
    default: \${bundle.target}
  tests_schema:
    description: Their schema.
    default: data_quality
`;
}

export const BUNDLE = `# Each target deploys the environment of its name:
#   deno task generate --include-tests --env dev && databricks bundle deploy --target dev
bundle:
  name: data_tests

${bundleLines("")}
targets:
  dev:
    default: true
    mode: development
    variables:
      tests_schema: \${workspace.current_user.short_name}
  prod:
    mode: production
    workspace:
      root_path: /Workspace/Users/\${workspace.current_user.userName}/.bundle/\${bundle.name}/\${bundle.target}
`;
