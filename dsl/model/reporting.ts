// Where test results are published, and the settings of the built-in providers.
import { checkedText, integer, type Kind, table, text, z } from "./fields.ts";
import { sparkName } from "../sql/names.ts";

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

const SAFE_ADDRESS = /^(https:\/\/[^\s/@]+|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?)(\/[!-~]*)?$/;
const SECRET = /^\$\{secret:[^}]+\}$/;

function mappingOf<T>(
  key: z.ZodMiniString<string>,
  value: Kind<T>,
  error: string,
): Kind<Record<string, T>> {
  return z._default(z.record(key, value, { error }), {});
}

function addressProblem(url: string): string | undefined {
  return SAFE_ADDRESS.test(url.replace(/\$\{secret:[^}]+\}/g, "secret"))
    ? undefined
    : "must be an https:// address, with no spaces and no user name";
}

const absolutePath = checkedText((path) =>
  path.startsWith("/") ? undefined : "must be a path such as /Volumes/main/qa/results"
);

const id = integer(1, 2 ** 31, "must be a whole number above 0");

export const providerSchemas: Record<ProviderName, z.ZodMiniObject> = {
  delta: z.strictObject({
    table: z.optional(z.pipe(table, z.transform(sparkName))),
    volume: z.optional(absolutePath),
  }).check(
    z.refine(
      ({ table, volume }) => table || volume,
      'The delta provider needs "table", "volume" or both',
    ),
  ),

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
    run_name: z.optional(text),
    base_url: z._default(checkedText(addressProblem), "https://dev.azure.com"),
  }),

  webhook: z.strictObject({
    url: checkedText((url) => SECRET.test(url) ? undefined : addressProblem(url)),
    headers: mappingOf(
      z.string().check(z.regex(/^[\w!#$%&'*+.^`|~-]+$/)),
      checkedText((value) => /^[ -~]*$/.test(value) ? undefined : "must be one line of ASCII"),
      "must map header names to values",
    ),
    retries: z._default(integer(0, 5, "must be a whole number from 0 to 5"), 2),
  }),
};
