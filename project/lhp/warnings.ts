// Warnings for tests that stand among Lakehouse Plumber's other actions.
import { asKeyword } from "../../dsl/model/fields.ts";
import type { Located, Problems } from "../../dsl/source/located.ts";
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { nameKey } from "../../dsl/sql/names.ts";
import { possibleTablesOf } from "../../dsl/model/reads.ts";
import type { Resolved } from "../../dsl/resolve/resolve.ts";

/** The load and transform types that LHP reads as a stream unless told otherwise. */
const STREAMING_BY_DEFAULT: unknown[] = [
  "cloudfiles",
  "kafka",
  "custom_datasource",
  "data_quality",
  "schema",
];

export function warnOfLhpDifferences(flowgroups: readonly Resolved[], problems: Problems): void {
  if (!flowgroups.some(({ sharedWithLhp }) => sharedWithLhp)) return;
  const streams = new Map(
    flowgroups.flatMap(({ pipeline, lhpActions }) =>
      lhpActions.filter(makesStreamingView)
        .map((
          action,
        ) => [`${pipeline}/${nameKey(String(action.at("target").value))}`, action.origin.file])
    ),
  );
  for (const { pipeline, actions, declarations } of flowgroups) {
    for (const [index, test] of actions.entries()) {
      const at = declarations[index];
      for (const view of possibleTablesOf(test)) {
        const file = streams.get(`${pipeline}/${nameKey(view)}`);
        if (!file) continue;
        problems.warn(
          at.at("sql" in test ? "sql" : "source"),
          `${file} declares ${view} as a streaming view, and Lakeflow refuses a test's batch read of it. ` +
            "Test the table that it feeds, or a batch view.",
        );
      }
      warnOfLookup(test, at, problems);
    }
  }
}

function makesStreamingView(action: Located): boolean {
  const setting = (...path: string[]): unknown => asKeyword(action.at(...path).value);
  const kind = setting("transform_type") ?? setting("source", "type");
  if (setting("type") === "write" || kind === "temp_table") return false;
  if (/\b(from|join)\s+stream\b/.test(String(setting("sql") ?? setting("source", "sql")))) {
    return true;
  }
  const mode = setting("readMode") ?? setting("source", "readMode");
  return mode ? mode === "stream" : STREAMING_BY_DEFAULT.includes(kind);
}

function warnOfLookup(test: DataTest, at: Located, problems: Problems): void {
  if (test.test_type !== "all_lookups_found" || test.lookup_key_columns) return;
  const { lookup_columns: keys, lookup_result_columns: results } = test;
  if (keys.every((key, i) => nameKey(key) === nameKey(results[i]))) return;
  const [left, right] = [keys.join(", "), results.join(", ")];
  problems.warn(
    at.at("lookup_result_columns"),
    `This joins ${left} to ${right}, but LHP joins on the same names in both tables. ` +
      `For LHP's meaning add "lookup_key_columns: [${left}]"; ` +
      `for this one, "lookup_key_columns: [${right}]".`,
  );
}
