// The verdict cases, each with its tables' queries and its test as a YAML action.
import { readYaml } from "../../../dsl/source/yaml.ts";
import { acceptedValues, freshness, matches, notEmpty, reconciles } from "../../../mod.ts";

const TEXTS = String
  .raw`VALUES ('chef\'s', 'K123'), ('$\{x}\\', 'k123'), ('other', 'K1234'), (NULL, NULL) t(${"`Dish Name`"}, sku)`;
const AMOUNTS = {
  o: "VALUES (100.00, 'eu'), (100.00, 'us') t(amount, region)",
  c: "VALUES (199.00) t(total)",
};
const RECENT =
  "SELECT current_timestamp() - INTERVAL 5 HOURS AS at, 'eu' AS region UNION ALL SELECT NULL, 'us'";
const NONE = "SELECT current_timestamp() AS at, 1 AS amount WHERE false";

const source = "${db}.o";
const dishes = { source, column: "Dish Name", values: ["chef's", "${x}\\"] };
const sums = {
  source,
  reference: "${db}.c",
  aggregate: "sum(amount)",
  referenceAggregate: "sum(total)",
};

const HELPER_CASES = Object.entries({
  accepted_values_are_escaped: [{ o: TEXTS }, acceptedValues(dishes), 1],
  accepted_values_without_null: [{ o: TEXTS }, acceptedValues({ ...dishes, allowNulls: false }), 2],
  accepted_numbers: [AMOUNTS, acceptedValues({ source, column: "amount", values: [100, -0.5] }), 0],
  accepted_in_an_empty_table: [
    { o: NONE },
    acceptedValues({ source, column: "amount", values: [2] }),
    0,
  ],
  matches_a_pattern: [{ o: TEXTS }, matches({ source, column: "sku", pattern: "^K\\d{3}$" }), 2],
  matches_with_flags: [
    { o: TEXTS },
    matches({ source, column: "sku", pattern: /^K\d{3}$/i, allowNulls: false }),
    2,
  ],
  fresh: [{ o: RECENT }, freshness({ source, column: "at", maxAge: "6 hours" }), 0],
  fresh_no_longer: [{ o: RECENT }, freshness({ source, column: "at", maxAge: "299 minutes" }), 1],
  fresh_only_nulls: [
    { o: RECENT },
    freshness({ source, column: "at", maxAge: "1 day", filter: "region = 'us'" }),
    1,
  ],
  fresh_empty: [{ o: NONE }, freshness({ source, column: "at", maxAge: "1 day" }), 1],
  not_empty: [AMOUNTS, notEmpty({ source }), 0],
  not_empty_after_filter: [AMOUNTS, notEmpty({ source, filter: "region = 'asia' -- none" }), 1],
  reconciles_at_tolerance: [AMOUNTS, reconciles({ ...sums, tolerance: 1 }), 0],
  reconciles_past_tolerance: [AMOUNTS, reconciles({ ...sums, tolerance: 0.99 }), 1],
  reconciles_at_a_share: [AMOUNTS, reconciles({ ...sums, tolerance: "0.5%" }), 0],
  reconciles_past_a_share: [AMOUNTS, reconciles({ ...sums, tolerance: "0.49%" }), 1],
  reconciles_filtered: [
    AMOUNTS,
    reconciles({ ...sums, filter: "region = 'eu'", tolerance: 99 }),
    0,
  ],
  reconciles_empty: [
    { o: NONE },
    reconciles({ source, reference: source, aggregate: "sum(amount)" }),
    1,
  ],
}).map(([name, [tables, builder, violations]]) => (
  {
    case: name,
    tables,
    test: JSON.stringify(builder),
    expect: violations ? "fail" : "pass",
    violations,
  }
));

const fixtures = ["verdicts", "more_verdicts"].flatMap((name) =>
  readYaml(Deno.readTextFileSync(new URL(`../../fixtures/${name}.yaml`, import.meta.url)), name)[0]
    .value
);

export const CASES = [...fixtures, ...HELPER_CASES].map((
  { case: name, tables = {}, test, ...verdict },
) => ({
  name,
  tables: Object.entries(tables).map(([table, query]) => ({
    table: `lake.${name}.${table}`,
    query,
  })),
  action: {
    ...readYaml(test.replaceAll("${db}", `lake.${name}`), name)[0].value,
    name,
    type: "test",
    test_id: name,
  },
  ...verdict,
}));
