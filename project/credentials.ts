// Tells a credential from other settings, by its name or by its shape.
import { isScalar, type Path } from "../dsl/source/located.ts";

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** Names, as `words` gives them, under which any value is a credential. */
const CREDENTIAL_NAME = anyOf(
  /(authorization|token|secret|password|passwd|passphrase|credentials?|cookie)( header| value)?$/,
  /\b(auth|authentication|pwd?|pat|jwt|sas|bearer|(db|user|smtp|ftp) ?pass)( header)?$/,
  /(api|access|secret|private|account|subscription|functions?|routing|integration) ?key$/,
  /(licen[cs]e|signing|auth|app|application|client|master|shared|service|write) ?key$/,
);

/** More of them, in a header or a query. */
const REQUEST_NAME = /(?<!idempotency ?)key$|^(code|pass)$|\b(sig|signature|session( ?id)?)$/;

/** Beneath such a name, a value that looks random is a credential. */
const SUSPECT_NAME = /auth(?!or\b)|token|secret|\bpass|credential|key/;

/** Names whose values look random and are public. */
const IDENTIFIER_NAME = /\b(ids?|sha|hash|commit|version)$/;

/** What stands before a credential, or says that there is none. */
const SCHEME = /^\s*(bearer|basic|token|digest|api[-_ ]?key|oauth2?|none|true|false)?\s*$/i;

/** Stands for a secret or an unresolved token, so that neither is taken for a value. */
const HIDDEN = "…";

const CREDENTIAL_SHAPE = anyOf(
  /^\s*([Bb]earer +[\w.~+/=-]+|Authorization:[^…]+)$/,
  /\b(Bearer|Basic) +(?=\S*[\d=])[\w.~+/=-]{8}/,
  /-----BEGIN [A-Z ]*PRIVATE KEY|\beyJ[\w-]{8,}\.[\w-]+\./,
  /\b(dapi[0-9a-f]{12}|AKIA[0-9A-Z]{16}|(gh[pousr]_|github_pat_|glpat-)\w{16}|xox[a-z]-\w)/,
  // User info in an address, and the services whose address is itself the credential.
  /https?:\/\/[^\s/?#@…]+@|:\/\/[^\s/?#@:]*:[^\s/@…]+@/,
  /hooks\.slack\.com\/\w+\/[\w/]+$|webhook\.office\.com\/webhookb2\/\w|api\.telegram\.org\/bot\d+:\w/,
  /discord(app)?\.com\/api\/webhooks\/\d+\/\w|hooks\.zapier\.com\/hooks\/catch\/\d+\/\w/,
);

/** A `name=value` of a query or a connection string. */
const PAIR = /(?:^|([?&#])|[;\s])([\w.-]+)=([^&;#\s]*)/g;

/** A string of Python source, and the name that it is assigned to or listed under. */
const PYTHON_TEXT = /(?:\b([\w-]+)["']?\]?\s*(?::\s*str\s*)?[=:]\s*)?(["'])(.*?)\2/g;

function words(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").replace(/[\W_\d]+/g, " ").trim().toLowerCase();
}

function looksRandom(text: string, length: number): boolean {
  const isRandom = (run: string): boolean =>
    run.length >= length && /\d/.test(run) && /[a-z]/i.test(run);
  return /^[\w.+=…-]+$/.test(text) && text.split(/[\W_]/).some(isRandom);
}

function isNamedSo(name: string, text: string, isInRequest: boolean): boolean {
  const isNamed = CREDENTIAL_NAME.test(words(name)) ||
    isInRequest && REQUEST_NAME.test(words(name));
  return isNamed && !text.includes(HIDDEN) && !SCHEME.test(text);
}

/** Whether `value` holds a credential. `names` are the keys that lead to it, its own last. */
export function isCredential(names: readonly string[], value: string): boolean {
  const text = value.replace(/\$\{[^{}]*\}/g, HIDDEN).trim();
  const name = names.at(-1) ?? "";
  const randomLength = SUSPECT_NAME.test(words(names.join(" "))) ? 12 : 24;
  return CREDENTIAL_SHAPE.test(text) ||
    isNamedSo(name, text, /headers$|params$/i.test(names.at(-2) ?? "")) ||
    text.matchAll(PAIR).some(([, inQuery, key, part]) => isNamedSo(key, part, !!inQuery)) ||
    !IDENTIFIER_NAME.test(words(name)) && looksRandom(text, randomLength);
}

/** Where a provider's settings hold a credential. */
export function credentialPaths(value: unknown, path: Path = [], names: string[] = []): Path[] {
  if (Array.isArray(value) && value.every(isScalar)) {
    // A user name may stand beside a secret.
    const own = value.some((item) => String(item).includes("${")) ? [] : names;
    return value.some((item) => isCredential(own, String(item))) ? [path] : [];
  }
  if (isScalar(value)) return isCredential(names, String(value)) ? [path] : [];
  const entries = Object.entries(value ?? {});
  // Beside a scope, `secret_key` names a secret for the provider to read.
  const hasScope = entries.some(([key]) => /scope$/i.test(key));
  return entries.flatMap(([key, item]) => {
    // Without a space after its colon, YAML reads a whole entry as a key.
    const [name, ...rest] = key.split(":");
    if (isCredential([...names, name], rest.join(":"))) return [path];
    const namesSecret = hasScope && /secret(.?key)?$/i.test(key) && !/client/i.test(key);
    return credentialPaths(item, [...path, key], namesSecret ? [] : [...names, key]);
  });
}

/** The first line of Python `source` that holds a credential, counted from 1, or else 0. */
export function lineWithCredential(source: string): number {
  // Code completes a template, and plain words may be the name of a secret.
  const holdsOne = ([, name = "", , text]: RegExpExecArray): boolean =>
    !/[{%<]|[=: ]$/.test(text) && isCredential(/^[a-z_ /-]*$/i.test(text) ? [] : [name], text);
  return source.split("\n").findIndex((line) => line.matchAll(PYTHON_TEXT).some(holdsOne)) + 1;
}
