import { SqlSyntaxError } from "./parser/cursor.ts";
import { parseCondition, parseStatement } from "./parser/queries.ts";
import { orRefusal } from "./refusal.ts";

/** Where Spark cannot parse the SQL. Syntax that is merely not read here is no problem. */
export function syntaxProblem(
  sql: string,
  kind: "query" | "condition",
): { message: string; offset: number } | undefined {
  try {
    orRefusal(() => kind === "query" ? parseStatement(sql) : parseCondition(sql));
  } catch (error) {
    if (!(error instanceof SqlSyntaxError)) throw error;
    return { message: error.message, offset: error.offset };
  }
}
