import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import { decimal, type SqlType } from "../duckdb/types.ts";
import { refuse } from "./refusal.ts";
import { typed, type TypedSql } from "./value.ts";

/** The whole-number types that each suffix allows, and their bits. */
const WHOLE: Readonly<Record<string, [SqlType, number][]>> = {
  "": [["int", 32], ["bigint", 64]],
  y: [["tinyint", 8]],
  s: [["smallint", 16]],
  l: [["bigint", 64]],
};

/** A number with the type that Spark gives its spelling. */
export function numberLiteral(written: string): TypedSql {
  const [, digits, whole, fraction, exponent, suffix] =
    written.toLowerCase().match(/^(-?0*(\d*)(?:\.(\d*))?(e[+-]?\d+)?)([a-z]*)$/) ?? [];
  const sql = `'${digits}'`;
  const precision = Math.max(whole.length + (fraction?.length ?? 0), 1);
  if (suffix === "f") {
    if (Number.isFinite(Math.fround(Number(digits)))) return typed(sql, "float");
  } else if (suffix === "d" || exponent && !suffix) {
    if (Number.isFinite(Number(digits))) return typed(sql, "double");
  } else if (!exponent) {
    if (fraction === undefined && suffix in WHOLE) {
      const literal = BigInt(digits);
      const [type] = WHOLE[suffix].find(([, bits]) => BigInt.asIntN(bits, literal) === literal) ??
        [];
      // Beside a decimal, Spark does not count the digits of a tinyint.
      if (type) return { ...typed(sql, type), literal: suffix === "y" ? undefined : literal };
    }
    if (precision <= DECIMAL_DIGITS && (suffix === "" || suffix === "bd")) {
      return typed(sql, decimal(precision, fraction?.length ?? 0));
    }
  }
  refuse(`the number ${written}`);
}
