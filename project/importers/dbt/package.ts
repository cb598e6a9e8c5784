// The files and settings of one dbt project, or of a package that is installed in it.
import { posix } from "node:path";
import { DefinitionError } from "../../../dsl/source/diagnostic.ts";
import { childOf, isMapping, type Located } from "../../../dsl/source/located.ts";
import { filesUnder, readDocument, readText, YAML_FILE } from "../../files.ts";
import { type Fields, fieldsIn, listIn } from "./project.ts";
import { merged } from "./properties.ts";

export const SETTINGS_FILE = "dbt_project.yml";

type Kind = "model" | "seed" | "snapshot" | "test" | "macro";

export interface PackageFile {
  /** From the root project's folder. */
  readonly path: string;
  readonly stem: string;
  /** The folders between the one that `dbt_project.yml` lists and the file. */
  readonly folders: readonly string[];
}

export class Package {
  readonly settings: Fields;
  readonly name: string;

  constructor(
    private readonly root: string,
    private readonly folder = ".",
    /** The project that installed it, whose settings win. */
    private readonly parent?: Package,
  ) {
    const file = posix.join(folder, SETTINGS_FILE);
    this.settings = fieldsIn(readDocument(root, file, "python")?.value);
    if (typeof this.settings.name !== "string") {
      throw new DefinitionError('A dbt project needs a "name".', { file, line: 1, column: 1 });
    }
    this.name = this.settings.name;
  }

  files(kind: Kind, extension: RegExp): PackageFile[] {
    const formerKey = { model: "source-paths", seed: "data-paths" }[kind as string] ?? "";
    const listed = this.settings[`${kind}-paths`] ?? this.settings[formerKey] ?? `${kind}s`;
    return listIn(listed).flatMap((each) => {
      const base = posix.join(this.folder, String(each).replaceAll("\\", "/"), ".");
      return filesUnder(this.root, base).filter((path) => extension.test(path)).map((path) => {
        const { dir, name } = posix.parse(path.slice(base.length + 1));
        return { path, stem: name, folders: dir.split("/").filter(Boolean) };
      });
    });
  }

  text({ path }: PackageFile): string {
    return readText(this.root, path);
  }

  /** The YAML files that describe tables and tests. */
  documents(): { file: PackageFile; document: Located }[] {
    const kinds: Kind[] = ["model", "seed", "snapshot", "test", "macro"];
    const files = kinds.flatMap((kind) => this.files(kind, YAML_FILE));
    return [...new Map(files.map((file) => [file.path, file])).values()].flatMap((file) => {
      const document = readDocument(this.root, file.path, "python");
      return document ? { file, document } : [];
    });
  }

  /** What `dbt_project.yml` sets under `sections` for `path`, with `own` settings over it. */
  config(sections: readonly string[], path: readonly string[], ...own: unknown[]): Fields {
    const layersOf = ({ settings }: Package): Fields[] =>
      sections.flatMap((section) => layers(settings[section], [this.name, ...path]));
    return merged(...layersOf(this), ...own, ...this.parent ? layersOf(this.parent) : []);
  }
}

/** The settings at each step down a tree of folders. */
function layers(tree: unknown, [step, ...rest]: readonly string[]): Fields[] {
  if (!isMapping(tree)) return [];
  const here = Object.entries(tree)
    .filter(([key, value]) => key.startsWith("+") || !isMapping(value))
    .map(([key, value]) => [key.replace(/^\+\s*/, ""), value]);
  return [Object.fromEntries(here), ...step === undefined ? [] : layers(childOf(tree, step), rest)];
}
