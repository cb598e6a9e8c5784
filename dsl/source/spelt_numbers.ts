// An unquoted `0.50` stays text, to keep its spelling. Among a test's `values` it must also equal
// the number 0.5, as the quoted "0.50" must not, so there it becomes `{ number: "0.50" }`.
import { childOf, type Located, mapStrings, type Path } from "./located.ts";

/** Not `007`, which is a code. */
const NUMBER = /^[-+]?(?!0\d)(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

function withSpeltNumbers(at: Located, isListed: (path: Path) => boolean): unknown {
  return mapStrings(at.value, (text, path) => {
    const isNumber = isListed(path) && NUMBER.test(text) &&
      at.origin.isPlain?.([...at.path, ...path]);
    return isNumber ? { number: text } : text;
  });
}

function isListedValue(path: Path): boolean {
  return path.findLast((step) => typeof step === "string") === "values" && !path.includes("given");
}

/** A document, with the numbers in its `values` marked. */
export function markValues(document: Located): Located {
  return document.holding(withSpeltNumbers(document, isListedValue));
}

/** Variables or parameters, with the numbers in their lists marked: any may end up in `values`. */
export function markLists(at: Located): Located {
  return at.holding(withSpeltNumbers(at, (path) => typeof path.at(-1) === "number"));
}

/** A value from {@link markLists}, as the field at `path` takes it. */
export function forField(path: Path, value: unknown): unknown {
  if (isListedValue(path) || !Array.isArray(value)) return value;
  return value.map((item) => childOf(item, "number") ?? item);
}
