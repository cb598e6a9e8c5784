import { isNumeric, parseBound } from "../model/bounds.ts";
import { canonicalType, isColumnType } from "../model/column_types.ts";
import type { TableShape } from "../model/flowgroup.ts";
import type { DataTest } from "../model/model.gen.ts";
import { quoted } from "../source/diagnostic.ts";

/** Why a test cannot apply to its column's declared type. Spark would stop the whole pipeline. */
export function misfitOf(test: DataTest, { columns }: TableShape): string | undefined {
  if (test.test_type !== "range" && test.test_type !== "freshness") return undefined;
  const declared = columns[test.column];
  if (typeof declared !== "string" || !isColumnType(declared)) return undefined;
  const needsNumber = test.test_type === "range" &&
    isNumeric(parseBound(test.min_value ?? test.max_value!));
  const fitting = needsNumber
    ? /^(string|decimal|float|double|\w*int$)/
    : /^(string|date|timestamp)/;
  if (fitting.test(canonicalType(declared))) return undefined;
  const needed = needsNumber ? "a number" : "a date or timestamp";
  return `This rule needs ${needed}, but ${quoted(test.column)} is declared as ${declared}.`;
}
