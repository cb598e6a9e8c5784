// What a project's tests tell of the columns in a file that has no types of its own.
import type { Flowgroup } from "../../dsl/model/flowgroup.ts";
import { textsOf } from "../../dsl/model/kinds.ts";
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { userSqlOf } from "../../dsl/model/reads.ts";
import { codeOf } from "../../dsl/sql/lexer.ts";
import { nameParts } from "../../dsl/sql/names.ts";

export type Definitions = readonly Pick<Flowgroup, "actions" | "tables">[];

/**
 * A `label` is joined on or matched, so `1.10` is not `1.1`, unless it is a measure too. A `key` is told apart from the
 * column's other values. A `measure` is ordered or computed with.
 */
export type Use = "label" | "key" | "measure";

/** The uses of every column with a given name, in whichever table. */
export type Uses = (column: string) => ReadonlySet<Use>;

const USE_OF_FIELDS: Partial<Record<DataTest["test_type"], Use>> = {
  referential_integrity: "label",
  all_lookups_found: "label",
  matches: "label",
  uniqueness: "key",
  accepted_values: "key",
  range: "measure",
  freshness: "measure",
  no_overlap: "measure",
};

const OPERATOR = /^([<>]=?|[-+*/%]|between)$/i;
const COMPUTATION = /^(sum|avg|min|max|abs|round|greatest|least)$/i;

export function usesIn(tests: readonly DataTest[]): Uses {
  const uses = new Map<string, Set<Use>>();
  const usesOf = (column: string): Set<Use> => uses.get(column.toLowerCase()) ?? new Set();
  const add = (name: string, use: Use): void => {
    const column = nameParts(name).at(-1)?.text.toLowerCase() ?? "";
    uses.set(column, usesOf(column).add(use));
  };
  for (const test of tests) {
    const groups = "group_by" in test && test.group_by || [];
    const use = USE_OF_FIELDS[test.test_type];
    for (const name of textsOf(test, ({ holds }) => holds === "column")) {
      if (groups.includes(name)) add(name, "key");
      else if (use) add(name, use);
    }
    for (const name of userSqlOf(test).flatMap(measuresIn)) add(name, "measure");
  }
  return usesOf;
}

/** The names that stand beside an operator, or first in a call that computes. */
function measuresIn(sql: string): string[] {
  const words = codeOf(sql).map(({ text }) => text)
    .filter((text, i, all) => text !== "." && all[i + 1] !== ".");
  return words.filter((_, i) =>
    OPERATOR.test(words[i - 1]) || OPERATOR.test(words[i + 1]) ||
    words[i - 1] === "(" && COMPUTATION.test(words[i - 2])
  );
}
