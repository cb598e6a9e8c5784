// Spark compiles a whole scan into one Java method. The JVM only interprets a method of more than
// 8,000 bytes, which is ten times slower than the same scan compiled in parts.

/** It is true. Spark compiles an expression that holds a lambda in parts. */
export const IN_PARTS =
  "exists(array(true), flag -> flag) /* so that Spark compiles this scan in parts */";

const MOST_BYTES = 7000;
/** Measured on Spark 4.1, and rounded up. */
const BYTES = { column: 100, operation: 70, subquery: 350 };

/** Of a branch on `typeof`, Spark keeps a comparison or two. */
const TYPE_BRANCHES = /CASE\s+WHEN typeof\(.*?\n {2}END/gs;
const TEXT = /'(?:[^'\\]|\\.)*'/gs;
const OPERATION = /\b(?:and|or|is|in|i?r?like|between|when)\b|[-+*/%<>=|]+|\w\(|,/gi;

/** An estimate. It errs towards "no", which costs a third more time at worst. */
export function fitsOneMethod(conditions: readonly string[], columns: number): boolean {
  const live = conditions.join(" ").replace(TYPE_BRANCHES, "a < b OR a > c").replace(TEXT, "");
  const count = (pattern: RegExp): number => live.match(pattern)?.length ?? 0;
  return columns * BYTES.column + count(OPERATION) * BYTES.operation +
      count(/\bexists \(/gi) * BYTES.subquery <= MOST_BYTES;
}
