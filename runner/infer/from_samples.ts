// Declared tables from the sample data.
import { DefinitionError, quoted } from "../../dsl/source/diagnostic.ts";
import { parseYaml } from "../../dsl/resolve/parse.ts";
import { scanOf } from "../../generators/plan/scan.ts";
import { measure } from "../measure.ts";
import { duckdbSession } from "../duckdb/session.ts";
import { type SampleFile, sampleFileOf } from "../samples/sample_files.ts";
import { openSampleTables, type SampleTables } from "../samples/sample_tables.ts";
import type { Session } from "../session.ts";
import { canBeNamed, type Declaration, merged, tableName, type Warn } from "./declarations.ts";
import { profile } from "./profile.ts";
import {
  columnsOf,
  keyCandidatesOf,
  type ProfiledTable,
  rangesOf,
  referencesOf,
  valuesOf,
} from "./suggestions.ts";

const WIDEST_KEY = 4;

export async function inferFromSamples(dataDir: string, warn: Warn): Promise<Declaration[]> {
  using samples = await openSampleTables(dataDir);
  await using session = duckdbSession(samples);
  const tables: ProfiledTable[] = [];
  for (const file of samples.files.filter(({ format }) => format)) {
    if (/^[^.]+(\.[^.]+){0,2}$/.test(file.table)) {
      if (canBeNamed(file.table, "table", warn)) tables.push(await profiled(file, samples, warn));
    } else warn(`No table can be named after ${quoted(file.name)}, so it is left out.`);
  }
  for (const warning of samples.warnings) warn(warning);

  const keys = new Map<ProfiledTable, readonly string[]>();
  for (const table of tables) {
    const key = await keyOf(table, session);
    if (key) keys.set(table, key);
  }
  const guesses = tables.flatMap((table) => [
    ...valuesOf(table),
    ...rangesOf(table),
    ...[...keys].flatMap(([parent, [key, ...more]]) =>
      more.length === 0 ? referencesOf(table, parent, key) : []
    ),
  ]);
  const declarations = merged([
    ...tables.flatMap(columnsOf),
    ...[...keys].map(([{ name }, key]) => ({ name, key })),
    ...await passing(guesses, session),
  ]);
  if (declarations.length > 0) return declarations;
  throw new DefinitionError(`${quoted(dataDir)} has no sample data from which to infer a table.`);
}

async function profiled(
  file: SampleFile,
  samples: SampleTables,
  warn: Warn,
): Promise<ProfiledTable> {
  const parts = file.table.split(".");
  const name = tableName(parts);
  try {
    const table = await samples.load(sampleFileOf(name, samples.files));
    const { rows, columns } = await profile(table, samples.database);
    const usable = columns.filter((column) => canBeNamed(column.name, "column", warn));
    return { name, shortName: parts.at(-1)!, rows, columns: usable };
  } catch (error) {
    throw new DefinitionError((error as Error).message);
  }
}

async function keyOf(table: ProfiledTable, session: Session): Promise<string[] | undefined> {
  const isKey = async (key: string[]): Promise<boolean> =>
    (await passing([{ name: table.name, key }], session)).length > 0;
  const { alone, together } = keyCandidatesOf(table);
  for (const column of alone) if (await isKey([column])) return [column];
  if (together.length < 2) return undefined;
  // Keys tend to come first, so the later columns are the first to be spared.
  if (await isKey(together.slice(0, 2))) return together.slice(0, 2);
  if (!await isKey(together)) return undefined;
  let key = together;
  for (const spared of together.toReversed()) {
    const rest = key.filter((column) => column !== spared);
    if (rest.length > 1 && await isKey(rest)) key = rest;
  }
  return key.length <= WIDEST_KEY ? key : undefined;
}

/** Runs each guess as the tests that it declares. */
async function passing(guesses: readonly Declaration[], session: Session): Promise<Declaration[]> {
  const trials = guesses.flatMap((guess) => {
    const text = JSON.stringify({ pipeline: "p", flowgroup: "f", tables: [guess] });
    return parseYaml(text, { onWarning() {} })[0].actions
      .filter(({ test_type }) => test_type !== "has_columns")
      .map((test) => ({ guess, scan: scanOf(test, () => undefined) }));
  });
  const found = await Array.fromAsync(measure(trials.map(({ scan }) => scan), session, 0));
  const wrong = new Set(
    trials.filter((_, i) => found[i].violations !== 0).map(({ guess }) => guess),
  );
  return guesses.filter((guess) => !wrong.has(guess));
}
