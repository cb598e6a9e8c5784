/** One step of a dotted table or column name. */
export interface NamePart {
  readonly text: string;
  /** The user wrote it in back-quotes. */
  readonly isQuoted: boolean;
}

const SIMPLE_NAME = /^\w+(?:\.\w+)*$/;
const PART = /\s*(?:`((?:[^`]|``)+)`\s*|([^.`\s][^.`]*))(?:\.(?=.)|$)/gsy;

/** Splits a name at the dots outside back-quotes. A malformed name has no parts. */
export function nameParts(name: string): NamePart[] {
  if (SIMPLE_NAME.test(name)) return name.split(".").map((text) => ({ text, isQuoted: false }));
  const matches = [...name.matchAll(PART)];
  if (matches.map(([match]) => match).join("") !== name) return [];
  return matches.map(([, quoted, bare]) => ({
    text: quoted?.replaceAll("``", "`") ?? bare.trimEnd(),
    isQuoted: quoted !== undefined,
  }));
}

export function firstPart(name: string): string {
  return nameParts(name)[0]?.text ?? name;
}

export function lastPart(name: string): string {
  return nameParts(name).at(-1)?.text ?? name;
}

/** The first of `names` that repeats an earlier one, in any letter case. */
export function repeatedName(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => {
    const isRepeated = seen.has(name.toLowerCase());
    seen.add(name.toLowerCase());
    return isRepeated;
  });
}

/** The same for every spelling that Spark takes for one name. */
export function nameKey(name: string): string {
  if (SIMPLE_NAME.test(name)) return name.toLowerCase();
  return nameParts(name).map(({ text }) => text).join(".").toLowerCase();
}

/** Words that Spark reads as syntax or as a function, in at least one of its modes. */
const RESERVED = `all and anti any as authorization both call case cast check collate collation
  column constraint create cross current_date current_time current_timestamp current_user distinct
  else end escape except execute false fetch filter for foreign from full grant group having in
  inner intersect interval into is join lateral leading left minus natural not null offset on only
  or order outer overlaps primary recursive references right select semi session_user some sql
  stream table then time to trailing true union unique unknown user using values when where with`;

const PLAIN_PART = `(?!(?:${RESERVED.replace(/\s+/g, "|")})\\b)[a-z_]\\w*`;
const PLAIN_NAME = new RegExp(`^${PLAIN_PART}(?:\\.${PLAIN_PART})*$`, "i");

export function backQuoted(text: string): string {
  return `\`${text.replaceAll("`", "``")}\``;
}

export function sparkIdentifier({ text, isQuoted }: NamePart): string {
  const isPlain = !isQuoted && !text.includes(".") && PLAIN_NAME.test(text);
  return isPlain ? text : backQuoted(text);
}

/** A table or column name as Spark SQL, quoted only where it needs it. */
export function sparkName(name: string): string {
  return PLAIN_NAME.test(name) ? name : nameParts(name).map(sparkIdentifier).join(".");
}

/** Reduces any text to the characters that every name may hold. */
export function plainWord(text: string): string {
  if (/^\w+$/.test(text)) return text;
  return text.normalize("NFKD").replace(/\p{M}/gu, "").split(/\W+/).filter(Boolean).join("_");
}

/** `wanted`, numbered if `taken` has it in any letter case. Adds the result to `taken`. */
export function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${wanted}_${count}`;
  taken.add(name.toLowerCase());
  return name;
}

/** A short, stable tag (FNV-1a) that keeps apart texts which reduce to one name. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.codePointAt(0)!, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** `tmp_test_<name>`, for any test name. */
export function defaultTarget(testName: string): string {
  const word = plainWord(testName).slice(0, 200);
  return word === testName ? `tmp_test_${word}` : `tmp_test_${word}_${fingerprint(testName)}`;
}
