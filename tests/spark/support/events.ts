// Lakeflow's events in their documented shapes, and a project whose hook receives them.
import { Project, succeeded } from "../../support/project.ts";
import { python } from "./python.ts";

export function flow(table, status, counts, update_id = "u-1") {
  const dataset = `dev.qa.tmp_test_${table}`;
  const expectations = Object.entries(counts ?? {})
    .map(([name, [passed_records, failed_records]]) => ({
      name,
      dataset,
      passed_records,
      failed_records,
    }));
  return {
    event_type: "flow_progress",
    origin: { pipeline_id: "p-1", pipeline_name: "qa", update_id, flow_name: dataset },
    details: { flow_progress: { status, data_quality: counts && { expectations } } },
  };
}

export function failure(table, message, update_id = "u-1") {
  return {
    ...flow(table, "FAILED", undefined, update_id),
    error: { fatal: true, exceptions: [{ message: "Outer" }, { message }] },
  };
}

export function tripped(table, names, update_id = "u-1") {
  const message =
    "[EXPECTATION_VIOLATION.VERBOSITY_ALL] Flow 'x' failed to meet the expectation. " +
    `Violated expectations: '${names}'. Input data: '{"card":"ROW DATA"}'. Missing input data: true`;
  return failure(table, message, update_id);
}

export function update(state, update_id = "u-1") {
  return {
    event_type: "update_progress",
    origin: { pipeline_id: "p-1", update_id },
    details: { update_progress: { state } },
  };
}

export class ReportingProject extends Project {
  /** Generates the hooks for `test_reporting`, and sends them `events`. */
  async send(test_reporting, events, options = {}) {
    if (test_reporting) this.write({ "lhp.yaml": { test_reporting } });
    succeeded(await this.generate());
    return await python("hook", {
      hooks: Object.keys(this.files()).filter((file) => file.endsWith("_hook.py"))
        .map((file) => this.path("generated/dev", file)),
      events,
      ...options,
    });
  }
}
