/** The cause in an error of Spark's, without the query, plan and stack that follow it. */
export function causeIn(message: string): string {
  return message.trim().split(/;? SQLSTATE|\n\s*(?:JVM stack|== SQL|at )|;\n/)[0].slice(0, 1000);
}
