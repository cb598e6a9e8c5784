import { quoted } from "../dsl/source/diagnostic.ts";
import { repeatedName } from "../dsl/sql/names.ts";

/** Why no table could hold a query's result with these columns, if none could. */
export function storageError(columns: readonly string[]): Error | undefined {
  const repeated = repeatedName(columns);
  if (repeated === undefined) return undefined;
  return new Error(
    `The query returns two columns named ${quoted(repeated)}, which no table can hold`,
  );
}
