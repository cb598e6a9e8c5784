/** What follows `;token=` and its kind in an address, or comes before its `@`. */
const CREDENTIAL =
  /(?<=[;/?&'"] ?[\w-]{0,40}(?:token|secret|password|authorization|api[-_]?key) ?=)[^;'"\n]+|(?<=:\/\/)[^/\s]+(?=@)/gi;

export function credentialsIn(address: string): string[] {
  return address.match(CREDENTIAL) ?? [];
}

/** `text` without the `secrets`, and without the credentials of any address in it. */
export function redacted(text: string, secrets: readonly string[] = []): string {
  return secrets.filter(Boolean).reduce(
    (safe, secret) => safe.replaceAll(secret, "…"),
    text.replace(CREDENTIAL, "…"),
  );
}
