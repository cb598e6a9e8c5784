import { formatPlace } from "../../dsl/source/diagnostic.ts";
import type { DataTest } from "../../dsl/model/model.gen.ts";
import type { Arguments } from "../arguments.ts";
import { openProject } from "../project.ts";
import { selectTests } from "../selection.ts";
import { aligned } from "../terminal.ts";

export async function execute(args: Arguments): Promise<number> {
  const selected = await selectTests(await openProject(args, true), args);
  const tests = selected.map((
    { pipeline, flowgroup, test, at },
  ) => ({
    name: test.name,
    type: test.test_type,
    source: test.source ?? null,
    action: actionsOf(test).join(","),
    tags: test.tags ?? [],
    pipeline,
    flowgroup,
    place: formatPlace(at.places()[0]),
  }));
  const rows = (): string[][] =>
    tests.map((
      { name, type, source, action, tags, place },
    ) => [name, type, [source].flat().join(", "), action, tags.join(","), place]);
  console.log(
    args.format === "json"
      ? JSON.stringify({ tests }, null, 2)
      : aligned([["NAME", "TYPE", "SOURCE", "ACTION", "TAGS", "PLACE"], ...rows()]).join("\n"),
  );
  return 0;
}

function actionsOf(test: DataTest): string[] {
  const owners = "expectations" in test && test.expectations || [test];
  return [...new Set(owners.map(({ on_violation }) => on_violation))];
}
