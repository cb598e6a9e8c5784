// The event hook of a pipeline, as one file. Lakeflow runs every file in the pipeline's folder as
// source, so a module that the hook imported from there would run twice.
import { createHash } from "node:crypto";
import { lastPart } from "../../../dsl/sql/names.ts";
import { HOOK_NAME, type Reporting } from "../../../dsl/model/reporting.ts";
import type { Flowgroup } from "../../../dsl/model/flowgroup.ts";
import type { GeneratedFile } from "../flowgroup_file.ts";
import { planFlowgroup } from "../../plan/plan.ts";
import { explodedCall, header, pythonBlock, pythonString, pythonValue } from "../python.ts";
import azure_devops from "./azure_devops.py" with { type: "text" };
import delta from "./delta.py" with { type: "text" };
import ownProvider from "./own_provider.py" with { type: "text" };
import reporter from "./reporter.py" with { type: "text" };
import transport from "./transport.py" with { type: "text" };
import updates from "./updates.py" with { type: "text" };
import webhook from "./webhook.py" with { type: "text" };

const PROVIDERS = {
  delta: [delta],
  azure_devops: [transport, azure_devops],
  webhook: [transport, webhook],
};

/** One file for each pipeline that has a test with a `test_id`. */
export function hookFiles(
  flowgroups: readonly Flowgroup[],
  reporting: Reporting,
): GeneratedFile[] {
  return [...Map.groupBy(flowgroups, ({ pipeline }) => pipeline)].flatMap(([pipeline, members]) => {
    const tests = members.flatMap(reportedIn);
    if (tests.length === 0) return [];
    const path = `${pipeline}/${HOOK_NAME}.py`;
    return [{ path, text: `${header(reporting.file, path)}\n${hookText(tests, reporting)}` }];
  });
}

/** The fields of `Reported` in updates.py. */
interface Reported {
  readonly test_id: string;
  readonly name: string;
  readonly dataset: string;
  readonly verdict: string;
  readonly violations?: string;
  readonly gate?: string;
  readonly gate_verdict?: string;
  readonly is_shared?: true;
}

function reportedIn(flowgroup: Flowgroup): Reported[] {
  if (flowgroup.actions.every(({ test_id }) => test_id === undefined)) return [];
  return planFlowgroup(flowgroup).flatMap((dataset) =>
    dataset.results.flatMap(({ test: { test_id }, name, verdict, count, gate }) =>
      test_id === undefined ? [] : {
        test_id,
        name,
        dataset: nameInEvents(dataset.name),
        verdict,
        violations: count,
        gate: gate && nameInEvents(gate.dataset),
        gate_verdict: gate?.expectation === verdict ? undefined : gate?.expectation,
        is_shared: dataset.kind === "private" || undefined,
      }
    )
  );
}

function nameInEvents(dataset: string): string {
  return lastPart(dataset).toLowerCase();
}

function hookText(tests: readonly Reported[], { provider, config }: Reporting): string {
  const parts = typeof provider === "string" ? PROVIDERS[provider] : [ownProvider];
  const fields = tests.map((test) =>
    Object.fromEntries(Object.entries(test).filter(([, value]) => value !== undefined))
  );
  const settings = [`TESTS = ${pythonValue(fields)}`, `CONFIG = ${pythonValue(config)}`];
  if (typeof provider !== "string") {
    const args = [pythonString(provider.path), pythonString(provider.function), "SOURCE"];
    settings.push(
      `SOURCE = ${pythonBlock(provider.source, "\\\n")}`,
      `publish = ${explodedCall("own_provider", args)}`,
    );
  }
  // No two hooks of a pipeline may share a name, and no two watch the same dataset.
  const suffix = createHash("sha256").update(tests[0].dataset).digest("hex").slice(0, 12);
  return `${asOneModule([updates, reporter, ...parts])}

# This pipeline's tests, and its hook.

${settings.join("\n\n")}

reporter = Reporter([Reported(**test) for test in TESTS], CONFIG, publish)
reporter.read_secrets(lambda scope, key: dbutils.secrets.get(scope=scope, key=key))  # noqa: F821


@dp.on_event_hook
def plumbline_report_${suffix}(event: Json) -> None:
    reporter.on_event(event)
`;
}

/** The modules one after another, under their merged imports. Each import must fit on a line. */
function asOneModule(modules: readonly string[]): string {
  const imports = ["from pyspark import pipelines as dp"];
  const bodies = modules.map((module) => {
    const { head = [], body = [] } = Object.groupBy(
      module.replaceAll("\r\n", "\n").split("\n\n"),
      (paragraph) => ["import", "from"].includes(paragraph.split(" ")[0]) ? "head" : "body",
    );
    imports.push(...head.join("\n").split("\n"));
    return body.join("\n\n");
  });
  return [mergedImports(imports), bodies.join("\n\n")].join("\n\n");
}

/** In Ruff's order, and without those of the modules from each other. */
function mergedImports(lines: readonly string[]): string {
  const merged = Map.groupBy(lines, (line) => line.split(" import ")[0]).entries().map(
    ([start, group]) => {
      const names = new Set(group.flatMap((line) => line.split(" import ")[1]?.split(", ") ?? []));
      return names.size === 0 ? start : `${start} import ${[...names].sort().join(", ")}`;
    },
  ).toArray().sort();
  const startingWith = (start: string): string[] => merged.filter((line) => line.startsWith(start));
  const spark = startingWith("from pyspark");
  const others = [...spark, ...startingWith("from .")];
  const standard = startingWith("from ").filter((line) => !others.includes(line));
  return [...startingWith("import "), ...standard, "", ...spark].join("\n");
}
