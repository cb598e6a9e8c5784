// Names that must be unique across flowgroups.
import { quoted } from "./diagnostic.ts";
import type { Located, Problems } from "./located.ts";
import { nameKey } from "./names.ts";
import type { Flowgroup, Resolved } from "./resolve.ts";

/** The flowgroup's file within the output folder. */
export function outputPath({ pipeline, flowgroup, sharedWithLhp }: Flowgroup): string {
  return `${pipeline}/${flowgroup}${sharedWithLhp ? "_tests" : ""}.py`;
}

/** Letter case is ignored: Unity Catalog ignores it, and so do many file systems. */
export function checkCollisions(flowgroups: readonly Resolved[], problems: Problems): void {
  const named = flowgroups.filter(({ pipeline, flowgroup }) => pipeline && flowgroup);
  const fold = (path: string): string => path.normalize().toLowerCase();
  const files = new Map(
    named.filter((group) => group.sharedWithLhp)
      .map(({ pipeline, flowgroup, at }) => [fold(`${pipeline}/${flowgroup}.py`), at]),
  );
  const pipelines = new Map<string, Resolved>();
  const tables = new Map<string, Located>();
  const claim = (
    claims: Map<string, Located>,
    key: string,
    at: Located,
    problem: () => string,
  ): boolean => {
    const earlier = claims.get(key);
    if (earlier) problems.error(at, problem(), earlier);
    else claims.set(key, at);
    return !earlier;
  };

  for (const group of named.filter(({ actions }) => actions.length > 0)) {
    const { pipeline, at } = group;
    const first = pipelines.get(fold(pipeline)) ?? group;
    pipelines.set(fold(pipeline), first);
    if (first.pipeline !== pipeline) {
      problems.error(
        at,
        `The pipelines "${pipeline}" and "${first.pipeline}" differ only in letter case.`,
        first.at,
      );
    }
    claim(
      files,
      fold(outputPath(group)),
      at,
      () => `Two flowgroups would write ${outputPath(group)}. Rename one.`,
    );

    const names = new Map<string, Located>();
    for (const [index, { name, target }] of group.actions.entries()) {
      const at = group.declarations[index];
      if (
        !claim(
          names,
          name,
          at,
          () => `Two tests in this flowgroup are named ${quoted(name)}. Rename one.`,
        )
      ) continue;
      claim(
        tables,
        `${pipeline}/${nameKey(target)}`,
        at,
        () =>
          `Two tests in pipeline "${pipeline}" would make the table ${
            quoted(target)
          }, ignoring letter case. ` +
          'Rename one, or give it a "target".',
      );
    }
  }
}
