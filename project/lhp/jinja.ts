import { Environment } from "npm:minijinja-js@2.11.0";
import { forField } from "../../dsl/source/spelt_numbers.ts";

export { Environment as JinjaEnvironment };

const environment = new Environment();
environment.enablePyCompat();
// The library's own spelling. An undefined name may be tested, but not printed as empty text.
environment.undefinedBehavior = "semi_strct";
environment.keepTrailingNewline = true;
environment.fuel = 100_000;

const NAME = /(?<![.|]\s*|\bis\s+(?:not\s+)?|\w)[a-z_]\w*\b(?!\s*(?:\(|=[^=]))/gi;
const KEYWORD = /^(if|else|and|or|not|in|is|true|false|none|loop)$/i;
/** The names that a text tests, gives a default or binds itself. */
const OPTIONAL =
  /\b(?:if|elif|not|and|or|set)\s+(?=(\w+))|\bfor\s+([\w, ]+?)\s+in\b|(\w+)\s*(?:\|\s*(?:default|d)|\sor|\sis)\b/g;

/** The parameters that `text` prints, come what may. A filter would make empty text of a missing one. */
export function neededNames(text: string): string[] {
  const tags = (text.match(/\{\{.*?\}\}|\{%.*?%\}/gs) ?? [])
    .map((tag) => tag.replace(/"[^"]*"|'[^']*'/g, "''"));
  const optional = [...tags.join().matchAll(OPTIONAL)].flatMap(([, ...names]) =>
    names.join().split(/\W+/)
  );
  return tags.filter((tag) => tag.startsWith("{{")).flatMap((tag) => tag.match(NAME) ?? [])
    .filter((name) => !KEYWORD.test(name) && !optional.includes(name));
}

/** Throws an `Error` that names the fault. */
export function renderJinja(
  text: string,
  parameters: Readonly<Record<string, unknown>>,
): string | null {
  const defined = Object.entries(parameters).filter(([, value]) => value !== null).map(
    ([name, value]) => {
      if (typeof value !== "string") return [name, forField([], value)];
      // LHP's YAML reads these as booleans, and here they are text, which is always true.
      if (
        /^(yes|no|on|off)$/i.test(value) && /\bif\b/.test(text) && text.split(/\W+/).includes(name)
      ) {
        throw new Error(
          `the parameter "${name}" is "${value}", which may be text or a boolean. Write true or false`,
        );
      }
      return [
        name,
        /^(True|TRUE|False|FALSE)$/.test(value) ? value.toLowerCase() === "true" : value,
      ];
    },
  );
  const rendered = environment.renderStr(text, Object.fromEntries(defined));
  // As in LHP, a value that comes out as None is absent.
  return rendered === "none" ? null : rendered;
}
