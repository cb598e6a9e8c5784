// Where a new project gets Plumbline from, in a form that works on a colleague's machine too.
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { ifFound } from "../../project/files.ts";
import { UsageError } from "../arguments.ts";
import { wayTo } from "../surroundings.ts";

export const PACKAGE = manifest.name;

export interface Origin {
  /** The project's import map. */
  readonly imports: Record<string, string>;
  /** The server that Deno needs leave to import from. */
  readonly host?: string;
  /** The clone that the imports lead to, and the URL of its repository if that is known. */
  readonly clone?: { readonly path: string; readonly url?: string };
}

const GIT_URL = /\.git\/?$|^(git@|ssh:|git:)|^https:\/\/git(hub|lab)\.com(\/[^/]+){2}\/?$/;
const CREDENTIALS = /(?<=^https?:\/\/)[^/]*@/;

/** Without `from`, it is wherever this module was loaded from. */
export function originOf(project: string, from?: string): Origin {
  const here = import.meta.resolve("../../");
  if (from && CREDENTIALS.test(from)) {
    throw new UsageError("--from holds a credential, which would be written into the project.");
  }
  if (from && !GIT_URL.test(from)) return servedAt(from);
  if (here.startsWith("file:")) return clonedAt(fileURLToPath(here), project, from);
  if (from) throw new UsageError("Deno cannot import from git. Clone it, and run init there.");
  const isRegistry = here.endsWith(`/${PACKAGE}/${manifest.version}/`);
  return servedAt(isRegistry ? `jsr:${PACKAGE}@^${manifest.version}` : here);
}

function servedAt(address: string): Origin {
  const url = URL.parse(address);
  if (url?.protocol === "jsr:") return { imports: { [PACKAGE]: address } };
  if (!url || !/^(https?|file):/.test(url.protocol)) {
    throw new UsageError("--from must be a URL: of the package's folder, of git, or jsr:….");
  }
  return { imports: importsUnder(url.href.replace(/\/(mod\.ts)?$/, "")), host: url.host };
}

function clonedAt(clone: string, project: string, url = remoteOf(clone)): Origin {
  const path = wayTo(clone, project);
  const escaped = path.split("/").map(encodeURIComponent).join("/");
  // No relative path leads to another drive.
  const base = /^[a-z]:/i.test(path)
    ? pathToFileURL(path).href
    : escaped.replace(/^(?!\.\.(\/|$))/, "./");
  return { imports: importsUnder(base), clone: { path, url } };
}

function remoteOf(clone: string): string | undefined {
  const config = ifFound(() => Deno.readTextFileSync(join(clone, ".git/config")));
  return config?.match(/^\[remote "origin"\][^[]*?\burl = (.+)/m)?.[1].replace(CREDENTIALS, "");
}

function importsUnder(base: string): Record<string, string> {
  const entries = Object.entries(manifest.exports);
  return Object.fromEntries(
    entries.map(([name, file]) => [PACKAGE + name.slice(1), base + file.slice(1)]),
  );
}
