// LHP's blueprints: flowgroups that an instance file stamps out with its parameters.
import { quoted, suggestion } from "../../dsl/source/diagnostic.ts";
import { type Draft, draftOf } from "../../dsl/resolve/drafts.ts";
import type { Located, Problems } from "../../dsl/source/located.ts";
import { readDocument } from "../files.ts";
import { bindParameters } from "./parameters.ts";

/** The field of an instance that names its blueprint. */
export function blueprintUse(document: Located): Located | undefined {
  return [document.at("use_blueprint"), document.at("blueprint")].find(({ value }) =>
    value !== undefined
  );
}

export class Blueprints {
  private readonly byName = new Map<string, Located>();

  constructor(root: string, files: readonly string[], private readonly problems: Problems) {
    for (const file of files) {
      const blueprint = problems.attempt(() => readDocument(root, file));
      if (!blueprint) continue;
      const name = blueprint.at("name");
      const earlier = this.byName.get(String(name.value));
      if (earlier) {
        problems.error(name, `Two blueprints are named ${quoted(name.value)}.`, earlier.at("name"));
      } else this.byName.set(String(name.value), blueprint);
    }
  }

  expand(instance: Located, use: Located): Draft[] {
    const { problems } = this;
    const blueprint = this.byName.get(String(use.value))?.usedBy(use);
    if (!blueprint) {
      const hint = suggestion(
        String(use.value),
        this.byName.keys(),
        "Blueprints lie in blueprints/.",
      );
      problems.error(use, `No blueprint is named ${quoted(use.value)}. ${hint}`);
      return [];
    }

    // In the older form the parameters stand beside `blueprint`.
    const isOlderForm = use.path[0] === "blueprint";
    const holder = isOlderForm ? instance : instance.at("parameters");
    const given = problems.entriesOf(holder);
    const parameters = bindParameters(blueprint, given, problems);
    problems.refuseUnknown(holder, [
      ...Object.keys(parameters),
      ...isOlderForm ? ["blueprint", "overrides"] : [],
    ], "parameter");
    if (!isOlderForm) {
      problems.refuseUnknown(instance, ["use_blueprint", "parameters", "overrides", "description"]);
    }

    const flowgroups = problems.itemsOf(blueprint.at("flowgroups"));
    if (flowgroups.length === 0) problems.error(blueprint, '"flowgroups" is missing or empty.');
    return flowgroups.flatMap((entry) => draftOf(entry, problems)).map((draft) => ({
      ...draft,
      parameters,
    }));
  }
}
