// LHP's blueprints: flowgroups that an instance file stamps out with its parameters.
import { quoted, suggestion } from "../../dsl/source/diagnostic.ts";
import { type Draft, listedDrafts } from "../../dsl/resolve/drafts.ts";
import type { Located, Problems } from "../../dsl/source/located.ts";
import { markLists } from "../../dsl/source/spelt_numbers.ts";
import { readDocument } from "../files.ts";
import { bindParameters, REUSABLE_KEYS } from "./parameters.ts";

const BLUEPRINT_KEYS = [...REUSABLE_KEYS, "flowgroups"];
const INSTANCE_KEYS = ["use_blueprint", "parameters", "overrides", "description"];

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
    const given = problems.entriesOf(markLists(holder));
    const parameters = bindParameters(blueprint, given, problems);
    const names = [...Object.keys(parameters), ...isOlderForm ? ["blueprint", "overrides"] : []];
    problems.refuseUnknown(holder, names, "parameter");
    const makers = [
      { at: blueprint, knownKeys: BLUEPRINT_KEYS },
      { at: instance, knownKeys: isOlderForm ? Object.keys(given) : INSTANCE_KEYS },
    ];
    return listedDrafts(blueprint, problems)
      .map((draft) => ({ ...draft, parameters, makers: [...draft.makers, ...makers] }));
  }
}
