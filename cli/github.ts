// In GitHub Actions, problems appear on their own lines of the pull request.
import { resolve } from "node:path";
import type { Diagnostic } from "../dsl/source/diagnostic.ts";
import { realPath, wayTo } from "./surroundings.ts";

type Annotation = Omit<Diagnostic, "notes"> & { readonly title?: string };

/** Nothing outside GitHub Actions, or where the task may not read the variable. */
export function githubVariable(name: string): string | undefined {
  const read = (variable: string): string | undefined =>
    Deno.permissions.querySync({ name: "env", variable }).state === "granted"
      ? Deno.env.get(variable)
      : undefined;
  return read("GITHUB_ACTIONS") === "true" && read(name) || undefined;
}

/** The runner reads both streams, so `print` is the one that holds no report. */
export function annotate(
  root: string,
  annotations: readonly Annotation[],
  print = console.error,
): void {
  if (!githubVariable("GITHUB_ACTIONS")) return;
  const [project, checkout] = [root, githubVariable("GITHUB_WORKSPACE") ?? "."].map(realPath);
  const escaped = (text: unknown, special: RegExp): string =>
    String(text).replace(special, encodeURIComponent);
  for (const { severity, message, place, title } of annotations) {
    const file = place && wayTo(resolve(project, place.file), checkout);
    const properties = Object.entries({ file, line: place?.line, col: place?.column, title })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}=${escaped(value, /[%\r\n:,]/g)}`);
    print(`::${severity} ${properties.join()}::${escaped(message, /[%\r\n]/g)}`);
  }
}

/** `text` with nothing that the runner would obey, as it would a data value like `::error::`. */
export function withoutCommands(text: string): string {
  if (!githubVariable("GITHUB_ACTIONS")) return text;
  return text.replace(/^(\s*)::/gm, "$1\\::").replaceAll("##[", "##\\[");
}
