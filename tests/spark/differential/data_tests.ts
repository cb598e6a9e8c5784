// Random tests of every type, over the tables of tables.ts.
import * as plumbline from "../../../mod.ts";
import { fill, FORMS, QUERIES } from "./expressions.ts";
import type { Random } from "../../support/random.ts";
import { COLUMNS } from "./tables.ts";

const NUMBERS = ["tiny", "qty", "big", "price", "total", "fine", "ratio", "score", "digits"];
const MOMENTS = ["day", "moment", "clock", "written"];
const NUMBER_BOUNDS = ["-2.5", "0", "0.1", "1.005", "10", "9007199254740992", "1e300"];
const MOMENT_BOUNDS = ["2024-02-29", "2024-03-01", "2024-03-01 10:30:00", "current_date()"];

export function randomTests(random: Random, rounds: number): plumbline.TestBuilder[] {
  const table = () =>
    `main.sample.${random.pick(["wild", "wild", "wild", "tame", "other", "blank"])}`;
  const column = () => random.pick([...Object.keys(COLUMNS), "home.zip"]);
  const condition = () => fill(random.pick(FORMS.bool), random, 0);
  const filter = () => random.next() < 1 / 4 ? condition() : undefined;
  const rows = () => ({
    source: table(),
    filter: filter(),
    maxViolations: random.pick([undefined, undefined, undefined, 3, "12.5%"] as const),
  });
  const nullable = () => ({ ...rows(), allowNulls: random.next() < 1 / 2 });
  const keyPair = () => {
    const family = random.pick([NUMBERS, NUMBERS, MOMENTS, ["name", "digits"]]);
    return [random.pick(family), random.pick(family)];
  };
  const range = (columns: string[], bounds: string[]) => {
    const [low, high] = [0, 1].map(() => random.pick([...bounds.keys()])).sort();
    return plumbline.range({
      ...nullable(),
      column: random.pick(columns),
      minValue: bounds[low],
      maxValue: random.next() < 1 / 3 ? undefined : bounds[high],
    });
  };

  const round = () => {
    const [[child, parent], [key, result]] = [keyPair(), keyPair()];
    return [
      plumbline.rowCount({
        source: ["wild", "tame"],
        filter: filter(),
        tolerance: random.pick([0, 5, 16]),
      }),
      plumbline.uniqueness({
        ...nullable(),
        columns: random.next() < 1 / 2 ? [column()] : ["flag", "score"],
      }),
      plumbline.completeness({ ...rows(), requiredColumns: [column()] }),
      plumbline.schemaMatch({
        source: table(),
        reference: random.pick(["main.sample.claims_0", "main.sample.tame", "main.sample.absent"]),
      }),
      plumbline.referentialIntegrity({
        ...nullable(),
        reference: "main.sample.other",
        sourceColumns: [child],
        referenceColumns: [parent],
      }),
      plumbline.allLookupsFound({
        ...nullable(),
        lookupTable: "main.sample.other",
        lookupColumns: [key],
        lookupResultColumns: [result],
      }),
      range(NUMBERS, NUMBER_BOUNDS),
      range(NUMBERS, NUMBER_BOUNDS),
      range(MOMENTS, MOMENT_BOUNDS),
      plumbline.customExpectations({
        ...rows(),
        expectations: ["first", "second"].map((name) => ({ name, expression: condition() })),
      }),
    ];
  };

  // Several counts together tell one result from another.
  const expectations = ["v IS NULL", "v > 0", "v > 1", "v > 2.5", "v > 9", "v % 2 = 0"]
    .map((expression, i) => ({ name: `rule_${i}`, expression }));
  return [
    ...Array.from({ length: rounds }, round).flat(),
    ...QUERIES.map((query) => plumbline.customSql({ sql: fill(query, random, 0), expectations })),
  ];
}
