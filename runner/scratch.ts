// Temporary folders hold copies of users' data, so they go even when the run is interrupted.
import process from "node:process";

export interface ScratchFolder extends Disposable {
  readonly path: string;
}

type Hook = () => unknown;

const SIGNALS: readonly Deno.Signal[] = ["SIGINT", "SIGTERM", "SIGHUP"];
/** How long the hooks may keep an interrupted process alive. */
const GRACE_MS = 3000;

const hooks = new Set<Hook>();
const folders = new Set<string>();
const listeners = SIGNALS.map((signal) => [signal, () => void interrupt(signal)] as const);
let isInterrupted = false;

/** A new temporary folder, which lasts until it is disposed of or the process is interrupted. */
export function scratchFolder(): ScratchFolder {
  const listening = onInterrupt(() => {});
  const path = Deno.makeTempDirSync({ prefix: "plumbline-" });
  folders.add(path);
  return {
    path,
    [Symbol.dispose](): void {
      remove(path);
      listening[Symbol.dispose]();
    },
  };
}

/** Until it is disposed of, Ctrl-C or a request to end waits for `hook` before it takes effect. */
export function onInterrupt(hook: Hook): Disposable {
  if (hooks.size === 0) listeners.forEach((each) => Deno.addSignalListener(...each));
  hooks.add(hook);
  return {
    [Symbol.dispose](): void {
      if (hooks.delete(hook) && hooks.size === 0) stopListening();
    },
  };
}

/** A second signal does not wait for the hooks. */
async function interrupt(signal: Deno.Signal): Promise<void> {
  if (!isInterrupted) {
    isInterrupted = true;
    await Promise.race([
      Promise.allSettled([...hooks].map(async (hook) => await hook())),
      new Promise((done) => setTimeout(done, GRACE_MS)),
    ]);
  }
  folders.forEach(remove);
  hooks.clear();
  stopListening();
  // Unlike an exit, this also ends the process from the worker of `--watch`.
  process.kill(process.pid, signal);
}

function stopListening(): void {
  listeners.forEach((each) => Deno.removeSignalListener(...each));
}

function remove(folder: string): void {
  if (folders.delete(folder)) Deno.removeSync(folder, { recursive: true });
}
