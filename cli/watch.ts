// Repeats a command whenever the project changes.
import { relative, resolve } from "node:path";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import { exists } from "../project/files.ts";
import { findProject } from "../project/settings.ts";

/** An editor saves in several steps. */
const SETTLE_MS = 100;
const INPUT = /\.(ya?ml|[mc]?[jt]s|py|sql|json|jsonl|ndjson|csv|tsv|parquet)$|^[^.]*$/i;

/** Never returns: Ctrl-C ends it. */
export async function watch(
  commandLine: readonly string[],
  options: { project?: string; output?: string; data?: string },
): Promise<number> {
  const root = findProject(options.project);
  const outputs = [resolve(root, "generated"), ...options.output ? [resolve(options.output)] : []];
  const isInput = (path: string): boolean =>
    INPUT.test(relative(root, path)) && !/(^|[\\/])\.\w/.test(relative(root, path)) &&
    outputs.every((output) => output === root || relative(output, path).startsWith(".."));

  if (options.data && !exists(options.data)) {
    throw new DefinitionError(`${resolve(options.data)} does not exist.`);
  }

  let changed = Promise.withResolvers<void>();
  const watcher = Deno.watchFs([root, ...options.data ? [options.data] : []]);
  const listen = async (): Promise<void> => {
    for await (const { kind, paths } of watcher) {
      if (kind !== "access" && paths.some(isInput)) changed.resolve();
    }
  };
  const listening = listen();
  for (;;) {
    await runAfresh(commandLine.filter((argument) => argument !== "--watch"));
    console.error("Watching for changes. Ctrl-C stops.\n");
    await Promise.race([changed.promise, listening]);
    await new Promise((done) => setTimeout(done, SETTLE_MS));
    changed = Promise.withResolvers();
  }
}

/** A module is imported only once, so each run gets a worker that sees the edited ones. */
async function runAfresh(commandLine: string[]): Promise<void> {
  const worker = new Worker(import.meta.resolve("./watch_worker.ts"), { type: "module" });
  await new Promise((done) => {
    worker.onmessage = done;
    worker.onerror = (event) => {
      event.preventDefault();
      done(console.error(`error: ${event.message}`));
    };
    worker.postMessage(commandLine);
  });
  worker.terminate();
}
