// Seeded random values, and random tests made of them.
import { escapeTokens } from "../../dsl/resolve/tokens.ts";
import { sqlString } from "../../dsl/sql/text.ts";

const FRAGMENTS = [
  ...`"'\\\`\n\r\t {}$%#;:,-&*<>[]|!@?=`,
  ...[
    '"""',
    "'''",
    "\\n",
    "\\N{DASH}",
    "\\u00",
    "--",
    "/*",
    "*/",
    "${x}",
    "{x}",
    "\r\n",
    "  ",
    "\0",
    "\x7f",
    "\x85",
  ],
  ...["é", "ß", "日本", "🦆", "\u00a0", "\u2028", "\u202e", "\ufeff", "\u3000", "\x1c"],
  ...[
    "no",
    "null",
    "true",
    "007",
    "1.10",
    "1e3",
    "~",
    "spark",
    "dp",
    "class",
    "coding=x",
    "word",
    "a".repeat(70),
  ],
];

export class Random {
  constructor(private state) {}

  /** Mulberry32. */
  next() {
    let t = this.state = (this.state + 0x6d2b79f5) | 0;
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  }

  pick(choices) {
    return choices[Math.floor(this.next() * choices.length)];
  }

  maybe(value) {
    return this.next() < 0.5 ? value : undefined;
  }

  several(make, count = this.pick([1, 2, 3])) {
    return Array.from({ length: count }, (_, index) => make(index));
  }

  /** Awkward text that is not blank. */
  text() {
    const text = this.several(() => this.pick(FRAGMENTS), this.pick([1, 2, 4, 8])).join("");
    return text.trim() === "" ? this.text() : text;
  }
}

export const literally = escapeTokens;

/** For each builder, random options with awkward text in every text field. */
export function randomOptions(random) {
  const text = () => literally(random.text());
  const name = () => `\`${random.text().replace(/[{`]/g, (mark) => mark === "`" ? "``" : "(")}\``;
  const table = () => `lake.${name()}.${random.pick(["orders", name()])}`;
  const columns = (count) =>
    random.several(() => random.pick(["id", "home.zip", "no", "Unit Price", name()]), count);
  const condition = () =>
    `label <> ${sqlString(random.text())}${random.pick(["", " -- why", "\n  AND id > 0\n", ";"])}`;
  const action = () => random.maybe(random.pick(["fail", "warn", "drop"]));
  const expectations = () =>
    random.several((index) => ({
      name: `${text()}${index}`,
      expression: condition(),
      onViolation: action(),
    }));
  const base = () => ({
    name: text(),
    target: random.maybe(
      `t${Math.floor(random.next() * 1e9)}${random.pick(["", "-é", '"', "\\"])}`,
    ),
    description: random.maybe(text()),
    testId: random.maybe(random.pick([1001, text()])),
    tags: random.maybe(random.several(text)),
    dependsOn: random.maybe([table()]),
  });
  const rows = () => ({
    ...base(),
    source: table(),
    filter: random.maybe(condition()),
    ...random.pick([{}, { maxViolations: 0 }, { maxViolations: "0.50%" }, {
      maxViolations: 9,
      warnAbove: 2,
    }]),
  });
  const nullable = () => ({
    ...rows(),
    allowNulls: random.maybe(random.pick([true, false])),
    onViolation: action(),
  });
  const width = random.pick([1, 2]);
  return {
    rowCount: {
      ...base(),
      source: [table(), table()],
      tolerance: random.maybe(random.pick([0, 7, "2.5%"])),
    },
    uniqueness: { ...nullable(), columns: columns() },
    referentialIntegrity: {
      ...nullable(),
      reference: table(),
      sourceColumns: columns(width),
      referenceColumns: columns(width),
    },
    completeness: { ...rows(), requiredColumns: columns(), onViolation: action() },
    range: {
      ...nullable(),
      column: columns(1)[0],
      ...random.pick([
        { minValue: -0.5 },
        { minValue: 1e-7, maxValue: 1e21 },
        { maxValue: 9007199254740993n },
        { minValue: "1.10", maxValue: "1000000000000000.01" },
        { minValue: "2024-02-29", maxValue: "current_date()" },
        { maxValue: "2024-03-01T10:00:00Z" },
      ]),
    },
    schemaMatch: { ...base(), source: table(), reference: table(), onViolation: action() },
    allLookupsFound: {
      ...nullable(),
      lookupTable: table(),
      lookupColumns: columns(width),
      ...random.pick([{ lookupResultColumns: columns(width) }, {
        lookupKeyColumns: columns(width),
        lookupResultColumns: columns(3),
      }]),
    },
    customSql: {
      ...rows(),
      sql: `SELECT *\nFROM t WHERE ${condition()}`,
      expectations: random.maybe(expectations()),
    },
    customExpectations: { ...rows(), expectations: expectations() },
  };
}
