// Rules that span several fields of a test.
import { isAbove, isNumeric, parseBound } from "./bounds.ts";
import { quoted } from "../source/diagnostic.ts";
import { z } from "./fields.ts";
import type { Path } from "../source/located.ts";
import type { DataTest } from "./model.gen.ts";
import { nameKey } from "../sql/names.ts";
import { tablesOf } from "./reads.ts";

type Rule<Test> = z.core.$ZodCheck<Test>;
type Limits = { max_violations?: number | string; warn_above?: number | string };

/** Runs whenever its own `fields` are valid, so that a fault elsewhere does not hide it. */
function rule<Test>(
  fields: (keyof Test)[],
  check: (test: Test, refuse: (path: Path, message: string) => void) => void,
): Rule<Test> {
  return z.superRefine<Test>(
    (test, context) =>
      check(
        test,
        (path, message) => context.addIssue({ code: "custom", path: [...path], message }),
      ),
    { when: ({ issues }) => !issues.some(({ path }) => fields.includes(path?.[0] as keyof Test)) },
  );
}

/** Inside a pipeline the test's table would stand in for the one that it is meant to read. */
export const targetIsNew: Rule<{ target: string }> = rule(["target"], (test, refuse) => {
  const isRead = test.target &&
    tablesOf(test as DataTest).some((table) => nameKey(table) === nameKey(test.target));
  if (isRead) {
    refuse(
      ["target"],
      "names a new table for the violations, so it cannot be one that the test reads",
    );
  }
});

export const levelsAscend: Rule<Limits> = rule(["max_violations", "warn_above"], (test, refuse) => {
  const { max_violations: max, warn_above: warn } = test;
  if (warn === undefined) return;
  if (max === undefined) {
    return refuse(
      ["warn_above"],
      'needs a higher "max_violations". To only warn, use that with "on_violation: warn"',
    );
  }
  const [low, high] = [parseFloat(String(warn)), parseFloat(String(max))];
  // A count and a share compare only once the rows are counted, unless the limit is none at all.
  if (high === 0 || (typeof warn === typeof max && low >= high)) {
    refuse(["warn_above"], `must be below "max_violations", which is ${max}`);
  }
});

export const sharesHaveRows: Rule<Limits & { source?: string; expectations?: unknown }> = rule(
  ["max_violations", "warn_above"],
  (test, refuse) => {
    for (const key of ["max_violations", "warn_above"] as const) {
      if (typeof test[key] === "string" && !test.source && !test.expectations) {
        refuse(
          [key],
          'is a share, but the query returns only violations. Name the checked table in "source"',
        );
      }
    }
  },
);

export const boundsAscend: Rule<{ min_value?: string; max_value?: string }> = rule(
  ["min_value", "max_value"],
  (test, refuse) => {
    const [min, max] = [test.min_value, test.max_value].map((text) => parseBound(text ?? ""));
    if (!min && !max) refuse([], 'A range needs "min_value", "max_value" or both');
    if (!min || !max) return;
    if (isNumeric(min) !== isNumeric(max)) {
      refuse(["max_value"], 'and "min_value" must both be numbers, or both be dates or timestamps');
    } else if (isAbove(min, max)) {
      refuse(["min_value"], `${min.text} is above "max_value" ${max.text}`);
    }
  },
);

export const foreignKeysPair: Rule<{ source_columns: string[]; reference_columns: string[] }> =
  rule(
    ["source_columns", "reference_columns"],
    ({ source_columns: keys, reference_columns: parents }, refuse) => {
      if (keys.length === parents.length) return;
      refuse(
        ["reference_columns"],
        `must be as long as "source_columns": it has ${parents.length}, not ${keys.length}`,
      );
    },
  );

export const lookupKeysPair: Rule<
  { lookup_columns: string[]; lookup_key_columns?: string[]; lookup_result_columns: string[] }
> = rule(["lookup_columns", "lookup_key_columns", "lookup_result_columns"], (test, refuse) => {
  const keys = test.lookup_columns;
  const { length } = test.lookup_key_columns ?? test.lookup_result_columns;
  if (length === keys.length) return;
  const mismatch = `must be as long as "lookup_columns": it has ${length}, not ${keys.length}`;
  if (test.lookup_key_columns) return refuse(["lookup_key_columns"], mismatch);
  refuse(
    ["lookup_result_columns"],
    `${mismatch}. If these are columns to fetch, name the lookup table's join columns: ` +
      `"lookup_key_columns: [${keys.join(", ")}]"`,
  );
});

export const expectationNamesDiffer: Rule<{ expectations?: { name: string }[] }> = rule(
  [],
  ({ expectations }, refuse) => {
    const seen = new Set<string>();
    for (const [index, entry] of (Array.isArray(expectations) ? expectations : []).entries()) {
      if (typeof entry?.name !== "string") continue;
      const key = entry.name.toLowerCase();
      if (seen.has(key)) {
        refuse(
          ["expectations", index, "name"],
          `${quoted(entry.name)} is repeated among the expectations`,
        );
      }
      seen.add(key);
    }
  },
);
