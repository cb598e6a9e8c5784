// Files that look like a flowgroup with tests, but are not read for their name or their folder.
import { join } from "node:path";
import type { Problems } from "../dsl/source/located.ts";
import { entriesIn, YAML_FILE } from "./files.ts";

/** How many folders deep a file outside `pipelines/` is looked for. */
const MAX_DEPTH = 3;
const MAX_BYTES = 2 ** 21;

const SET_ASIDE = /^[._]|^(node_modules|generated|data|venv|dist|build|pipelines)$/;
const NOTES_AND_CODE = /\.(md|mdx|rst|html|ipynb|py|pyc|sql|scala|r|log|diff|patch)$/i;
const BACKUP = /(~|\.(bak|orig|sw.|tmp))$/i;
const SCRIPT = /\.[cm]?[jt]sx?$/i;

const TEST = /\btest_type["']?\s*:/;
const TABLES = /\btables["']?\s*:/;
const FLOWGROUP = /\bflowgroup["']?\s*:/;

function isFlowgroupWithTests(text: string): boolean {
  return FLOWGROUP.test(text) && (TEST.test(text) || TABLES.test(text));
}

export interface Unread {
  /** Those that are certainly lost. */
  readonly lost: string[];
  /** A module that exports a flowgroup, which is lost unless another module takes it up. */
  readonly helpers: string[];
}

/** `others` are the files under `pipelines/` that are neither YAML nor flowgroup modules. */
export function unreadInside(root: string, others: readonly string[]): Unread {
  const unread: Unread = { lost: [], helpers: [] };
  for (const file of others) {
    if (NOTES_AND_CODE.test(file) || isBackup(root, file)) continue;
    const text = peek(root, file);
    if (SCRIPT.test(file)) {
      if (/\bflowgroup\s*[(:]/.test(text) && /\bexport\b/.test(text)) unread.helpers.push(file);
    } else if (
      /\.(ya?ml|ts)\.txt$/i.test(file) || TEST.test(text) || isFlowgroupWithTests(text) ||
      /\bflowgroup\(\{/.test(text)
    ) {
      unread.lost.push(file);
    }
  }
  return unread;
}

/** `read` are the files that are read, which a link may lead to from `pipelines/`. */
export function unreadOutside(root: string, read: readonly string[]): Unread {
  const suspects = filesOutside(root, "", 0).filter((file) => {
    const text = peek(root, file);
    if (!YAML_FILE.test(file)) return /^export default \[?\s*(\w+\.)?flowgroup\(/m.test(text);
    // Templates and blueprints have a name.
    return isFlowgroupWithTests(text) && !/^[ {]?["']?name["']?\s*:/m.test(text);
  });
  const real = (file: string): string => quietly(() => Deno.realPathSync(join(root, file)), file);
  const linked = new Set(suspects.length > 0 ? read.map(real) : []);
  const unread = suspects.filter((file) => !linked.has(real(file)));
  return {
    lost: unread.filter((file) => YAML_FILE.test(file)),
    helpers: unread.filter((file) => !YAML_FILE.test(file)),
  };
}

export function reportUnread(file: string, problems: Problems): void {
  const fix = file.startsWith("pipelines/")
    ? "End its name in .yaml, .yml or .ts"
    : "Move it under pipelines/";
  problems.errorIn(
    { file, line: 1, column: 1 },
    `This looks like a flowgroup, but is not read, so its tests would never run. ${fix}, ` +
      'or set it aside in a folder whose name starts with "_", outside pipelines/.',
  );
}

function filesOutside(root: string, folder: string, depth: number): string[] {
  const entries = quietly(() => entriesIn(join(root, folder)), []);
  const isOtherProject = depth > 0 &&
    entries.some(({ name }) => /^(pipelines|lhp\.ya?ml)$/.test(name));
  return (isOtherProject ? [] : entries).flatMap(({ name, isFile, isDirectory }) => {
    if (SET_ASIDE.test(name)) return [];
    if (isDirectory && depth < MAX_DEPTH) return filesOutside(root, `${folder}${name}/`, depth + 1);
    return isFile && /\.(ya?ml|ts)$/i.test(name) ? [folder + name] : [];
  });
}

/** What an editor or a merge leaves beside a file that is still there. */
function isBackup(root: string, file: string): boolean {
  const original = file.replace(BACKUP, "");
  return /\/[.#][^/]*$/.test(file) || original !== file && peek(root, original) !== "";
}

function peek(root: string, file: string): string {
  const path = join(root, file);
  return quietly(() => {
    const { isFile, size } = Deno.statSync(path);
    return isFile && size <= MAX_BYTES ? Deno.readTextFileSync(path) : "";
  }, "");
}

/** These files are not ours, so it is no fault that one cannot be read. */
function quietly<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
