// Brings the output folder up to date, touching only the files that carry our signature.
import { dirname, join } from "node:path";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import { Problems } from "../dsl/source/located.ts";
import type { GeneratedFile } from "../generators/lakeflow/flowgroup_file.ts";
import { SIGNATURE } from "../generators/lakeflow/python.ts";
import { entriesIn, ifFound } from "../project/files.ts";

const STAGING = ".plumbline-staging-";

export interface Change {
  readonly path: string;
  /** Absent for a new file. */
  readonly before?: string;
  /** Absent for a stale file. */
  readonly after?: string;
}

/** What writing `files` would change among `pipelines`. Throws if something else is in the way. */
export function findChanges(
  folder: string,
  files: readonly GeneratedFile[],
  pipelines?: readonly string[],
): Change[] {
  const existing = ourFiles(folder, pipelines);
  const problems = new Problems();
  const statOf = (path: string): Deno.FileInfo | undefined =>
    ifFound(() => Deno.lstatSync(join(folder, path)));
  const present = new Set<string>();
  for (const pipeline of foldersOf(files)) {
    const info = statOf(pipeline);
    if (info?.isDirectory) present.add(pipeline);
    else if (info) {
      problems.error(
        undefined,
        `${join(folder, pipeline)} is in the way: it is a link or a file, not a folder.`,
      );
    }
  }

  const changes: Change[] = [];
  for (const { path, text } of files) {
    const before = existing.get(path);
    existing.delete(path);
    if (before !== text) changes.push({ path, before, after: text });
    // Ours may be there under another letter case, which the listing does not show.
    const info = before === undefined && present.has(dirname(path)) && statOf(path);
    if (info && !(info.isFile && readIfOurs(join(folder, path)))) {
      problems.error(
        undefined,
        `${join(folder, path)} is in the way, and Plumbline did not write it. Move it, or choose ` +
          "another --output. If it is LHP's, run lhp generate without --include-tests.",
      );
    }
  }
  problems.settle();
  return [...[...existing].map(([path, before]) => ({ path, before })), ...changes];
}

/** Writes everything aside first and then renames it, so that no file is ever seen half-written. */
export function synchronize(
  folder: string,
  files: readonly GeneratedFile[],
  pipelines?: readonly string[],
): Change[] {
  const info = ifFound(() => Deno.statSync(folder));
  if (!info && files.length === 0) return [];
  if (info && !info.isDirectory) {
    throw new DefinitionError(`${folder} is in the way: it is not a folder.`);
  }
  Deno.mkdirSync(folder, { recursive: true });
  // A second run waits here. Windows cannot lock a folder: there, one of the two may fail instead.
  using lock = Deno.build.os === "windows" ? undefined : Deno.openSync(folder);
  lock?.lockSync(true);

  const changes = findChanges(folder, files, pipelines);
  for (const { name } of entriesIn(folder).filter(({ name }) => name.startsWith(STAGING))) {
    Deno.removeSync(join(folder, name), { recursive: true });
  }
  if (changes.length === 0) return changes;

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
  return changes;
}

function foldersOf(files: readonly { path: string }[]): Set<string> {
  return new Set(files.map(({ path }) => dirname(path)));
}

/** The text of our files, by path. Links are never followed. */
function ourFiles(folder: string, pipelines?: readonly string[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const { name: pipeline, isDirectory } of entriesIn(folder)) {
    if (!isDirectory || pipeline.startsWith(".") || pipelines?.includes(pipeline) === false) {
      continue;
    }
    for (const { name, isFile } of entriesIn(join(folder, pipeline))) {
      const text = isFile && name.endsWith(".py") && readIfOurs(join(folder, pipeline, name));
      if (text) found.set(`${pipeline}/${name}`, text);
    }
  }
  return found;
}

function readIfOurs(path: string): string | undefined {
  const text = Deno.readTextFileSync(path);
  return text.startsWith(`${SIGNATURE} from `) ? text : undefined;
}
