// The files that a run writes. An earlier run's go first, so that none is taken for this run's.
import { dirname, join, resolve } from "node:path";
import { DefinitionError, quoted } from "../dsl/source/diagnostic.ts";
import { claimName, plainWord } from "../dsl/sql/names.ts";
import { entriesIn, exists, ifFound } from "../project/files.ts";
import { HTML_START, htmlReport } from "../runner/reports/html.ts";
import { JSON_START, jsonReport } from "../runner/reports/json.ts";
import { JUNIT_START, junitReport } from "../runner/reports/junit.ts";
import type { Run } from "../runner/reports/words.ts";
import type { TestResult } from "../runner/results.ts";
import { UsageError } from "./arguments.ts";
import { realPath } from "./surroundings.ts";

const FORMATS = { json: jsonReport, junit: junitReport, html: htmlReport };
/** It names the files that `--failures` wrote in its folder, one a line. */
const FAILURES_LIST = ".plumbline-failures";

export interface Report {
  render(run: Run): string;
  /** Without one, the report is printed in place of the text. */
  readonly path?: string;
}

/** Pairs each `--format` with its `--output`, in order. */
export function reportsOf(
  formats: readonly (keyof typeof FORMATS | "text")[],
  paths: readonly string[],
): Report[] {
  if (formats.length === 1 && paths.length === 0) {
    return formats[0] === "text" ? [] : [{ render: FORMATS[formats[0]] }];
  }
  const written = formats.filter((format) => format !== "text");
  if (written.length !== paths.length) {
    throw new UsageError("Each --output needs a --format of json, junit or html, and the reverse.");
  }
  if (new Set(paths.map((path) => resolve(path))).size < paths.length) {
    throw new UsageError("Two reports have the same --output.");
  }
  return written.map((format, index) => ({ render: FORMATS[format], path: paths[index] }));
}

/** Removes the earlier reports. Throws if something else stands at one of the paths. */
export function clearReports(paths: readonly string[]): void {
  const taken: string[] = [];
  for (const path of paths) {
    const info = ifFound(() => Deno.statSync(path));
    const hasContent = info?.isFile && info.size > 0;
    if (hasContent && isReport(path)) Deno.removeSync(realPath(path));
    else if (hasContent || info?.isDirectory) taken.push(resolve(path));
  }
  if (taken.length > 0) {
    const names = taken.join(" and ");
    throw new DefinitionError(
      `Nothing but a Plumbline report is overwritten. Move ${names}, or choose another --output.`,
    );
  }
}

function isReport(path: string): boolean {
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(2 ** 16);
  const start = new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
  return [JSON_START, JUNIT_START, HTML_START].some((pattern) => pattern.test(start));
}

/** A file appears whole or not at all. A device, a pipe or a link is written through. */
export function writeWhole(path: string, text: string): void {
  if (ifFound(() => Deno.lstatSync(path))?.isFile === false) {
    return Deno.writeTextFileSync(path, text);
  }
  Deno.mkdirSync(dirname(path), { recursive: true });
  const staged = join(dirname(path), `.plumbline-${crypto.randomUUID()}`);
  try {
    Deno.writeTextFileSync(staged, text);
    Deno.renameSync(staged, path);
  } finally {
    ifFound(() => Deno.removeSync(staged));
  }
}

export function clearFailures(folder: string): void {
  const list = ifFound(() => Deno.readTextFileSync(join(folder, FAILURES_LIST)));
  const ours = new Set(list?.split("\n")).add(FAILURES_LIST);
  // The list goes last, in case this is interrupted.
  for (const { name, isFile } of entriesIn(folder).reverse()) {
    if (isFile && ours.has(name)) Deno.removeSync(join(folder, name));
  }
}

/** A CSV file for each violated test. */
export async function writeFailures(folder: string, results: readonly TestResult[]): Promise<void> {
  const { csvOf } = await import("../runner/reports/csv.ts");
  const taken = new Set<string>();
  const files = results.filter(({ status, violations }) => status === "fail" && violations).map((
    { test, sample },
  ) => ({
    test,
    sample,
    name: `${claimName(plainWord(test.name).slice(0, 200) || "test", taken)}.csv`,
  }));
  if (files.length === 0) return;
  const inTheWay = files.map(({ name }) => join(folder, name)).find(exists);
  if (inTheWay) {
    throw new DefinitionError(`${inTheWay} is in the way. Move it, or choose another --failures.`);
  }
  writeWhole(
    join(folder, FAILURES_LIST),
    files.filter(({ sample }) => sample).map(({ name }) => name).join("\n"),
  );
  for (const { name, sample } of files) if (sample) writeWhole(join(folder, name), csvOf(sample));
  const missing = files.filter(({ sample }) => !sample).map(({ test }) => quoted(test.name));
  if (missing.length > 0) {
    throw new DefinitionError(
      `The engine did not return the violating rows of ${missing.join(", ")}.`,
    );
  }
}
