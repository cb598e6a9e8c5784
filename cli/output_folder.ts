// Brings the output folder up to date, touching only the files that this project wrote there.
import { dirname, join } from "node:path";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import { Problems } from "../dsl/source/located.ts";
import { RESOURCE_SUFFIX } from "../generators/bundle.ts";
import type { GeneratedFile } from "../generators/lakeflow/flowgroup_file.ts";
import { entriesIn, ifFound } from "../project/files.ts";
import { lacksPath, Ownership, RECORD, sourceOf } from "./ownership.ts";

const STAGING = ".plumbline-staging-";

/** What a folder should hold. */
export interface Output {
  readonly root: string;
  readonly folder: string;
  readonly files: readonly GeneratedFile[];
  /** Where the tests that are held back would go. */
  readonly heldBack: readonly string[];
  /** The only pipelines whose files may change. Default: all. */
  readonly pipelines?: readonly string[];
}

export interface Change {
  readonly path: string;
  /** Absent for a new file. */
  readonly before?: string;
  /** Absent for a stale file. */
  readonly after?: string;
}

export interface Comparison {
  readonly changes: readonly Change[];
  /** Files of version 0.1 that may be stale, copies, or another project's. They stay. */
  readonly doubtful: readonly string[];
}

/** What writing the output would change. Throws if something else is in the way. */
export function compare(
  output: Output,
  ownership = new Ownership(output.root, output.folder),
): Comparison {
  const { folder, files } = output;
  const existing = generatedFiles(folder);
  const { changes: stale, doubtful } = leftovers(output, existing, ownership);
  const problems = new Problems();
  const refuse = (path: string, reason: string): void =>
    problems.error(
      undefined,
      `${join(folder, path)} is in the way: ${reason}. Move it, or choose another --output.`,
    );
  const statOf = (path: string): Deno.FileInfo | undefined =>
    ifFound(() => Deno.lstatSync(join(folder, path)));

  const present = new Set(["."]);
  for (const pipeline of foldersOf(files)) {
    const info = statOf(pipeline);
    if (info?.isDirectory) present.add(pipeline);
    else if (info) refuse(pipeline, "it is a link or a file, not a folder");
  }
  const changes = [...stale];
  for (const { path, text: after } of files) {
    const before = existing.get(path);
    if (before === after) continue;
    changes.push({ path, before, after });
    const info = present.has(dirname(path)) && statOf(path);
    if (!info) continue;
    const text = before ?? (info.isFile ? read(join(folder, path)) : "");
    // A file system that ignores letter case finds a stale file under its new name too.
    if (before === undefined && stale.some((each) => each.before === text)) continue;
    const objection = ownership.objection(path, text, after);
    if (objection) refuse(path, objection);
  }
  problems.settle();
  return { changes, doubtful };
}

/** Judges the generated files that are no longer wanted. */
function leftovers(
  { files, heldBack, pipelines }: Output,
  existing: ReadonlyMap<string, string>,
  ownership: Ownership,
): Comparison {
  const wanted = new Set(files.map(({ path }) => path));
  const isKnown = (path: string): boolean =>
    (wanted.has(path) || heldBack.includes(path)) &&
    ownership.mayHaveWritten(path, existing.get(path)!);
  // Version 0.1 cleared a pipeline's folder of all generated files but its own on every run. So
  // all in it are of one project, and a copy still has its original beside it.
  const pathless = [...existing].filter(([, text]) => lacksPath(text)).map(([path]) => path);
  const ourPipelines = new Set(pathless.filter(isKnown).map((path) => dirname(path)));
  const bySource = Map.groupBy(existing.values(), sourceOf);
  const wasOurs = (path: string, text: string): boolean =>
    !ownership.isDisowned(path) && bySource.get(sourceOf(text))!.length === 1 &&
    (ownership.isHome || ourPipelines.has(dirname(path)));

  const changes: Change[] = [];
  const doubtful: string[] = [];
  for (const [path, before] of existing) {
    if (wanted.has(path) || pipelines?.includes(pipelineOf(path)) === false) continue;
    if (
      lacksPath(before) ? isKnown(path) || wasOurs(path, before) : ownership.wrote(path, before)
    ) {
      changes.push({ path, before });
    } else if (lacksPath(before) && !ownership.isDisowned(path)) doubtful.push(path);
  }
  return { changes, doubtful };
}

/** Writes everything aside first and then renames it, so that no file is ever seen half-written. */
export function synchronize(output: Output): Comparison {
  const { root, folder, files } = output;
  const info = ifFound(() => Deno.statSync(folder));
  if (!info && files.length === 0) return { changes: [], doubtful: [] };
  if (info && !info.isDirectory) {
    throw new DefinitionError(`${folder} is in the way: it is not a folder.`);
  }
  Deno.mkdirSync(folder, { recursive: true });
  // A second run waits here. Windows cannot lock a folder: there, one of the two may fail instead.
  using lock = Deno.build.os === "windows" ? undefined : Deno.openSync(folder);
  lock?.lockSync(true);

  const ownership = new Ownership(root, folder);
  const { changes, doubtful } = compare(output, ownership);
  for (const { name } of entriesIn(folder).filter(({ name }) => name.startsWith(STAGING))) {
    Deno.removeSync(join(folder, name), { recursive: true });
  }
  const record = ownership.amended(files.map(({ path }) => path), doubtful);
  // The record goes first, so that a kill leaves no file without an owner.
  apply(folder, record ? [{ path: RECORD, after: record }, ...changes] : changes);
  return { changes, doubtful };
}

function apply(folder: string, changes: readonly Change[]): void {
  if (changes.length === 0) return;
  const staging = Deno.makeTempDirSync({ dir: folder, prefix: STAGING });
  try {
    for (const [index, { after }] of changes.entries()) {
      if (after !== undefined) Deno.writeTextFileSync(`${staging}/${index}`, after);
    }
    for (const pipeline of foldersOf(changes.filter(({ after }) => after !== undefined))) {
      Deno.mkdirSync(join(folder, pipeline), { recursive: true });
    }
    for (const [index, { path, after }] of changes.entries()) {
      if (after === undefined) Deno.removeSync(join(folder, path));
      else Deno.renameSync(`${staging}/${index}`, join(folder, path));
    }
  } finally {
    Deno.removeSync(staging, { recursive: true });
  }
  for (const pipeline of foldersOf(changes.filter(({ after }) => after === undefined))) {
    if (entriesIn(join(folder, pipeline)).length === 0) Deno.removeSync(join(folder, pipeline));
  }
}

function foldersOf(files: readonly { path: string }[]): Set<string> {
  return new Set(files.map(({ path }) => dirname(path)).filter((folder) => folder !== "."));
}

function pipelineOf(path: string): string {
  return path.includes("/") ? dirname(path) : path.slice(0, -RESOURCE_SUFFIX.length);
}

/** The text of each file with Plumbline's header, by path. Links are never followed. */
function generatedFiles(folder: string): Map<string, string> {
  const paths = entriesIn(folder).flatMap(({ name, isFile, isDirectory }) => {
    if (isFile && name.endsWith(RESOURCE_SUFFIX)) return [name];
    if (!isDirectory || name.startsWith(".")) return [];
    return entriesIn(join(folder, name)).filter((each) => each.isFile && each.name.endsWith(".py"))
      .map((each) => `${name}/${each.name}`);
  });
  const texts = paths.map((path) => [path, read(join(folder, path))] as const);
  return new Map(texts.filter(([, text]) => sourceOf(text) !== undefined));
}

/** Git may have changed the line ends. */
function read(path: string): string {
  return Deno.readTextFileSync(path).replaceAll("\r\n", "\n");
}
