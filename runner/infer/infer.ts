// Typed table handles and a first set of tests, from the sample data.
import type { TestBuilder } from "../../dsl/builders/builder.ts";
import * as builders from "../../dsl/builders/builders.ts";
import { DefinitionError, quoted } from "../../dsl/source/diagnostic.ts";
import { flowgroup } from "../../dsl/builders/flowgroup.ts";
import { backQuoted } from "../../dsl/sql/names.ts";
import { parseFlowgroups } from "../../dsl/resolve/parse.ts";
import { runTest } from "../duckdb/engine.ts";
import { profile } from "./profile.ts";
import { openSampleTables, type SampleTables } from "../samples/sample_tables.ts";
import { handlesOf, tablesModule, testsModule } from "./modules.ts";
import {
  foreignKeysOf,
  keysOf,
  type ProfiledTable,
  rangesOf,
  requiredColumnsOf,
  type Suggestion,
} from "./suggestions.ts";
import { type SampleFile, sampleFileOf } from "../samples/sample_files.ts";

const TABLE_NAME = /^[^.{}\p{Cc}]+(\.[^.{}\p{Cc}]+){0,2}$/u;

/** The files to write, with paths relative to `pipelines/`. */
export async function inferDefinitions(dataDir: string): Promise<{ path: string; text: string }[]> {
  using samples = await openSampleTables(dataDir);
  const tables: ProfiledTable[] = [];
  const { usable = [], misnamed = [] } = Object.groupBy(
    samples.files,
    ({ table }) => TABLE_NAME.test(table) ? "usable" : "misnamed",
  );
  for (const file of usable) tables.push(await profiled(file, samples));

  const keys = new Map<ProfiledTable, Suggestion>();
  for (const table of tables) {
    const { value: key } = await passing(keysOf(table), samples).next();
    if (key) keys.set(table, key);
  }
  const suggestions: Suggestion[] = [];
  for (const table of tables) {
    const links = [...keys].flatMap(([parent, { options }]) => {
      const [key, ...more] = options.columns as string[];
      return more.length === 0 ? foreignKeysOf(table, parent, key) : [];
    });
    if (keys.has(table)) suggestions.push(keys.get(table)!);
    const others = [...requiredColumnsOf(table), ...rangesOf(table), ...links];
    suggestions.push(...await Array.fromAsync(passing(others, samples)));
  }
  if (suggestions.length === 0) {
    throw new DefinitionError(`${quoted(dataDir)} has no sample data from which to infer a test.`);
  }
  const handles = handlesOf(tables);
  return [
    { path: "_tables.ts", text: tablesModule(handles, misnamed.map(({ name }) => name)) },
    { path: "inferred.ts", text: testsModule(suggestions, handles) },
  ];
}

async function profiled(file: SampleFile, samples: SampleTables): Promise<ProfiledTable> {
  const parts = file.table.split(".");
  const name = parts.map((part) => /^\w+$/.test(part) ? part : backQuoted(part));
  try {
    const table = await samples.load(sampleFileOf(name.join("."), samples.files));
    const found = await profile(table, samples.database);
    return { ...found, name: name.join("."), shortName: parts.at(-1)! };
  } catch (error) {
    throw new DefinitionError((error as Error).message);
  }
}

async function* passing(
  suggestions: readonly Suggestion[],
  samples: SampleTables,
): AsyncGenerator<Suggestion, undefined> {
  for (const suggestion of suggestions) {
    const { builder, source, reference, options } = suggestion;
    const build = builders[builder] as (options: object) => TestBuilder;
    const action = build({ ...options, source: source.name, reference: reference?.name });
    const [{ actions: [test] }] = parseFlowgroups([
      flowgroup({ pipeline: "inferred", flowgroup: "inferred", actions: [action] }),
    ]);
    const outcome = await runTest(test, samples);
    if ("broken" in outcome && outcome.broken === 0) yield suggestion;
  }
}
