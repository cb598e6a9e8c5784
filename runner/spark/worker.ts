// The Python process that holds a Spark session: see worker.py.
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { DefinitionError } from "../../dsl/source/diagnostic.ts";
import { onInterrupt, scratchFolder } from "../scratch.ts";
import { redacted } from "../secrets.ts";
import { $ } from "../subprocess.ts";
import { causeIn } from "./messages.ts";
import sampleCatalog from "./sample_catalog.py" with { type: "text" };
import script from "./worker.py" with { type: "text" };

export class PythonError extends Error {
  /** `kind` is the name of the gRPC status, or else of the exception's class. */
  constructor(message: string, readonly kind: string) {
    super(message);
  }
}

export interface SparkWorker extends AsyncDisposable {
  readonly python: string;
  /** Calls a method of the Python class. Several calls may be under way at once. */
  call<Result>(method: string, ...args: unknown[]): Promise<Result>;
}

/** The `secrets` are taken out of whatever Python says. */
export async function startWorker(secrets: readonly string[] = []): Promise<SparkWorker> {
  const hide = (text: string): string => redacted(text, secrets);
  const python = await findPython();
  const scratch = scratchFolder();
  Deno.writeTextFileSync(join(scratch.path, "worker.py"), script);
  Deno.writeTextFileSync(join(scratch.path, "sample_catalog.py"), sampleCatalog);
  const input = new TextEncoderStream();
  const requests = input.writable.getWriter();
  const child = $`${python} worker.py`.cwd(scratch.path).env("TMPDIR", scratch.path)
    .stdin(input.readable).stdout("piped").stderr("piped").noThrow().spawn();

  const calls: PromiseWithResolvers<unknown>[] = [];
  createInterface(Readable.from(child.stdout())).on("line", (line) => {
    const { number, result, failure } = JSON.parse(line);
    if (failure) {
      calls[number].reject(new PythonError(causeIn(hide(failure.message)), failure.kind));
    } else calls[number].resolve(result);
  });
  // Java shares the log, so its end shows that both processes are gone.
  const ended = Promise.all([text(child.stderr()), child]);
  const crash = Promise.withResolvers<DefinitionError>();
  let isStopping = false;
  ended.then(([log]) => {
    if (isStopping) return;
    crash.resolve(new DefinitionError(`Spark stopped early:\n${hide(log).slice(-2000)}`));
  });

  async function stop(): Promise<void> {
    isStopping = true;
    requests.close().catch(() => {});
    await ended;
  }
  const listening = onInterrupt(stop);
  return {
    python,
    call<Result>(method: string, ...args: unknown[]): Promise<Result> {
      const number = calls.push(Promise.withResolvers()) - 1;
      requests.write(`${JSON.stringify([number, method, args])}\n`).catch(() => {});
      const crashed = crash.promise.then((error) => Promise.reject(error));
      return Promise.race([calls[number].promise as Promise<Result>, crashed]);
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await stop();
      listening[Symbol.dispose]();
      scratch[Symbol.dispose]();
    },
  };
}

async function findPython(): Promise<string> {
  const name = Deno.env.get("PYSPARK_PYTHON") ||
    (Deno.build.os === "windows" ? "python" : "python3");
  const path = /[\\/]/.test(name) ? $.path(name).resolve().toString() : await $.which(name);
  if (path && $.path(path).existsSync()) return path;
  throw new DefinitionError(
    `Spark needs Python 3.10 or newer, and ${name} was not found. Install it (apt install python3 ` +
      "python3-pip, or brew install python), or name one in PYSPARK_PYTHON. Then: pip install 'pyspark>=4.1'",
  );
}
