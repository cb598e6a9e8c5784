import { quoted } from "../../dsl/source/diagnostic.ts";
import { flag } from "../../dsl/model/fields.ts";
import type { Located, Problems } from "../../dsl/source/located.ts";
import { markLists } from "../../dsl/source/spelt_numbers.ts";

export type ParameterValues = Readonly<Record<string, unknown>>;

/** The keys that templates and blueprints share. */
export const REUSABLE_KEYS = ["name", "version", "description", "author", "parameters"];

/** The values for the `parameters` that a template or blueprint declares. One with none is null. */
export function bindParameters(
  owner: Located,
  given: ParameterValues,
  problems: Problems,
): ParameterValues {
  const declared = problems.itemsOf(owner.at("parameters")).map((parameter) => {
    const name = String(parameter.at("name").value);
    const value = (Object.hasOwn(given, name) ? given[name] : null) ??
      markLists(parameter.at("default")).value ?? null;
    if (value === null && flag.safeParse(parameter.at("required").value).data) {
      problems.error(parameter, `The required parameter ${quoted(name)} is not given.`);
    }
    return [name, value];
  });
  return Object.fromEntries(declared);
}
