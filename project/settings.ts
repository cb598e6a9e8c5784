// Finds a project, and reads its `lhp.yaml`.
import { dirname, join } from "node:path";
import { DefinitionError, nearMiss, unknown } from "../dsl/source/diagnostic.ts";
import type { Located, Problems } from "../dsl/source/located.ts";
import { absolute, entriesIn, exists, readDocument, yamlNamed } from "./files.ts";

/** The other keys are LHP's own. */
const KEYS = [
  "include",
  "blueprint_include",
  "instance_include",
  "layout",
  "test_reporting",
  "plumbline_reporting",
] as const;

export type Settings = Partial<Record<typeof KEYS[number], Located>>;

/** The named folder, or the nearest one upward that has `lhp.yaml` or `pipelines/`. */
export function findProject(named?: string): string {
  if (named !== undefined) {
    if (exists(named)) return absolute(named);
    throw new DefinitionError(`The project folder ${absolute(named)} does not exist.`);
  }
  for (let folder = Deno.cwd();; folder = dirname(folder)) {
    if (["lhp.yaml", "pipelines"].some((name) => exists(join(folder, name)))) return folder;
    if (folder === dirname(folder)) {
      throw new DefinitionError(
        `Neither ${Deno.cwd()} nor a folder above it has lhp.yaml or pipelines/. ` +
          'Name the project with --project, or start one with "init".',
      );
    }
  }
}

export function readSettings(root: string, problems: Problems): Settings {
  const document = problems.attempt(() => {
    const file = yamlNamed("lhp", entriesIn(root).map(({ name }) => name));
    return file === undefined ? undefined : readDocument(root, file);
  });
  problems.entriesOf(document);
  const settings: Settings = {};
  for (const [key, field] of document?.fields() ?? []) {
    const meant = nearMiss(key, KEYS) as keyof Settings | undefined;
    if (meant === key) settings[meant] = field;
    else if (meant) {
      problems.error(field.key(), unknown("key", key, [meant]));
    }
  }
  return settings;
}
