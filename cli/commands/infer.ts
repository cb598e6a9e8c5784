import { join, resolve } from "node:path";
import { quoted } from "../../dsl/source/diagnostic.ts";
import { writeYaml } from "../../dsl/source/yaml.ts";
import { fingerprint, nameParts, plainWord } from "../../dsl/sql/names.ts";
import { splitModules } from "../../generators/typescript.ts";
import { findProject } from "../../project/settings.ts";
import type { Declaration } from "../../runner/infer/declarations.ts";
import { inferFromCatalog, type SchemaName } from "../../runner/infer/from_catalog.ts";
import { command, type Given, UsageError } from "../arguments.ts";
import { checkEngineOptions, ENGINE_OPTIONS, openRealSession, readsSamples } from "../engines.ts";
import { createFiles } from "../new_files.ts";
import { Progress } from "../progress.ts";
import { importUnseen } from "../unseen.ts";

const OPTIONS = {
  project: { value: "DIR", help: "The project. Default: the nearest one upward." },
  format: { choices: ["typescript", "yaml"], help: "Default: typescript." },
  output: { short: "o", value: "DIR", help: "Default: the project's pipelines/." },
  ...ENGINE_OPTIONS,
  engine: { choices: ["warehouse"], help: "What reads CATALOG.SCHEMA, unless --remote does." },
} as const;

type Options = Given<typeof OPTIONS>;

export default command({ operands: ["[CATALOG.SCHEMA]"], options: OPTIONS, execute });

async function execute(given: Options, operand?: string): Promise<number> {
  const schema = operand === undefined ? undefined : schemaNamed(operand);
  const options: Options = schema && readsSamples(given)
    ? { ...given, engine: "warehouse" }
    : given;
  checkEngineOptions(options);
  if (!schema && !readsSamples(options)) throw new UsageError("CATALOG.SCHEMA is missing.");
  const inProject = (folder: string): string => join(findProject(options.project), folder);
  const folder = options.output ?? inProject("pipelines");

  const warnings = new Set<string>();
  const warn = (message: string): unknown => warnings.add(`warning: ${message}`);
  let tables: Declaration[];
  {
    let waiting: string | undefined;
    using _ = new Progress(() => waiting ?? `Reading ${operand ?? "the sample data"}`);
    if (schema) {
      await using session = await openRealSession(options, (text) => waiting = text);
      tables = await inferFromCatalog(schema, session, warn);
    } else {
      const { inferFromSamples } = await importUnseen<
        typeof import("../../runner/infer/from_samples.ts")
      >("../runner/infer/from_samples.ts");
      tables = await inferFromSamples(resolve(options.data ?? inProject("data")), warn);
    }
  }
  for (const warning of warnings) console.error(warning);

  // Each schema gets files of its own.
  const tag = schema ? `_${plainWord(schema[1]) || fingerprint(schema[1])}` : "";
  const [name, tablesPath] = [`inferred${tag}`, `${tag}_tables.ts`];
  const flowgroup = { pipeline: name, flowgroup: name, tables };
  if (options.format === "yaml") {
    createFiles(folder, [{ path: `${name}.yaml`, text: writeYaml([flowgroup]) }]);
  } else {
    const modules = splitModules(flowgroup, `./${tablesPath}`);
    createFiles(folder, [
      { path: tablesPath, text: modules.tables },
      { path: `${name}.ts`, text: modules.flowgroup },
    ]);
  }
  return 0;
}

/** Unity Catalog stores these names in lower case. */
function schemaNamed(operand: string): SchemaName {
  const [catalog, schema, ...more] = nameParts(operand).map(({ text }) => text.toLowerCase());
  if (schema && more.length === 0 && !operand.includes("{")) return [catalog, schema];
  throw new UsageError(`${quoted(operand)} must be a catalog and a schema, such as main.sales.`);
}
