// Where in a user's module a builder was called.
import type { Place } from "../source/diagnostic.ts";
import { childOf, type Path } from "../source/located.ts";

/** Registered, so that it also matches when the CLI and the user import different versions. */
const CALL_SITE = Symbol.for("plumbline.callSite");

const OUR_FOLDER = new URL(".", import.meta.url).href;
const FRAME = /^ +at (?:.*? )?\(?(file:.*):(\d+):(\d+)\)?$/gm;

/** Adds the call site, as an error whose stack is read only if a problem is shown. */
export function withCallSite<T extends object>(value: T, site: Error = new Error()): T {
  return Object.defineProperty(value, CALL_SITE, { value: site });
}

export function callSiteOf(value: unknown): Error | undefined {
  return childOf(value, CALL_SITE) as Error | undefined;
}

/** That of the deepest part of `value` along `path` which has one. */
export function nearestCallSite(value: unknown, [step, ...rest]: Path): Error | undefined {
  return step !== undefined && nearestCallSite(childOf(value, step), rest) || callSiteOf(value);
}

/** A deep copy that keeps its call sites, with each builder in it as YAML would give it. */
export function writtenForm<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
  const copy = Array.isArray(value)
    ? value.map(writtenForm)
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, writtenForm(item)]));
  const site = callSiteOf(value);
  return (site ? withCallSite(copy, site) : copy) as T;
}

/** The innermost frame outside the builders, then the outermost. Files are URLs. */
export function callers(site: Error): Place[] {
  const frames = [...(site.stack ?? "").matchAll(FRAME)]
    .filter(([, url]) => !url.startsWith(OUR_FOLDER))
    .map(([, file, line, column]) => ({ file, line: Number(line), column: Number(column) }));
  return frames.filter((_, index) => index === 0 || index === frames.length - 1);
}
