// Generates a flowgroup, runs it as a pipeline update on Spark, and reads what its hook reported.
import { group, Project, succeeded } from "../../support/project.ts";
import { assertRuffClean, python } from "./python.ts";

/** Each update has its flowgroup's `fields`, and the options of `update` in pipeline.py. */
export async function runUpdates(tables, updates) {
  using project = new Project();
  const requests = [];
  for (const [index, { fields, ...options }] of updates.entries()) {
    project.write({
      "pipelines/f.yaml": group(undefined, fields),
      "lhp.yaml": {
        test_reporting: { provider: "delta", config: { volume: project.path("results") } },
      },
    });
    succeeded(await project.generate("--output", project.path(`out${index}`)));
    await assertRuffClean(project.path(`out${index}/p`));
    requests.push({ id: `u${index}`, folder: project.path(`out${index}/p`), ...options });
  }
  const { result } = await python("pipeline", { tables, updates: requests });
  const files = project.files("results");
  return result.map((datasets, index) => ({
    datasets,
    reported: Map.groupBy(JSON.parse(files[`u${index}.json`] ?? "[]"), ({ test_id }) => test_id),
  }));
}

/** A test's verdict as its hook reported it, and its violations as its dataset counted them. */
export function verdictOf({ datasets, reported }, action) {
  const results = reported.get(action.test_id);
  const statuses = results.map(({ status }) => status);
  const status = ["FAIL", "ERROR", "NO_RESULT", "PASS"].find((each) => statuses.includes(each));
  const { rows, failed, options, error } = datasets[results[0].flow_name];
  const violations = options.private
    ? failed[action.name]
    : action.max_violations !== undefined || action.test_type === "custom_expectations"
    ? rows - 1
    : Math.max(...Object.values(failed));
  return { name: action.name, status: status.toLowerCase(), violations, error };
}
