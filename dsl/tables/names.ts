// The names of a declared table's tests. No token is resolved in them, so no environment shows.
import type { DataTest } from "../model/model.gen.ts";
import { defaultTarget, fingerprint, nameParts } from "../sql/names.ts";

/** The words of `text`, joined by `_`. */
export function nameOf(text: string): string {
  return /^\w+$/.test(text) ? text : text.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("_") ?? "";
}

/** For each table its last name part, then the parts in which others of that name differ. */
export function prefixesOf(tables: readonly string[]): string[] {
  const reversed = tables.map((table) => nameParts(table).map(({ text }) => text).reverse());
  const namesakes = Map.groupBy(reversed, ([last]) => last?.toLowerCase());
  return reversed.map((parts) => {
    const others = namesakes.get(parts[0]?.toLowerCase())!;
    return parts.filter((part, i) => i === 0 || others.some((each) => each[i] !== part)).join("_");
  });
}

export interface Named {
  name: string;
  /** What tells the test from another that wants the same name. */
  readonly identity: unknown;
}

/** Where several want one name, each gets a tag, so that none depends on their order. */
export function separateNames(tests: readonly Named[]): void {
  for (const rivals of Map.groupBy(tests, ({ name }) => name.toLowerCase()).values()) {
    if (rivals.length === 1) continue;
    for (const each of rivals) each.name += `_${fingerprint(JSON.stringify(each.identity))}`;
  }
}

/** Two flowgroups of a pipeline may each declare an `orders`, so their tests' tables say which. */
export function derivedTarget(flowgroup: string, testName: string): string {
  return defaultTarget(`${flowgroup}__${testName}`);
}

/** Whether the user named the test's table. */
export function hasOwnTarget({ name, target }: DataTest, flowgroup: string): boolean {
  return target !== defaultTarget(name) && target !== derivedTarget(flowgroup, name);
}
