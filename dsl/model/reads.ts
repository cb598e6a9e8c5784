// What a test reads.
import { namesIn } from "../sql/text.ts";
import { textsOf } from "./kinds.ts";
import type { DataTest } from "./model.gen.ts";

/** The tables that a test names in its fields. */
export function tablesOf(test: DataTest): string[] {
  return textsOf(test, ({ holds, isUnread }) => holds === "table" && !isUnread);
}

/** The SQL that the user wrote for a test. */
export function userSqlOf(test: DataTest): string[] {
  return textsOf(test, ({ holds }) => holds === "sql");
}

/** Every name under which a test may read a table. From SQL, other names come along. */
export function possibleTablesOf(test: DataTest): string[] {
  return [...new Set([...tablesOf(test), ...userSqlOf(test).flatMap(namesIn)])];
}
