// Spark's column types, as users declare them.

const SIMPLE = new RegExp(
  String
    .raw`\b(?:(?:decimal|dec|numeric)(?: ?\( ?\d\d? ?(?:, ?\d\d? ?)?\))?|(?:var)?char ?\( ?\d+ ?\)|` +
    "boolean|tinyint|byte|smallint|short|integer|int|bigint|long|float|real|double|date|" +
    "timestamp(?:_ltz|_ntz)?|string|binary|variant)(?![\\w(]| ?:)",
  "g",
);
const FIELD = String.raw`(?:\w+|\x60[^\x60{]+\x60) ?:? ?#`;
const NESTED = new RegExp(
  `array ?< ?# ?>|map ?< ?# ?, ?# ?>|struct ?< ?${FIELD}(?: ?, ?${FIELD})* ?>`,
  "g",
);

const ALIASES: Readonly<Record<string, string>> = {
  byte: "tinyint",
  short: "smallint",
  integer: "int",
  long: "bigint",
  real: "float",
  timestamp_ltz: "timestamp",
};

/** Whether `text` is one type and nothing else, and so may stand in SQL. */
export function isColumnType(text: string): boolean {
  if (text.includes("#")) return false;
  // Each type becomes `#`, from the innermost outward.
  let rest = text.trim().toLowerCase().replace(/\s+/g, " ").replace(SIMPLE, (type) => {
    const [precision = 10, scale = 0] = /char/.test(type)
      ? []
      : type.match(/\d+/g)?.map(Number) ?? [];
    return precision >= 1 && precision <= 38 && scale <= precision ? "#" : type;
  });
  for (let depth = 0; depth < 50 && rest.includes("<"); depth++) rest = rest.replace(NESTED, "#");
  return rest === "#";
}

/** A type that is not nested, as `typeof` spells it. */
export function canonicalType(text: string): string {
  const type = text.toLowerCase().replace(/\s/g, "");
  if (/^(var)?char\(/.test(type)) return "string";
  if (!/^(dec|numeric)/.test(type)) return ALIASES[type] ?? type;
  const [precision = 10, scale = 0] = type.match(/\d+/g)?.map(Number) ?? [];
  return `decimal(${precision},${scale})`;
}
