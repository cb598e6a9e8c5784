import { checkCollisions } from "../dsl/resolve/collisions.ts";
import { checkPipelineSizes } from "../dsl/resolve/pipeline_sizes.ts";
import { Problems } from "../dsl/source/located.ts";
import type { FlowgroupDefinition } from "../dsl/builders/flowgroup.ts";
import { parseFlowgroups, type ParseOptions } from "../dsl/resolve/parse.ts";
import type { Flowgroup } from "../dsl/model/flowgroup.ts";
import { flowgroupFile, type GeneratedFile } from "./lakeflow/flowgroup_file.ts";

/**
 * The Lakeflow Python of each flowgroup that has tests. It takes models, and TypeScript
 * definitions, which it resolves with `options`. It does not touch the disk.
 *
 * ```ts
 * import { flowgroup, generate, uniqueness } from "@plumbline/plumbline";
 *
 * const actions = [uniqueness({ source: "${db}.orders", columns: ["id"] })];
 * const [file] = generate([flowgroup({ pipeline: "quality", flowgroup: "orders", actions })], {
 *   tokens: { db: "main.silver" },
 * });
 * console.log(file.path); // quality/orders.py
 * ```
 */
export function generate(
  flowgroups: readonly (Flowgroup | FlowgroupDefinition)[],
  options: ParseOptions = {},
): GeneratedFile[] {
  const models = flowgroups.flatMap((each) =>
    "sharedWithLhp" in each ? each : parseFlowgroups([each], options)
  );
  const problems = new Problems();
  checkCollisions(models, problems);
  checkPipelineSizes(models, problems);
  problems.settle();
  return models.filter(({ actions }) => actions.length > 0).map((each) => flowgroupFile(each));
}
