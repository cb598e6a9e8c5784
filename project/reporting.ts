// Reads the `test_reporting` settings, and the files that they name.
import {
  DefinitionError,
  type Place,
  quoted,
  suggestion,
  unknown,
} from "../dsl/source/diagnostic.ts";
import { asKeyword } from "../dsl/model/fields.ts";
import {
  isEmpty,
  type Located,
  mapStrings,
  type Path,
  Problems,
  withoutEmpty,
} from "../dsl/source/located.ts";
import {
  HOOK_NAME,
  type OwnProvider,
  type ProviderName,
  providerSchemas,
  type Reporting,
} from "../dsl/model/reporting.ts";
import type { Resolved } from "../dsl/resolve/resolve.ts";
import type { Expansion, Tokens } from "../dsl/resolve/tokens.ts";
import { reportIssues } from "../dsl/resolve/validate.ts";
import { credentialPaths, isCredential, lineWithCredential } from "./credentials.ts";
import type { Environment } from "./environment.ts";
import { readDocument, readText } from "./files.ts";

const KEYS = ["provider", "module_path", "function_name", "config", "config_file"];
const PROVIDERS = Object.keys(providerSchemas) as ProviderName[];

/** A token in Python source, or a whole f-string, in which braces are Python's. */
const TOKEN_OR_F_STRING =
  /\$?\$\{[^{}\n]*\}|\{\w+\}|\b(?:f|fr|rf)("""|'''|"|')(?:\\.|[^\\])*?\1/gis;

const USE_A_SECRET =
  "which would be written into the generated hook. Keep it in a secret scope, and write ${secret:scope/key}";

export function readReporting(
  root: string,
  setting: Located,
  environment: Environment,
  flowgroups: readonly Resolved[],
  problems: Problems,
): Reporting | undefined {
  const own = new Problems();
  const reporting = readProvider(root, setting, environment, own);
  if (reporting) checkTests(flowgroups, setting, reporting, own);
  // Any line of these settings may hold a credential, so none is shown.
  const unseen = (place: Place): Place => ({ ...place, excerpt: undefined });
  for (const { place, ...rest } of own.diagnostics) {
    problems.diagnostics.push({ ...rest, place: place && unseen(place) });
  }
  return reporting;
}

function readProvider(
  root: string,
  setting: Located,
  environment: Environment,
  problems: Problems,
): Reporting | undefined {
  problems.entriesOf(setting);
  const fields = setting.fields();
  problems.refuseUnknown(setting, KEYS);
  const provider = problems.attempt(() => providerOf(root, setting, environment.tokens));
  if (!provider) return undefined;
  if (fields.has("config") && fields.has("config_file")) {
    problems.error(fields.get("config_file"), 'Give "config" or "config_file", not both.');
  }

  // Our schemas type the built-in providers' values. For a user's provider, YAML must.
  const keeping = typeof provider === "string" ? "spelling" : "values";
  const file = fields.get("config_file");
  const written = problems.attempt(() =>
    file
      ? readDocument(root, String(file.value), keeping) ?? file.holding({})
      : readDocument(root, setting.origin.file, keeping)!.at(...setting.path, "config")
  );
  if (!written) return undefined;

  const tokens = environment.tokens.withSecrets((reference) => secretOf(reference, environment));
  const faults = new Map<string, [Located, string]>();
  const fault = (path: Path, message: string): void => {
    faults.set(path.join("."), [written.at(...path), message]);
  };
  const leak = (path: Path): void =>
    fault(path, `${quoted(path.join(".") || "config")} holds a credential, ${USE_A_SECRET} here.`);
  const config = mapStrings(problems.entriesOf(written), (text, path) => {
    const expansion = tokens.expand(text);
    if (expansion.problem) fault(path, expansion.problem);
    if (hasCredentialToken(text, tokens)) leak(path);
    return expansion.text;
  }) as Record<string, unknown>;
  // The keys of Azure DevOps's `test_cases` are the user's test ids.
  credentialPaths(provider === "azure_devops" ? { ...config, test_cases: {} } : config).forEach(
    leak,
  );
  for (const [at, message] of faults.values()) problems.error(at, message);
  if (typeof provider !== "string") return { file: setting.origin.file, provider, config };

  const schema = providerSchemas[provider];
  const { data = {}, error } = schema.safeParse(withoutEmpty(config));
  const isReported = (path: Path): boolean =>
    faults.has(path.join(".")) || path.length > 0 && isReported(path.slice(0, -1));
  const issues = error?.issues.filter(({ path }) => !isReported(path)) ?? [];
  reportIssues(issues, written.holding(config), () => Object.keys(schema.shape), problems);
  return { file: setting.origin.file, provider, config: data };
}

/** A token's own name may give it away, as that of `${api_key}` does. */
function hasCredentialToken(text: string, tokens: Tokens): boolean {
  return text.matchAll(/\$?\{(\w+)\}/g).some(([token, name]) => {
    const { text: value } = tokens.expand(token);
    return value !== token && !/secret_(key|name)$/.test(name) && isCredential([name], value);
  });
}

function providerOf(root: string, setting: Located, tokens: Tokens): ProviderName | OwnProvider {
  const refuse = (at: Located, message: string): never => {
    throw new DefinitionError(message.trimEnd(), at.places()[0]);
  };
  const [name, path, entry] = ["provider", "module_path", "function_name"].map((key) =>
    setting.at(key)
  );
  if (!isEmpty(name.value)) {
    if (path.value || entry.value) {
      refuse(name, 'Give "provider", or "module_path" and "function_name", not both.');
    }
    return PROVIDERS.find((known) => known === asKeyword(name.value)) ??
      refuse(name, unknown("provider", name.value, PROVIDERS));
  }
  if (!path.value || !entry.value) {
    refuse(
      setting,
      `Give "module_path" and "function_name", or a "provider": ${PROVIDERS.join(", ")}.`,
    );
  }

  const source = readText(root, String(path.value)).replace(/\r\n?/g, "\n");
  if (!source.split(/\W+/).includes(String(entry.value))) {
    const defined = source.matchAll(/^def (\w+)/gm).map(([, name]) => name);
    const hint = suggestion(String(entry.value), defined);
    refuse(
      entry,
      `${path.value} does not define ${quoted(entry.value)}. ${hint}`,
    );
  }
  const leakIn = (part: string): string =>
    `In ${path.value}, ${part} holds a credential, ${USE_A_SECRET} in "config".`;
  // As in LHP, known tokens are replaced and unknown ones stay.
  const expand = (token: string): string => {
    if (hasCredentialToken(token, tokens)) refuse(path, leakIn(token));
    const { text, problem } = tokens.expand(token);
    const isSecret = problem?.includes("${secret:");
    return isSecret
      ? refuse(path, `${path.value} cannot hold the secret ${token}. Pass it in "config".`)
      : text;
  };
  const resolved = source.replace(
    TOKEN_OR_F_STRING,
    (match, quote) => quote ? match.replace(/\$\{[^{}\n]*\}/g, expand) : expand(match),
  );
  const line = lineWithCredential(resolved);
  if (line > 0) refuse(path, leakIn(`line ${line}`));
  return { path: String(path.value), function: String(entry.value), source: resolved };
}

/** The reference in full, with the scope's default and alias applied. */
function secretOf(reference: string, { secrets, tokens }: Environment): Expansion {
  const [, named, key] = reference.trim().match(/^(?:([^/]+)\/)?([^/]+)$/) ?? [];
  const scope = named ?? secrets?.at("default_scope").value;
  if (key && scope) {
    const { text, problem } = tokens.expand(
      String(secrets?.at("scopes", String(scope)).value ?? scope),
    );
    return { text: `\${secret:${text}/${key}}`, problem };
  }
  const problem =
    'Write a secret as ${secret:scope/key}, or set "secrets.default_scope" in the substitutions file.';
  return { text: reference, problem };
}

function checkTests(
  flowgroups: readonly Resolved[],
  setting: Located,
  { provider, config }: Reporting,
  problems: Problems,
): void {
  const testCases = provider === "azure_devops" ? config.test_cases : undefined;
  const reported = flowgroups.flatMap(({ actions, declarations }) =>
    actions.flatMap(({ test_id }, index) =>
      test_id === undefined ? [] : [{ test_id, at: declarations[index] }]
    )
  );
  if (reported.length === 0 && flowgroups.every(({ heldBack }) => heldBack === 0)) {
    problems.warn(setting, 'Nothing will be reported, because no test has a "test_id".');
  }
  for (const { test_id, at } of testCases ? reported : []) {
    if (/^\d+$/.test(test_id) || Object.hasOwn(testCases!, test_id)) continue;
    problems.error(
      at.at("test_id"),
      `${quoted(test_id)} is not a test case id. Map it to one under "test_cases".`,
    );
  }
  for (const { flowgroup, at } of flowgroups) {
    if (flowgroup.toLowerCase() === HOOK_NAME) {
      problems.error(at, "This name is taken by the reporting hook's file.");
    }
  }
}
