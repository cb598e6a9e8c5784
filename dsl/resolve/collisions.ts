// Names that must be unique across flowgroups.
import { quoted } from "../source/diagnostic.ts";
import type { Located, Problems } from "../source/located.ts";
import { nameKey } from "../sql/names.ts";
import type { Flowgroup } from "../model/flowgroup.ts";
import type { DataTest } from "../model/model.gen.ts";
import { datasetsOf } from "./datasets.ts";
import type { Resolved } from "./resolve.ts";

type Claimant = Flowgroup & Partial<Resolved>;
type Claims = Map<string, Located | undefined>;

/** The flowgroup's file within the output folder. */
export function outputPath({ pipeline, flowgroup, sharedWithLhp }: Flowgroup): string {
  return `${pipeline}/${flowgroup}${sharedWithLhp ? "_tests" : ""}.py`;
}

/** Letter case is ignored: Unity Catalog ignores it, and so do many file systems. */
export function checkCollisions(flowgroups: readonly Claimant[], problems: Problems): void {
  const fold = (path: string): string => path.normalize().toLowerCase();
  const named = flowgroups.filter(({ pipeline, flowgroup }) => pipeline && flowgroup);
  const files = new Map(
    named.filter(({ sharedWithLhp }) => sharedWithLhp)
      .map(({ pipeline, flowgroup, at }) => [fold(`${pipeline}/${flowgroup}.py`), at]),
  );
  const withTests = named.filter(({ actions }) => actions.length > 0);
  for (const members of Map.groupBy(withTests, ({ pipeline }) => fold(pipeline)).values()) {
    const [first] = members;
    const tables: Claims = new Map();
    for (const group of members) {
      const { pipeline, at } = group;
      if (pipeline !== first.pipeline) {
        problems.error(
          at,
          `The pipelines "${pipeline}" and "${first.pipeline}" differ only in letter case.`,
          first.at,
        );
      }
      const path = outputPath(group);
      if (files.has(fold(path))) {
        problems.error(
          at,
          `Two flowgroups would write ${path}. Rename one.`,
          files.get(fold(path)),
        );
      } else files.set(fold(path), at);
      checkTests(group, tables, problems);
    }
  }
}

function checkTests(group: Claimant, tables: Claims, problems: Problems): void {
  const places = new Map(group.actions.map((test, index) => [test, group.declarations?.[index]]));
  const names: Claims = new Map();
  const repeated = new Set<DataTest>();
  for (const [test, at] of places) {
    if (names.has(test.name)) {
      const message = `Two tests in this flowgroup are named ${quoted(test.name)}. Rename one.`;
      problems.error(at, message, names.get(test.name));
      repeated.add(test);
    } else names.set(test.name, at);
  }
  for (const [name, test] of datasetsOf(group)) {
    // Events may name a table by its last part alone.
    const key = nameKey(name);
    const table = key.slice(key.lastIndexOf(".") + 1);
    if (!tables.has(table)) tables.set(table, places.get(test));
    else if (!repeated.has(test)) {
      const message = `Two tests in pipeline "${group.pipeline}" would make the table ` +
        `${quoted(name)}, ignoring letter case. Rename one, or give it a "target".`;
      problems.error(places.get(test), message, tables.get(table));
    }
  }
}
