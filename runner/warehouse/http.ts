// Requests that carry a secret: never in the clear, never redirected, and patient with a busy server.
import { setTimeout as sleep } from "node:timers/promises";
import { DefinitionError } from "../../dsl/source/diagnostic.ts";
import { redacted } from "../secrets.ts";

const ANSWER_MS = 60_000;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 60_000;
/** A server that asks us to wait gets more tries than one that is broken or absent. */
const TRIES = { busy: 10, broken: 5 };

export interface Reply<Body> {
  readonly status: number;
  /** Absent unless the request succeeded with JSON. */
  readonly body?: Body;
  /** The status, and the server's reason if it gave one. */
  readonly summary: string;
}

export function secureUrl(text: string, what: string): URL {
  const url = URL.parse(text);
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "");
  if (url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback)) return url;
  throw new DefinitionError(
    `${what} must be an https:// address, because credentials are sent to it.`,
  );
}

/** The request must be safe to repeat. Servers may quote the `secrets` that it holds. */
export async function send<Body>(
  url: URL,
  init: RequestInit & { signal?: AbortSignal } = {},
  secrets: readonly string[] = [],
): Promise<Reply<Body>> {
  for (let tries = 1;; tries++) {
    const { status, headers, text } = await attempt(url, init);
    const json = parsed(text);
    const reason = json?.message ?? json?.error_description ?? json?.error;
    const said = status === 0 ? text : `HTTP ${status}${reason ? `: ${reason}` : ""}`;
    const summary = redacted(said, secrets);
    if (status >= 300 && status < 400) {
      throw new DefinitionError(
        `${url.origin} redirects (HTTP ${status}), and credentials never follow a redirect. ` +
          "Check that the host is the workspace's own address.",
      );
    }
    if (status >= 200 && status < 500 && status !== 429) {
      return { status, summary, body: status < 300 ? json as Body : undefined };
    }
    const state = status === 429 || status === 503 ? "busy" : "broken";
    if (tries >= TRIES[state]) {
      throw new DefinitionError(
        `${url.origin} ${state === "busy" ? "is still busy" : "does not answer"} ` +
          `after ${tries} tries (${summary}).`,
      );
    }
    const asked = Number(headers?.get("retry-after") ?? NaN) * 1000;
    const pause = asked >= 0 ? asked : FIRST_PAUSE_MS * 2 ** (tries - 1) * (1 + Math.random() / 4);
    await sleep(Math.min(pause, LONGEST_PAUSE_MS), undefined, { signal: init.signal });
  }
}

/** A connection that fails, or drops in the middle of the answer, gives the status 0. */
async function attempt(
  url: URL,
  init: RequestInit,
): Promise<{ status: number; headers?: Headers; text: string }> {
  try {
    const signal = AbortSignal.any([AbortSignal.timeout(ANSWER_MS), init.signal ?? []].flat());
    const response = await fetch(url, { ...init, redirect: "manual", signal });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable || init.signal?.aborted) throw error;
    const { message, cause } = error as Error;
    return { status: 0, text: cause instanceof Error ? cause.message : message };
  }
}

/** Gateways and login pages answer in HTML. */
function parsed(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
