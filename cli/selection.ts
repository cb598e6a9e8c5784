// The tests that `--select` and `--exclude` choose.
import { DefinitionError, quoted, suggestion } from "../dsl/source/diagnostic.ts";
import type { Project } from "../project/load.ts";
import { type DeclaredTest, declaredTests } from "../runner/declared_tests.ts";
import type { Given } from "./arguments.ts";

export const SELECTION_OPTIONS = {
  select: {
    value: "PATTERN",
    multiple: true,
    help: "Only tests with this name or tag: orders_*, tag:gate.",
  },
  exclude: { value: "PATTERN", multiple: true, help: "Leave out tests with this name or tag." },
  "include-tests": { help: "Has no effect: tests are always included." },
} as const;

/** Throws if a selection finds nothing, since a mistyped one would otherwise pass. */
export async function selectTests(
  { flowgroups }: Project,
  { select = [], exclude = [] }: Given<typeof SELECTION_OPTIONS>,
): Promise<DeclaredTest[]> {
  const all = declaredTests(flowgroups);
  if (select.length + exclude.length === 0) return all;

  const { matcher } = await import("../project/patterns.ts");
  const labelsOf = ({ test }: DeclaredTest): string[] => [test.name, ...test.tags ?? []];
  const matching = (pattern: string): DeclaredTest[] => {
    const tag = pattern.match(/^tag:(.+)/s)?.[1];
    const matches = matcher(tag ?? pattern);
    return all.filter((each) => labelsOf(each).slice(tag ? 1 : 0).some(matches));
  };

  const selected = new Set(
    select.length === 0 ? all : select.flatMap((pattern) => {
      const found = matching(pattern);
      if (found.length > 0) return found;
      const hint = suggestion(
        pattern.replace(/^tag:/, ""),
        all.flatMap(labelsOf),
        '"list" shows the tests.',
      );
      throw new DefinitionError(`--select ${quoted(pattern)} matches no test. ${hint}`);
    }),
  );
  for (const each of exclude.flatMap(matching)) selected.delete(each);
  if (selected.size === 0) {
    throw new DefinitionError("--exclude leaves no test.");
  }
  return all.filter((each) => selected.has(each));
}
