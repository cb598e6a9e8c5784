/** `text` without the `secrets`, and without the token of any address in it. */
export function redacted(text: string, secrets: Iterable<string | undefined> = []): string {
  let safe = text.replace(/([;/?&]token=)[^;\s'"]+/gi, "$1…");
  for (const secret of secrets) if (secret) safe = safe.replaceAll(secret, "…");
  return safe;
}
