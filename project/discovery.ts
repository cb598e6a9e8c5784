// Which files declare flowgroups, blueprints and blueprint instances.
import { quoted } from "../dsl/source/diagnostic.ts";
import { isScalar, type Located, type Problems } from "../dsl/source/located.ts";
import { filesUnder, YAML_FILE } from "./files.ts";
import type { Settings } from "./settings.ts";
import { reportUnread, unreadInside, unreadOutside } from "./unread.ts";

/** A name that starts with `_` marks a helper module. */
export const MODULE_FILE = /(?:^|\/)[^_/][^/]*\.ts$/i;

export interface Discovery {
  readonly flowgroups: ReadonlySet<string>;
  /** Modules that are not read for their flowgroups, though they seem to export some. */
  readonly helpers: readonly string[];
  readonly blueprints: readonly string[];
  /** The files that may hold an instance. `include` does not narrow them. */
  readonly instances: ReadonlySet<string>;
  /** The files under `pipelines/` that `include` leaves out. */
  readonly excluded: readonly string[];
}

export async function discover(
  root: string,
  settings: Settings,
  problems: Problems,
): Promise<Discovery> {
  const select = async (
    setting: Located,
    candidates: (base: string) => string[],
    prefix = "",
  ): Promise<string[]> => {
    const { baseOf, matcher } = await import("./patterns.ts");
    return (isScalar(setting.value) ? [setting] : problems.itemsOf(setting)).flatMap((entry) => {
      const pattern = String(entry.value).replaceAll("\\", "/").replace(/^\.\//, "");
      const matches = matcher(pattern);
      // A bare file name matches in any folder.
      const found = candidates(baseOf(pattern))
        .filter((file) => matches(file.slice(prefix.length)) || file.endsWith(`/${pattern}`));
      if (found.length === 0) {
        const start = prefix || "the project root";
        problems.warn(
          entry,
          `${quoted(pattern)} matches no file. Patterns start from ${start}.`,
        );
      }
      return found;
    });
  };
  const yamlUnder = (folder: string): string[] =>
    filesUnder(root, folder).filter((file) => YAML_FILE.test(file));

  const { read = [], others = [] } = Object.groupBy(
    filesUnder(root, "pipelines"),
    (file) => YAML_FILE.test(file) || MODULE_FILE.test(file) ? "read" : "others",
  );
  const [inside, outside] = [unreadInside(root, others), unreadOutside(root, read)];
  const all = [...read, ...inside.lost, ...inside.helpers];
  const { include, blueprint_include, instance_include } = settings;
  const included = new Set(include ? await select(include, () => all, "pipelines/") : all);
  const isIncluded = (file: string): boolean => included.has(file);
  const blueprints = new Set(
    blueprint_include ? await select(blueprint_include, yamlUnder) : yamlUnder("blueprints"),
  );
  const instances = instance_include ? await select(instance_include, yamlUnder) : read;
  for (const file of [...inside.lost.filter(isIncluded), ...outside.lost]) {
    reportUnread(file, problems);
  }
  // A module that is left out may be the one that takes up a helper's flowgroups.
  const helpers = read.every((file) => isIncluded(file) || YAML_FILE.test(file))
    ? [...inside.helpers.filter(isIncluded), ...outside.helpers]
    : [];
  return {
    flowgroups: new Set(read.filter((file) => isIncluded(file) && !blueprints.has(file))),
    helpers,
    blueprints: [...blueprints],
    instances: new Set(instances.filter((file) => YAML_FILE.test(file) && !blueprints.has(file))),
    excluded: [...read, ...inside.lost].filter((file) =>
      !isIncluded(file) && !blueprints.has(file)
    ),
  };
}
