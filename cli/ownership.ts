// Which files in an output folder a project wrote. A header ties a file to its path. It cannot name
// the project, since it must be the same in every checkout, so a record beside the files does.
import { join, sep } from "node:path";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import { isMapping } from "../dsl/source/located.ts";
import { header, SIGNATURE } from "../generators/lakeflow/python.ts";
import { exists, ifFound } from "../project/files.ts";
import { realPath, wayTo } from "./surroundings.ts";

/** For each file, the way from the folder to its project. A project's `generated/` needs none. */
export const RECORD = ".plumbline-owners.json";
const NOBODY = "";

/** The source file that a generated text names. */
export function sourceOf(text: string): string | undefined {
  return text.match(`^${SIGNATURE} from (.*)\\. Do not edit\\.\n`)?.[1];
}

/** Version 0.1 wrote no path, so its files look just like their copies. */
export function lacksPath(text: string): boolean {
  return !/^.*\n# Path: /.test(text);
}

export class Ownership {
  private readonly owners: Map<string, string>;
  private readonly recorded: string | undefined;
  private readonly project: string;
  /** Whether the folder is within the project's own `generated/`. */
  readonly isHome: boolean;

  constructor(private readonly root: string, private readonly folder: string) {
    const [realRoot, realFolder] = [root, folder].map(realPath);
    this.project = wayTo(realRoot, realFolder) || ".";
    this.isHome = join(realFolder, sep).startsWith(join(realRoot, "generated", sep));
    this.recorded = ifFound(() => Deno.readTextFileSync(join(folder, RECORD)));
    this.owners = this.parseRecord();
  }

  /** Why the project may not put `wanted` in place of `text`, if it may not. */
  objection(path: string, text: string, wanted: string): string | undefined {
    if (sourceOf(text) === undefined) {
      return "Plumbline did not write it. If it is LHP's, run lhp generate without --include-tests";
    }
    if (lacksPath(text) ? this.mayHaveWritten(path, text) : this.wrote(path, text)) return;
    if (!lacksPath(text) && !isAt(path, text)) return "it is a copy of another generated file";
    const owner = this.owners.get(path);
    if (!owner) return "nothing shows that this project wrote it";
    const hasMoved = !this.isAnothers(path) && sourceOf(text) === sourceOf(wanted);
    return hasMoved ? undefined : `the project in ${join(this.folder, owner)} wrote it`;
  }

  wrote(path: string, text: string): boolean {
    const owner = this.owners.get(path);
    return isAt(path, text) && (owner ? owner === this.project : this.isHome);
  }

  /** For a file that `lacksPath`. */
  mayHaveWritten(path: string, text: string): boolean {
    return !this.owners.get(path) && (this.isHome || exists(join(this.root, sourceOf(text)!)));
  }

  /** Whether an earlier run left this file as doubtful. */
  isDisowned(path: string): boolean {
    return this.owners.get(path) === NOBODY;
  }

  /** The record with these changes and without the files that are gone, if that is a new text. */
  amended(wanted: readonly string[], disowned: readonly string[]): string | undefined {
    for (const path of this.owners.keys()) {
      if (!exists(join(this.folder, path))) this.owners.delete(path);
    }
    for (const path of disowned) this.owners.set(path, NOBODY);
    for (const path of wanted.filter((path) => !this.isAnothers(path))) {
      if (this.isHome) this.owners.delete(path);
      else this.owners.set(path, this.project);
    }
    const entries = [...this.owners].sort(([a], [b]) => a < b ? -1 : 1);
    const text = `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`;
    return text === (this.recorded?.replaceAll("\r\n", "\n") ?? "{}\n") ? undefined : text;
  }

  /** Whether the record names another project, which is still there. */
  private isAnothers(path: string): boolean {
    const owner = this.owners.get(path);
    return !!owner && owner !== this.project && exists(`${this.folder}/${owner}`);
  }

  private parseRecord(): Map<string, string> {
    let record: unknown;
    try {
      record = JSON.parse(this.recorded ?? "{}");
    } catch { /* Refused below. */ }
    if (isMapping(record)) return new Map(Object.entries(record).map(([k, v]) => [k, String(v)]));
    throw new DefinitionError(
      `${join(this.folder, RECORD)} is damaged. Restore it, or delete it and the generated files.`,
    );
  }
}

function isAt(path: string, text: string): boolean {
  return text.startsWith(header("", path).replace(/^.*\n/, ""), text.indexOf("\n") + 1);
}
