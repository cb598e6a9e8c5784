// The three ways to an access token.
import { Buffer } from "node:buffer";
import { DefinitionError, unknown } from "../../dsl/source/diagnostic.ts";
import { secureUrl, send } from "./http.ts";
import { type Settings, variable } from "./settings.ts";

export interface Credentials {
  /** What messages call them. */
  readonly name: string;
  /** Asks for a token. A later call may give a newer one. */
  token(): Promise<string | undefined>;
}

export function credentialsOf(settings: Settings): Credentials {
  const { token, client_id, client_secret } = settings;
  const ways: Record<string, Credentials> = {
    "pat": { name: "the access token", token: () => Promise.resolve(token) },
    "oauth-m2m": { name: "the client id and secret", token: () => clientToken(settings) },
    "databricks-cli": { name: "the Databricks CLI's login", token: () => cliToken(settings) },
  };
  const way = settings.auth_type ??
    (token ? "pat" : client_id || client_secret ? "oauth-m2m" : "databricks-cli");
  if (Object.hasOwn(ways, way)) return ways[way];
  throw new DefinitionError(unknown("auth_type", way, Object.keys(ways)));
}

export function refusal(settings: Settings, summary: string): DefinitionError {
  const { host, profile } = settings;
  return new DefinitionError(
    `${host} refused the credentials (${summary}). Check ${credentialsOf(settings).name}` +
      `${profile ? ` of the profile ${profile}` : ""}, and the right to use the warehouse.`,
  );
}

/** OAuth's client-credentials grant, for a service principal. */
async function clientToken(settings: Settings): Promise<string | undefined> {
  const { host, client_id, client_secret } = settings;
  if (!client_id || !client_secret) {
    throw new DefinitionError(
      "A service principal needs both DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET, " +
        "or client_id and client_secret in the profile.",
    );
  }
  const index = new URL("/oidc/.well-known/oauth-authorization-server", host);
  const { body: server, summary } = await send<{ token_endpoint?: string }>(index);
  if (!server?.token_endpoint) {
    throw new DefinitionError(`${index} names no token endpoint (${summary}).`);
  }
  const endpoint = secureUrl(server.token_endpoint, "The workspace's token endpoint");
  const basic = Buffer.from(`${client_id}:${client_secret}`).toString("base64");
  const grant = await send<{ access_token?: string }>(endpoint, {
    method: "POST",
    headers: { authorization: `Basic ${basic}` },
    body: new URLSearchParams({ grant_type: "client_credentials", scope: "all-apis" }),
  }, [basic, client_secret]);
  if (!grant.body) throw refusal(settings, grant.summary);
  return grant.body.access_token;
}

/** The token that `databricks auth login` left, which the CLI renews by itself. */
async function cliToken({ host, profile }: Settings): Promise<string | undefined> {
  const { $ } = await import("../subprocess.ts");
  const program = variable("CLI_PATH") ?? await $.which("databricks");
  const target = profile ? ["--profile", profile] : ["--host", host];
  const result = program &&
    await $`${program} auth token ${target}`.stdin("null").quiet().noThrow().timeout("60s");
  if (result && result.code === 0) return result.stdout.match(/"access_token":\s*"(.*?)"/)?.[1];
  throw new DefinitionError(
    `There are no credentials for ${host}. Set DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and ` +
      `DATABRICKS_CLIENT_SECRET, or log in: databricks auth login ${target.join(" ")}` +
      (result ? `\nThe Databricks CLI said: ${result.stderr.trim()}` : ""),
  );
}
