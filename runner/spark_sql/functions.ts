// The operators and scalar functions that are shown to agree with Spark. Any other is refused.
import { COLLECTIONS } from "./functions/collections.ts";
import { DATES } from "./functions/dates.ts";
import { FORMATS } from "./functions/formats.ts";
import { JSON_FUNCTIONS } from "./functions/json.ts";
import { LOGIC } from "./functions/logic.ts";
import { NUMBERS } from "./functions/numbers.ts";
import { PATTERNS } from "./functions/patterns.ts";
import { byName, type ScalarFunction } from "./functions/signature.ts";
import { TEXT } from "./functions/text.ts";

export const FUNCTIONS: ReadonlyMap<string, ScalarFunction> = byName({
  ...LOGIC,
  ...NUMBERS,
  ...TEXT,
  ...PATTERNS,
  ...DATES,
  ...FORMATS,
  ...COLLECTIONS,
  ...JSON_FUNCTIONS,
});
