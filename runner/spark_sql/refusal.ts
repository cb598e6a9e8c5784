/** SQL that Spark may accept, but for which the embedded engine gives no result. */
export class Refusal extends Error {}

export function refusalOf(construct: string): string {
  return `The embedded engine cannot promise Spark's result for ${construct}. Use --engine spark`;
}

/** Gives no verdict rather than one that may differ from Spark's. */
export function refuse(construct: string): never {
  throw new Refusal(refusalOf(construct));
}

/** The result of `translate`, or its refusal, for a caller that may be able to do without. */
export function orRefusal<Result>(translate: () => Result): Result | Refusal {
  try {
    return translate();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
