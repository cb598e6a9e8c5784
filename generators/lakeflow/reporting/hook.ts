// The event hook of a pipeline, as one file. Lakeflow runs every file in the pipeline's folder as
// source, so a module that the hook imported from there would run twice.
import { nameParts } from "../../../dsl/sql/names.ts";
import { HOOK_NAME, type Reporting } from "../../../dsl/model/reporting.ts";
import type { Flowgroup } from "../../../dsl/model/flowgroup.ts";
import { spark } from "../../plan/dialect.ts";
import type { GeneratedFile } from "../flowgroup_file.ts";
import { planTest } from "../../plan/plan.ts";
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

const REGISTRATION = `
def read_secret(scope: str, key: str) -> Any:
    return dbutils.secrets.get(scope=scope, key=key)  # noqa: F821


reporter = Reporter(TESTS, CONFIG, publish, read_secret)


@dp.on_event_hook
def plumbline_report_results(event: Json) -> None:
    reporter.on_event(event)
`;

/** One file for each pipeline that has a test with a `test_id`. */
export function hookFiles(
  flowgroups: readonly Flowgroup[],
  { file, provider, config }: Reporting,
): GeneratedFile[] {
  const parts = typeof provider === "string" ? PROVIDERS[provider] : [ownProvider];
  const runtime = joinModules([updates, reporter, ...parts]);
  const settings = [`CONFIG = ${pythonValue(config)}`];
  if (typeof provider !== "string") {
    const args = [pythonString(provider.path), pythonString(provider.function), "SOURCE"];
    settings.push(
      `SOURCE = ${pythonBlock(provider.source, "\\\n")}`,
      `publish = ${explodedCall("own_provider", args)}`,
    );
  }

  return [...Map.groupBy(flowgroups, ({ pipeline }) => pipeline)].flatMap(([pipeline, members]) => {
    const tests = members.flatMap(({ actions }) => actions).filter(({ test_id }) =>
      test_id !== undefined
    ).map((test) => {
      const { expectations, hasLimit } = planTest(test, spark);
      const actions = Object.fromEntries(expectations.map(({ name, action }) => [name, action]));
      return [nameParts(test.target).at(-1)!.text.toLowerCase(), {
        test_id: test.test_id,
        has_limit: hasLimit,
        actions,
      }];
    });
    if (tests.length === 0) return [];
    const constants = [`TESTS = ${pythonValue(Object.fromEntries(tests))}`, ...settings].join(
      "\n\n",
    );
    return [{
      path: `${pipeline}/${HOOK_NAME}.py`,
      text: `${
        header(file, `${pipeline}/${HOOK_NAME}.py`)
      }\n${runtime}\n\n\n${constants}\n\n${REGISTRATION}`,
    }];
  });
}

/** The modules one after another, under their merged imports. Each import must fit on a line. */
function joinModules(modules: string[]): string {
  const plain = new Set<string>();
  const named = new Map([["pyspark", new Set(["pipelines as dp"])]]);
  const bodies = modules.map((module) =>
    module.replaceAll("\r\n", "\n").replace(/^"""(.*)"""/, "# $1")
      .replace(/^(?:from (\S+) )?import (.*)\n/gm, (_, from: string | undefined, names: string) => {
        if (!from) plain.add(`import ${names}`);
        else if (!["transport", "updates"].includes(from)) {
          named.set(from, new Set([...named.get(from) ?? [], ...names.split(", ")]));
        }
        return "";
      })
      .replace(/\n+(?=(class |def )?)/, (_, definition) => definition ? "\n\n\n" : "\n\n").trimEnd()
  );
  const lines = [...named].map(([from, names]) =>
    `from ${from} import ${[...names].sort().join(", ")}`
  ).sort();
  const { standard = [], spark = [] } = Object.groupBy(
    lines,
    (line) => line.startsWith("from pyspark") ? "spark" : "standard",
  );
  const imports = [...[...plain].sort(), ...standard, "", ...spark];
  return `${imports.join("\n")}\n\n${bodies.join("\n\n\n")}`;
}
