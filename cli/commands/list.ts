import { onViolationOf } from "../../dsl/model/on_violation.ts";
import { formatPlace } from "../../dsl/source/diagnostic.ts";
import { ruleOf } from "../../dsl/model/words.ts";
import { command, type Given } from "../arguments.ts";
import { openProject, PROJECT_OPTIONS } from "../project.ts";
import { SELECTION_OPTIONS, selectTests } from "../selection.ts";
import { aligned } from "../terminal.ts";

const OPTIONS = {
  ...PROJECT_OPTIONS,
  ...SELECTION_OPTIONS,
  format: { choices: ["text", "json"], help: "Default: text." },
} as const;

export default command({ options: OPTIONS, execute });

async function execute(options: Given<typeof OPTIONS>): Promise<number> {
  const selected = await selectTests(await openProject(options, true), options);
  const tests = selected.map(({ pipeline, flowgroup, test, at }) => ({
    name: test.name,
    type: test.test_type,
    source: test.source ?? null,
    action: onViolationOf(test).join(","),
    tags: test.tags ?? [],
    pipeline,
    flowgroup,
    place: formatPlace(at.places()[0]),
    rule: ruleOf(test),
  }));
  if (options.format === "json") console.log(JSON.stringify({ tests }, null, 2));
  else {
    const rows = tests.map((
      { name, type, source, action, tags, place, rule },
    ) => [name, type, [source].flat().join(", "), action, tags.join(","), place, rule]);
    const heading = ["NAME", "TYPE", "SOURCE", "ACTION", "TAGS", "PLACE", "RULE"];
    console.log(aligned([heading, ...rows]).join("\n"));
  }
  return 0;
}
