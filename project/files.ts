// Reads a project's files. Paths are relative to its root, with forward slashes.
import { isAbsolute, join, resolve } from "node:path";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import type { Located } from "../dsl/source/located.ts";
import { type Keeping, readYaml } from "../dsl/source/yaml.ts";

const MAX_FILE_MB = 32;
const utf8 = new TextDecoder("utf-8", { fatal: true });

export const YAML_FILE = /\.ya?ml$/i;

/** What macOS and Emacs leave beside a file, under its extension. */
const DEBRIS = /^\.[_#]/;

/** On a relative path alone, `resolve` loads `node:process`, which takes a tenth of a small run. */
export function absolute(path: string): string {
  return isAbsolute(path) ? resolve(path) : resolve(Deno.cwd(), path);
}

/** Gives nothing where `look` finds no such file. */
export function ifFound<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) {
      return undefined;
    }
    throw error;
  }
}

/** A broken link exists too. */
export function exists(path: string): boolean {
  return ifFound(() => Deno.lstatSync(path)) !== undefined;
}

export function entriesIn(folder: string): Deno.DirEntry[] {
  return (ifFound(() => [...Deno.readDirSync(folder)]) ?? []).sort((a, b) =>
    a.name < b.name ? -1 : 1
  );
}

/** Every file beneath `folder`, sorted. Links are followed, except back to a folder above. */
export function filesUnder(root: string, folder: string, linksAbove: string[] = []): string[] {
  return entriesIn(join(root, folder)).flatMap(({ name, isDirectory, isSymlink }) => {
    const path = folder ? `${folder}/${name}` : name;
    if (DEBRIS.test(name)) return [];
    if (isDirectory) return filesUnder(root, path, linksAbove);
    if (!isSymlink || !ifFound(() => Deno.statSync(join(root, path)))?.isDirectory) return [path];
    const [here, target] = [folder, path].map((each) =>
      join(Deno.realPathSync(join(root, each)), "/")
    );
    const above = [...linksAbove, here];
    return above.some((each) => each.startsWith(target)) ? [] : filesUnder(root, path, above);
  });
}

/** The YAML file `<folder>/<name>`, whatever the spelling of its extension. */
export function yamlNamed(name: string, files: readonly string[]): string | undefined {
  const matches = files.filter((file) =>
    YAML_FILE.test(file) && file.replace(YAML_FILE, "") === name
  );
  if (matches.length > 1) {
    throw new DefinitionError(`${matches.join(" and ")} both exist. Keep one.`);
  }
  return matches[0];
}

export function readText(root: string, file: string): string {
  const refuse = (problem: string): never => {
    throw new DefinitionError(problem, { file, line: 1, column: 1 });
  };
  const path = isAbsolute(file) ? file : `${root}/${file}`;
  const info = ifFound(() => Deno.statSync(path));
  if (!info?.isFile) return refuse("There is no such file, or the link to it is broken.");
  if (info.size > MAX_FILE_MB * 2 ** 20) {
    refuse(`The file is larger than the limit of ${MAX_FILE_MB} MB. Split it.`);
  }
  const bytes = Deno.readFileSync(path);
  try {
    return utf8.decode(bytes);
  } catch {
    return refuse("The file is not UTF-8 text. Save it as UTF-8.");
  }
}

export function readDocuments(root: string, file: string, keeping?: Keeping): Located[] {
  return readYaml(readText(root, file), file, keeping);
}

/** The one document of a file, unless it is empty. */
export function readDocument(root: string, file: string, keeping?: Keeping): Located | undefined {
  const [document, extra] = readDocuments(root, file, keeping);
  if (extra) throw new DefinitionError("This file must hold one YAML document.", extra.places()[0]);
  return document;
}
