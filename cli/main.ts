/**
 * The command line. Run it with `--help` to see the commands.
 *
 * @module
 */
import { dispatch } from "./dispatch.ts";

/**
 * Runs one command line and gives its exit code: 0 for success, 1 for a fault in the project or a
 * failed test, 2 for wrong usage, and 3 for a bug in Plumbline.
 *
 * ```ts
 * import { main } from "@plumbline/plumbline/cli";
 *
 * await main(["generate", "--help"]);
 * ```
 */
export function main(args: readonly string[]): Promise<number> {
  return dispatch(args);
}

if (import.meta.main) Deno.exit(await main(Deno.args));
