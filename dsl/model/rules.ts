// Rules that span several fields of a test.
import { quoted } from "../source/diagnostic.ts";
import type { Path } from "../source/located.ts";
import { nameKey } from "../sql/names.ts";
import { isAbove, isNumeric, parseBound } from "./bounds.ts";

type Refuse = (path: Path, message: string) => void;

export interface Rule<Test> {
  /** It runs whenever these are valid, so that a fault elsewhere does not hide it. */
  readonly fields: readonly string[];
  readonly check: (test: Test, refuse: Refuse) => void;
}

type Limits = { max_violations?: number | string; warn_above?: number | string };

function rule<Test>(fields: (keyof Test & string)[], check: Rule<Test>["check"]): Rule<Test> {
  return { fields, check };
}

const ITSELF = "compares a table with itself, the same on both sides, so the test could never fail";

function areSame(names: readonly string[], others: readonly string[]): boolean {
  return names.every((name, index) => nameKey(name) === nameKey(others[index] ?? ""));
}

/** Letter case and spacing do not count, except within quotes. */
function isSameSql(one = "", other = ""): boolean {
  const [a, b] = [one, other].map((sql) =>
    sql.replace(
      /'[^']*'|"[^"]*"|[^'"]+/g,
      (part) => /^['"]/.test(part) ? part : part.toLowerCase().replace(/\s/g, ""),
    )
  );
  return a === b;
}

export const sourcesDiffer: Rule<{ source: [string, string] }> = rule(
  ["source"],
  (test, refuse) => {
    if (areSame([test.source[0]], [test.source[1]])) refuse(["source"], ITSELF);
  },
);

export const sidesDiffer: Rule<
  & { source: string; reference: string }
  & Partial<Record<"filter" | "reference_filter" | "aggregate" | "reference_aggregate", string>>
> = rule(
  ["source", "reference", "filter", "reference_filter", "aggregate", "reference_aggregate"],
  (test, refuse) => {
    const isSame = areSame([test.source], [test.reference]) &&
      isSameSql(test.filter, test.reference_filter) &&
      isSameSql(test.aggregate, test.reference_aggregate ?? test.aggregate);
    if (isSame) refuse(["reference"], ITSELF);
  },
);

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
    if (!min && !max) refuse([], 'This test needs "min_value", "max_value" or both');
    if (!min || !max) return;
    if (isNumeric(min) !== isNumeric(max)) {
      refuse(["max_value"], 'and "min_value" must both be numbers, or both be dates or timestamps');
    } else if (isAbove(min, max)) {
      refuse(["min_value"], `${min.text} is above "max_value" ${max.text}`);
    }
  },
);

export const foreignKeysPair: Rule<
  { source: string; reference: string; source_columns: string[]; reference_columns: string[] }
> = rule(["source", "reference", "source_columns", "reference_columns"], (test, refuse) => {
  const { source_columns: keys, reference_columns: parents } = test;
  if (keys.length !== parents.length) {
    refuse(
      ["reference_columns"],
      `must be as long as "source_columns": it has ${parents.length}, not ${keys.length}`,
    );
  } else if (areSame([test.source, ...keys], [test.reference, ...parents])) {
    refuse(["reference"], ITSELF);
  }
});

export const lookupKeysPair: Rule<{
  source: string;
  lookup_table: string;
  lookup_columns: string[];
  lookup_key_columns?: string[];
  lookup_result_columns: string[];
}> = rule(
  ["source", "lookup_table", "lookup_columns", "lookup_key_columns", "lookup_result_columns"],
  (test, refuse) => {
    const { lookup_columns: keys, lookup_key_columns: named, lookup_result_columns: results } =
      test;
    const { length } = named ?? results;
    const mismatch = `must be as long as "lookup_columns": it has ${length}, not ${keys.length}`;
    if (length === keys.length) {
      const isSame = !named && areSame([test.source, ...keys], [test.lookup_table, ...results]);
      if (isSame) refuse(["lookup_table"], ITSELF);
    } else if (named) refuse(["lookup_key_columns"], mismatch);
    else {
      refuse(
        ["lookup_result_columns"],
        `${mismatch}. If these are columns to fetch, name the lookup table's join columns: ` +
          `"lookup_key_columns: [${keys.join(", ")}]"`,
      );
    }
  },
);

export const periodHasTwoEnds: Rule<{ start_column: string; end_column: string }> = rule(
  ["start_column", "end_column"],
  ({ start_column, end_column }, refuse) => {
    if (!areSame([start_column], [end_column])) return;
    refuse(["end_column"], 'is "start_column" too, so no period could overlap');
  },
);

export const nullsHaveExpectations: Rule<{ allow_nulls: boolean; expectations?: unknown }> = rule(
  ["allow_nulls", "expectations"],
  ({ allow_nulls, expectations }, refuse) => {
    if (allow_nulls && !expectations) refuse(["allow_nulls"], 'needs "expectations" to apply to');
  },
);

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
