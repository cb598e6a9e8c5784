// How a row of a function table says what the function takes.
import type { SqlType } from "../../duckdb/types.ts";
import { argument, type Parameter } from "../coercion.ts";
import { refuse } from "../refusal.ts";
import { once, sqlList, typed, type TypedSql } from "../value.ts";

export type ScalarFunction = (name: string, args: readonly TypedSql[]) => TypedSql;

/** `?` marks a parameter that may be left out, and `*` a last one that may come any number of times. */
export type Signature = readonly `${Parameter}${"" | "?" | "*"}`[];

/** The arguments, cast as Spark casts them for the function. */
export function fitted(name: string, args: readonly TypedSql[], signature: Signature): TypedSql[] {
  const isTooMany = args.length > signature.length && !signature.at(-1)?.endsWith("*");
  if (isTooMany || args.length < signature.filter((each) => /\w$/.test(each)).length) {
    refuse(`${name} with ${args.length} arguments`);
  }
  return args.map((arg, i) => {
    const parameter = signature[Math.min(i, signature.length - 1)].replace(/\W/, "");
    return argument(name, arg, parameter as Parameter);
  });
}

/** A function that computes all its arguments. `build` may use each as often as it likes. */
export function takes(
  signature: Signature,
  build: (...args: TypedSql[]) => TypedSql,
): ScalarFunction {
  return (name, args) => once(fitted(name, args, signature), build);
}

/** A function that computes an argument only if it needs it, or whose `build` uses each once. */
export function lazily(
  signature: Signature,
  build: (...args: TypedSql[]) => TypedSql,
): ScalarFunction {
  return (name, args) => build(...fitted(name, args, signature));
}

/** A function that is DuckDB SQL of its arguments' SQL. */
export function writes(
  signature: Signature,
  type: SqlType,
  write: (...args: string[]) => string,
): ScalarFunction {
  return takes(signature, (...args) => typed(write(...args.map(({ sql }) => sql)), type));
}

/** A function that DuckDB has too, under the name `twin`. */
export function twin(twin: string, signature: Signature, type: SqlType): ScalarFunction {
  return lazily(signature, (...args) => typed(`${twin}(${sqlList(args)})`, type));
}

/** Names that share a row share its key, with commas between them. */
export function byName<Row>(rows: Readonly<Record<string, Row>>): ReadonlyMap<string, Row> {
  return new Map(
    Object.entries(rows).flatMap(([names, row]) => names.split(", ").map((name) => [name, row])),
  );
}
