import { DECIMAL_DIGITS } from "../../dsl/model/bounds.ts";
import { decimal } from "../duckdb/types.ts";
import { refuse, typed, type Value } from "./value.ts";

/** A number with the type that Spark gives its spelling. */
export function numberLiteral(written: string): Value {
  const [, whole, fraction, exponent] = written.match(/^-?0*(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i) ??
    refuse(`the number ${written}`);
  const sql = `'${written}'`;
  if (exponent) {
    return Number.isFinite(Number(written))
      ? typed(sql, "double")
      : refuse(`the number ${written}`);
  }
  if (fraction === undefined) {
    const literal = BigInt(written);
    if (BigInt.asIntN(32, literal) === literal) return { ...typed(sql, "int"), literal };
    if (BigInt.asIntN(64, literal) === literal) return { ...typed(sql, "bigint"), literal };
  }
  const scale = fraction?.length ?? 0;
  const precision = Math.max(whole.length + scale, 1);
  if (precision > DECIMAL_DIGITS) refuse(`the number ${written}`);
  return typed(sql, decimal(precision, scale));
}
