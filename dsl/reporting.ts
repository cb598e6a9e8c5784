// Where test results are published, and the settings of the built-in providers.
import { checkedText, table, text, z } from "./fields.ts";
import { isScalar } from "./located.ts";
import { sparkName } from "./names.ts";

export type ProviderName = "delta" | "azure_devops" | "webhook";

/** A user's Python module with a function that publishes. */
export interface OwnProvider {
  readonly path: string;
  readonly source: string;
  readonly function: string;
}

export interface Reporting {
  /** The file that holds these settings. */
  readonly file: string;
  readonly provider: ProviderName | OwnProvider;
  /** Its tokens are resolved. Each secret stays as `${secret:scope/key}`. */
  readonly config: Readonly<Record<string, unknown>>;
}

/** In each pipeline that has a reported test, this is the name of the hook's file. */
export const HOOK_NAME = "plumbline_reporting_hook";

const SECRET = /^\$\{secret:[^}]+\}$/;

function integer(min: number, max: number, error: string): z.ZodType<number> {
  return z.preprocess(
    (value) => isScalar(value) && /^\d+$/.test(String(value)) ? Number(value) : value,
    z.int({ error }).min(min, { error }).max(max, { error }),
  );
}

function mappingOf<T>(
  key: z.ZodString,
  value: z.ZodType<T>,
  error: string,
): z.ZodType<Record<string, T>> {
  return z.record(key, value, { error }).default({});
}

function addressProblem(url: string): string | undefined {
  const isSafe = /^(https:\/\/[^\s/@]+|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?)(\/[!-~]*)?$/.test(
    url,
  );
  return isSafe ? undefined : "must be an https:// address, with no spaces and no user name";
}

const id = integer(1, 2 ** 31, "must be a whole number above 0");

export const providerSchemas: Record<ProviderName, z.ZodObject> = {
  delta: z.strictObject({
    table: table.transform(sparkName).optional(),
    volume: checkedText((path) =>
      path.startsWith("/") ? undefined : "must be a path such as /Volumes/main/qa/results"
    )
      .optional(),
  }).refine(({ table, volume }) => table || volume, {
    error: 'The delta provider needs "table", "volume" or both',
  }),

  azure_devops: z.strictObject({
    organization: text,
    project: text,
    plan_id: id,
    suite_id: id,
    token: checkedText((token) =>
      SECRET.test(token)
        ? undefined
        : "must be ${secret:scope/key}, so that it stays out of the generated file"
    ),
    test_cases: mappingOf(z.string(), id, "must map each test_id to a test case id"),
    run_name: text.optional(),
    base_url: checkedText(addressProblem).default("https://dev.azure.com"),
  }),

  webhook: z.strictObject({
    url: checkedText((url) => SECRET.test(url) ? undefined : addressProblem(url)),
    headers: mappingOf(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
      checkedText((value) => /^[ -~]*$/.test(value) ? undefined : "must be one line of ASCII"),
      "must map header names to values",
    ),
    retries: integer(0, 5, "must be a whole number from 0 to 5").default(2),
  }),
};
