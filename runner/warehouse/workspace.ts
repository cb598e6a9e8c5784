// A signed-in client of a workspace's REST API.
import { DefinitionError } from "../../dsl/source/diagnostic.ts";
import { redacted } from "../secrets.ts";
import { credentialsOf, refusal } from "./credentials.ts";
import { type Reply, send } from "./http.ts";
import type { Settings } from "./settings.ts";

export class Workspace {
  readonly #settings: Settings;
  readonly #secrets: string[] = [];
  #token?: Promise<string>;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** A GET, or with a `body` a POST. A token that is refused is renewed once. */
  async request<Body>(path: string, signal: AbortSignal, body?: object): Promise<Reply<Body>> {
    const { host, workspace_id } = this.#settings;
    const url = new URL(path, host);
    if (url.origin !== host) throw new Error(`${host} linked to another host, ${url.origin}.`);
    for (let isRenewed = false;; isRenewed = true) {
      const token = this.#token ??= this.#signIn();
      const reply = await send<Body>(url, {
        method: body ? "POST" : "GET",
        body: body && JSON.stringify(body),
        headers: {
          "authorization": `Bearer ${await token}`,
          "content-type": "application/json",
          ...workspace_id && { "x-databricks-workspace-id": workspace_id },
        },
        signal,
      }, this.#secrets);
      // Databricks answers a bad token with either.
      if (reply.status !== 401 && reply.status !== 403) return reply;
      if (isRenewed) throw refusal(this.#settings, reply.summary);
      // Requests that were refused together share one renewal.
      if (this.#token === token) this.#token = undefined;
    }
  }

  /** `text` without any token that was sent. */
  hide(text: string): string {
    return redacted(text, this.#secrets);
  }

  async #signIn(): Promise<string> {
    const { name, token } = credentialsOf(this.#settings);
    const found = await token() ?? "";
    this.#secrets.push(found);
    if (/^[!-~]+$/.test(found)) return found;
    throw new DefinitionError(
      `There is no usable token in ${name}: it is missing, or holds spaces or unusual characters.`,
    );
  }
}
