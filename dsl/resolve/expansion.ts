// Resolves the variables and tokens throughout a value.
import { childOf, type Located, mapStrings, type Path, type Problems } from "../source/located.ts";
import { forField } from "../source/spelt_numbers.ts";
import type { Tokens, Variables } from "./tokens.ts";

/** What cannot be resolved stays as written, and is reported if there are `problems` to add it to. */
export function expand(
  value: Located,
  variables: Variables,
  tokens: Tokens,
  problems?: Problems,
): Located {
  const expandText = (written: string, path: Path): string => {
    const first = variables.expand(written);
    const { text, problem, culprit = "" } = first.problem ? first : tokens.expand(first.text);
    if (problem) problems?.explain(value.at(...path).pointingAt({ text: culprit }), problem);
    return text;
  };
  const expandValue = (written: string, path: Path): unknown => {
    if (!written.includes("{")) return written;
    const list = variables.listFor(written);
    if (!list) return expandText(written, path);
    return mapStrings(
      forField(path, list),
      (item) => variables.listFor(item) ? item : expandText(item, path),
    );
  };
  // Keys are names in a case's `given` and in a test's `columns`. A table resolves its own.
  const expandKey = (key: string, path: Path): string => {
    const owner = value.at(...path.slice(0, -2));
    const isName = path.includes("given") || childOf(owner.value, "test_type") !== undefined;
    return isName ? expandText(key, path) : key;
  };
  return value.holding(mapStrings(value.value, expandValue, expandKey));
}
