// The workspace, warehouse and credentials, from where Databricks' own tools take them.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
// @ts-types="npm:@types/ini@4.1.1"
import { parse } from "npm:ini@7.0.0";
import { DefinitionError, unknown } from "../../dsl/source/diagnostic.ts";
import { secureUrl } from "./http.ts";

/** Each is a key of a profile, and after `DATABRICKS_` the name of a variable. */
const KEYS = [
  "host",
  "warehouse_id",
  "workspace_id",
  "auth_type",
  "token",
  "client_id",
  "client_secret",
] as const;

type Values = { readonly [Key in typeof KEYS[number]]?: string };

export interface Settings extends Values {
  /** An origin that is safe to send a secret to. */
  readonly host: string;
  readonly warehouse_id: string;
  readonly profile?: string;
}

export function findSettings(chosen: { profile?: string; warehouse?: string }): Settings {
  const variables = valuesOf((key) => variable(key.toUpperCase()));
  const named = chosen.profile ?? variable("CONFIG_PROFILE");
  const hasOwn = variables.host || variables.token || variables.client_secret;
  const { profile, ...stored } = named || !hasOwn ? readProfile(named) : { profile: undefined };
  // What was typed for this run outranks what the shell happens to hold.
  const values: Values = chosen.profile
    ? { warehouse_id: variables.warehouse_id, ...stored }
    : { ...stored, ...variables };
  if (!values.host) {
    throw new DefinitionError(
      "No workspace is set. Set DATABRICKS_HOST and DATABRICKS_TOKEN, or name a profile with a " +
        "host by --profile. `databricks auth login` makes one.",
    );
  }
  const host = originOf(values.host);
  if ("host" in stored && stored.host && originOf(stored.host) !== host) {
    throw new DefinitionError(
      `DATABRICKS_HOST is ${host}, but the profile ${profile} is for ${originOf(stored.host)}. ` +
        "Unset DATABRICKS_HOST or DATABRICKS_CONFIG_PROFILE.",
    );
  }
  // The workspace shows the id as the end of an "HTTP path", which people paste whole.
  const warehouse_id = (chosen.warehouse ?? values.warehouse_id)?.match(/[^/]+(?=\/?$)/)?.[0];
  if (!warehouse_id) {
    throw new DefinitionError(
      "No SQL warehouse is set. Give its id in DATABRICKS_WAREHOUSE_ID, in --warehouse, or as " +
        "warehouse_id in the profile.",
    );
  }
  return { ...values, host, warehouse_id, profile };
}

export function variable(name: string): string | undefined {
  return Deno.env.get(`DATABRICKS_${name}`)?.trim() || undefined;
}

function valuesOf(read: (key: string) => string | undefined): Values {
  return Object.fromEntries(KEYS.map((key) => [key, read(key)]).filter(([, value]) => value));
}

function originOf(host: string): string {
  return secureUrl(host.includes("://") ? host : `https://${host}`, "The workspace's host").origin;
}

function readProfile(named: string | undefined): Values & { profile?: string } {
  const path = (variable("CONFIG_FILE") ?? "~/.databrickscfg")
    .replace(/^~(?=[\\/])/, () => homedir());
  const text = existsSync(path) ? Deno.readTextFileSync(path) : "";
  // The library would take a dot in a profile's name for nesting.
  const { __settings__, ...profiles } = parse(
    text.trim().replace(/^\[.*/gm, (heading) => heading.replaceAll(".", "\\.")),
  );
  const profile: string = named ?? __settings__?.default_profile ?? "DEFAULT";
  if (Object.hasOwn(profiles, profile)) {
    const entries = Object.entries(profiles[profile]);
    const values = new Map(entries.map(([key, value]) => [key.toLowerCase(), String(value)]));
    return { profile, ...valuesOf((key) => values.get(key)) };
  }
  if (!named && profile === "DEFAULT") return {};
  const names = Object.keys(profiles).filter((name) => typeof profiles[name] === "object");
  throw new DefinitionError(`${path}: ${unknown("profile", profile, names)}`);
}
