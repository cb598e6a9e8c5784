// Tests that stand where they would never run.
import { asKeyword } from "../model/fields.ts";
import { nearMiss } from "../source/diagnostic.ts";
import { childOf, isMapping, type Located, type Path } from "../source/located.ts";

/** Keys under which other tools, and people, list tests. */
const TESTS_KEY = /^(data_?|quality_?|dq_?)?(tests?|checks)$/i;

export function looksLikeTest(value: unknown): boolean {
  return isMapping(value) && (Boolean(value.test_type) || asKeyword(value.type) === "test");
}

export function looksLikeTable(value: unknown): boolean {
  return isMapping(value) && Boolean(value.name) &&
    Boolean(isMapping(value.columns) || value.key || value.checks || value.tests);
}

/** Whether `entry`, which nothing reads, holds a test that no alias brings to a better place. */
export function holdsLostTest(entry: Located): boolean {
  const { value, path } = entry;
  if (typeof value !== "object" || value === null) return false;
  const key = String(path.at(-1));
  const isNamedSo = TESTS_KEY.test(key) && Object.keys(value).length > 0;
  if (isNamedSo && !entry.hasAnchor()) return true;
  const listsTables = (Array.isArray(value) ? value : [value]).some(looksLikeTable) &&
    nearMiss(key, ["tables", "sources", "models"]);
  return (listsTables ? [[]] : pathsOfTests(value)).some((path) => !isAnchored(entry, path));
}

function pathsOfTests(value: unknown, path: Path = []): Path[] {
  if (looksLikeTest(value)) return [path];
  const inner = (child: unknown, key: PropertyKey): Path[] =>
    typeof child === "object" && child !== null ? pathsOfTests(child, [...path, key]) : [];
  return Array.isArray(value)
    ? value.flatMap(inner)
    : Object.entries(value as object).flatMap(([key, child]) => inner(child, key));
}

/** An anchor that nothing uses yet may still hold a part of a test, which has no name. */
function isAnchored(entry: Located, path: Path): boolean {
  const { value } = entry.at(...path);
  const isWhole = Array.isArray(value) || childOf(value, "name") !== undefined;
  return [[], ...path.map((_, index) => path.slice(0, index + 1))].some((above) => {
    const anchor = entry.origin.anchorOf?.([...entry.path, ...above]);
    return anchor && (anchor.isUsed || !isWhole);
  });
}
