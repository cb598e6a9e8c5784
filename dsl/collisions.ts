// Names that must be unique across flowgroups.
import { quoted } from "./diagnostic.ts";
import type { Located, Problems } from "./located.ts";
import { nameKey } from "./names.ts";
import type { Flowgroup, Resolved } from "./resolve.ts";

type Claimant = Flowgroup & Partial<Resolved>;

/** The flowgroup's file within the output folder. */
export function outputPath({ pipeline, flowgroup, sharedWithLhp }: Flowgroup): string {
  return `${pipeline}/${flowgroup}${sharedWithLhp ? "_tests" : ""}.py`;
}

/** Letter case is ignored: Unity Catalog ignores it, and so do many file systems. */
export function checkCollisions(flowgroups: readonly Claimant[], problems: Problems): void {
  const fold = (path: string): string => path.normalize().toLowerCase();
  const claims = new Map<string, Located | undefined>();
  const claim = (key: string, at: Located | undefined, problem: () => string): boolean => {
    const isFree = !claims.has(key);
    if (isFree) claims.set(key, at);
    else problems.error(at, problem(), claims.get(key));
    return isFree;
  };

  const named = flowgroups.filter(({ pipeline, flowgroup }) => pipeline && flowgroup);
  for (const { pipeline, flowgroup, at, sharedWithLhp } of named) {
    if (sharedWithLhp) claims.set(`file ${fold(`${pipeline}/${flowgroup}.py`)}`, at);
  }

  const pipelines = new Map<string, Claimant>();
  for (const [groupIndex, group] of named.entries()) {
    const { pipeline, actions, at } = group;
    if (actions.length === 0) continue;
    const first = pipelines.get(fold(pipeline)) ?? group;
    pipelines.set(fold(pipeline), first);
    if (first.pipeline !== pipeline) {
      problems.error(
        at,
        `The pipelines "${pipeline}" and "${first.pipeline}" differ only in letter case.`,
        first.at,
      );
    }
    const path = outputPath(group);
    claim(`file ${fold(path)}`, at, () => `Two flowgroups would write ${path}. Rename one.`);

    for (const [index, { name, target }] of actions.entries()) {
      const at = group.declarations?.[index];
      const sameName = (): string =>
        `Two tests in this flowgroup are named ${quoted(name)}. Rename one.`;
      const sameTable = (): string =>
        `Two tests in pipeline "${pipeline}" would make the table ${
          quoted(target)
        }, ignoring letter case. ` +
        'Rename one, or give it a "target".';
      if (claim(`test ${groupIndex}/${name}`, at, sameName)) {
        claim(`table ${pipeline}/${nameKey(target).split(".").at(-1)}`, at, sameTable);
      }
    }
  }
}
