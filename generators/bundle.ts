// The pipelines of a project, as resources for a Databricks bundle to include.
import type { Flowgroup } from "../dsl/model/flowgroup.ts";
import { writeYaml } from "../dsl/source/yaml.ts";
import { fingerprint, plainWord } from "../dsl/sql/names.ts";
import type { GeneratedFile } from "./lakeflow/flowgroup_file.ts";
import { header } from "./lakeflow/python.ts";

/** A resource stands beside its pipeline's folder, since all within that folder is source. */
export const RESOURCE_SUFFIX = ".pipeline.yml";

/**
 * A file for each pipeline that has only tests: Lakehouse Plumber deploys the others. A bundle
 * includes every environment's files at once, so each applies only to the target of that name.
 */
export function bundleFiles(flowgroups: readonly Flowgroup[], env: string): GeneratedFile[] {
  return [...Map.groupBy(flowgroups, ({ pipeline }) => pipeline)].flatMap(([pipeline, members]) => {
    const hasTests = members.some(({ actions }) => actions.length > 0);
    if (!hasTests || members.some(({ sharedWithLhp }) => sharedWithLhp)) return [];
    const path = pipeline + RESOURCE_SUFFIX;
    const yaml = writeYaml([{ targets: { [env]: target(pipeline) } }]);
    return [{ path, text: `${header("pipelines/", path)}\n${yaml}` }];
  });
}

function target(pipeline: string): object {
  const key = /^[a-z][\w-]*$/i.test(pipeline)
    ? pipeline
    : `pipeline_${plainWord(pipeline)}_${fingerprint(pipeline)}`;
  const place = { catalog: "${var.tests_catalog}", schema: "${var.tests_schema}" };
  const resource = {
    name: `${pipeline}_\${bundle.target}`,
    ...place,
    serverless: true,
    root_path: `./${pipeline}`,
    libraries: [{ glob: { include: `./${pipeline}/**` } }],
    event_log: { ...place, name: `${key}_event_log` },
    // A violated test would only fail again.
    configuration: {
      "pipelines.numUpdateRetryAttempts": "0",
      "pipelines.maxFlowRetryAttempts": "0",
    },
  };
  // The bundle would otherwise skip what git ignores.
  return { sync: { include: [`./${pipeline}/**`] }, resources: { pipelines: { [key]: resource } } };
}
