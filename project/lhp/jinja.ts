import { Environment } from "npm:minijinja-js@2.11.0";

export { Environment as JinjaEnvironment };

const environment = new Environment();
environment.enablePyCompat();
// The library's own spelling. An undefined name may be tested, but not printed as empty text.
environment.undefinedBehavior = "semi_strct";
environment.keepTrailingNewline = true;
environment.fuel = 100_000;

/** Throws an `Error` that names the fault. */
export function renderJinja(
  text: string,
  parameters: Readonly<Record<string, unknown>>,
): string | null {
  const defined = Object.entries(parameters).filter(([, value]) => value !== null).map(
    ([name, value]) => {
      if (typeof value !== "string") return [name, value];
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
