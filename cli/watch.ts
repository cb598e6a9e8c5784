// Repeats a command whenever the project changes.
import { relative, resolve } from "node:path";
import { DefinitionError } from "../dsl/source/diagnostic.ts";
import { exists } from "../project/files.ts";
import { findProject } from "../project/settings.ts";

/** An editor saves in several steps. */
const SETTLE_MS = 30;
const INPUT = /\.(ya?ml|[mc]?[jt]s|py|sql|json|jsonl|ndjson|csv|tsv|parquet|gz)$|^[^.]*$/i;

interface Paths {
  readonly project?: string;
  readonly data?: string;
  readonly output?: string | string[];
  readonly failures?: string;
}

/** Never returns: Ctrl-C ends it. */
export async function watch(
  commandLine: readonly string[],
  { project, data, output = [], failures }: Paths,
): Promise<number> {
  const root = findProject(project);
  const outputs = [resolve(root, "generated"), output, failures ?? []].flat().map((path) =>
    resolve(path)
  );
  const isInput = (path: string): boolean =>
    INPUT.test(relative(root, path)) && !/(^|[\\/])\.\w/.test(relative(root, path)) &&
    outputs.every((output) => output === root || relative(output, path).startsWith(".."));
  if (data && !exists(data)) throw new DefinitionError(`${resolve(data)} does not exist.`);

  let changed = Promise.withResolvers<void>();
  let settling: ReturnType<typeof setTimeout> | undefined;
  const watcher = Deno.watchFs([root, ...data ? [data] : []]);
  const listen = async (): Promise<void> => {
    for await (const { kind, paths } of watcher) {
      if (kind === "access" || !paths.some(isInput)) continue;
      clearTimeout(settling);
      settling = setTimeout(() => changed.resolve(), SETTLE_MS);
    }
  };
  const listening = listen();
  const once = commandLine.filter((argument) => argument !== "--watch");
  for (let run = prepareRun(once);;) {
    await run();
    console.error("Watching for changes. Ctrl-C stops.\n");
    run = prepareRun(once);
    await Promise.race([changed.promise, listening]);
    changed = Promise.withResolvers();
  }
}

/**
 * A module is imported only once, so each run gets a worker that sees the edited ones. It loads
 * the command while it waits.
 */
function prepareRun(commandLine: string[]): () => Promise<void> {
  const url = import.meta.resolve("./watch_worker.ts");
  const worker = new Worker(url, { type: "module", name: commandLine[0] });
  const finished = new Promise((done) => {
    worker.onmessage = done;
    worker.onerror = (event) => {
      event.preventDefault();
      done(console.error(`error: ${event.message}`));
    };
  });
  return async () => {
    worker.postMessage(commandLine);
    await finished;
    worker.terminate();
  };
}
