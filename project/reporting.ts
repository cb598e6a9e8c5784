// Reads the `test_reporting` settings, and the files that they name.
import { DefinitionError, quoted, suggestion, unknown } from "../dsl/source/diagnostic.ts";
import { asKeyword } from "../dsl/model/fields.ts";
import {
  isEmpty,
  type Located,
  mapStrings,
  type Problems,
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
import type { Environment } from "./environment.ts";
import { readDocument, readText } from "./files.ts";

const KEYS = ["provider", "module_path", "function_name", "config", "config_file"];
const PROVIDERS = Object.keys(providerSchemas) as ProviderName[];

/** A token in Python source, or a whole f-string, in which braces are Python's. */
const TOKEN_OR_F_STRING =
  /\$?\$\{[^{}\n]*\}|\{\w+\}|\b(?:f|fr|rf)("""|'''|"|')(?:\\.|[^\\])*?\1/gis;

export function readReporting(
  root: string,
  setting: Located,
  environment: Environment,
  flowgroups: readonly Resolved[],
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
  const reported = new Set<string>();
  let config = mapStrings(problems.entriesOf(written), (text, path) => {
    const expansion = tokens.expand(text);
    if (expansion.problem) {
      problems.error(written.at(...path), expansion.problem);
      reported.add(path.join("."));
    }
    return expansion.text;
  }) as Record<string, unknown>;
  if (typeof provider === "string") {
    const schema = providerSchemas[provider];
    const { data = {}, error } = schema.safeParse(withoutEmpty(config));
    const issues = error?.issues.filter(({ path }) => !reported.has(path.join("."))) ?? [];
    reportIssues(issues, written.holding(config), () => Object.keys(schema.shape), problems);
    config = data;
  }
  checkTests(
    flowgroups,
    setting,
    config.test_cases && provider === "azure_devops" ? config.test_cases : undefined,
    problems,
  );
  return { file: setting.origin.file, provider, config };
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
  // As in LHP, known tokens are replaced and unknown ones stay.
  const expand = (token: string): string => {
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

/** `testCases` is Azure DevOps's mapping, where that is the provider. */
function checkTests(
  flowgroups: readonly Resolved[],
  setting: Located,
  testCases: unknown,
  problems: Problems,
): void {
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
