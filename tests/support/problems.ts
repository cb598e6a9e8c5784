// The diagnostics of a step that must fail.
import { fileURLToPath } from "node:url";
import { throws } from "./assert.ts";

export function problemsOf(step) {
  let problems;
  throws(step, (error) => Array.isArray(problems = error.diagnostics));
  return problems;
}

/** The text of a place's line in a module. */
export function lineAt({ file, line }) {
  return Deno.readTextFileSync(fileURLToPath(file)).split("\n")[line - 1];
}
