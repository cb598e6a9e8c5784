import { z } from "./fields.ts";

/** Compiling a schema costs about as much as this many parses. */
const PARSES_BEFORE_COMPILING = 100;

/** A `safeParse` that compiles `schema` once it is in heavy use. */
export function compilingParser<Schema extends z.ZodMiniObject>(
  schema: Schema,
): (input: unknown) => z.core.util.SafeParseResult<z.output<Schema>> {
  let parses = 0;
  let compiled: Schema | undefined;
  return (input) => {
    if (++parses === PARSES_BEFORE_COMPILING) {
      // The compiler refuses a rule's `when`, which matters only for input that is invalid anyway.
      const checks = schema.def.checks?.map((rule) => z.check(rule._zod.check));
      compiled = z.compile(schema.clone({ ...schema.def, checks }), { strict: true });
    }
    const result = compiled?.safeParse(input);
    return result?.success ? result : schema.safeParse(input, { jitless: true });
  };
}
