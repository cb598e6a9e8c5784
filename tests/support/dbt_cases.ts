// A dbt project with NULLs, repeats and values at each limit, and the verdict that dbt gives each test.

const hoursAgo = (hours) =>
  new Date(Date.now() - hours * 3.6e6).toJSON().slice(0, 19).replace("T", " ");

const SEEDS = {
  orders: `id,line,status,amount,cap,code,customer,region,placed,paid,Ship To
1,1,open,0,5,AB-1,1,eu,2024-01-31 00:00:00,true,x
1,1,paid,10,10,AB-22,2,eu,2024-01-31 10:00:00,false,
2,,lost,10.5,10,ab-3,9,us,2024-01-01 00:00:00,true,y
2,,lost,-1,0," ",9,us,2024-02-01 00:00:00,,y
,,it's,,,,,,,true,z
,,,5,9,xAB-4y,3,,2024-01-15 00:00:00,false,
1,2,lost,7,9,AB-5,1,eu,2024-01-16 00:00:00,true,w
`,
  customers: "id,region,active\n1,eu,true\n2,eu,true\n3,us,false\n,us,true\n3,,false\n",
  copies: "id,region,active\n1,eu,true\n1,eu,true\n2,eu,true\n3,us,false\n,us,true\n3,,false\n",
  periods: "who,low,high\na,0,1\na,1,2\na,3,4\nb,0,5\nb,4,6\nc,1,1\nd,0,\nd,2,3\n",
  loads: `kind,loaded,day
old,${hoursAgo(60)},${hoursAgo(24).slice(0, 10)}
new,${hoursAgo(5)},
future,${hoursAgo(-48)},
none,,
`,
};

const u = (name, args = {}) => ({ [`dbt_utils.${name}`]: args });
const e = (name, args = {}) => ({ [`dbt_expectations.expect_${name}`]: args });
const customers = "ref('customers')";
const ranges = { lower_bound_column: "low", upper_bound_column: "high", partition_by: "who" };
const day = { datepart: "day", interval: 1 };

/** The seed and perhaps its column, the test, the failures that dbt counts, and a `where`. */
const TESTS = [
  ["orders.id", "not_null", 2],
  ["orders.id", "not_null", 0, "status = 'lost' or status = 'open'"],
  ["orders.Ship To", "not_null", 2],
  ["orders.Ship To", "unique", 1, `"Ship To" <> 'it''s'`],
  ["orders.id", "unique", 2],
  ["customers.id", "unique", 0, "active"],
  ["orders", { unique: { column_name: "id + line" } }, 1],
  ["orders", { not_null: { column_name: "coalesce(id, cap)" } }, 1],
  ["orders.status", { accepted_values: { values: ["open", "paid"] } }, 2],
  ["orders.status", { accepted_values: { values: "{{ var('statuses') }}" } }, 0],
  ["orders.line", { accepted_values: { values: ["01", 2] } }, 0],
  ["orders.id", { accepted_values: { values: [1], quote: false } }, 1],
  ["orders.amount", { accepted_values: { values: ["0", "10", 10.5, -1, 5, 7] } }, 0],
  ["orders.paid", { accepted_values: { values: [true, false] } }, 0],
  ["orders.paid", { accepted_values: { values: [true], quote: false } }, 1],
  ["orders.customer", { relationships: { to: customers, field: "id" } }, 2],
  [
    "orders.customer",
    { relationships: { to: "source('crm', 'people')", field: "id" } },
    0,
    "cap = 9",
  ],
  ["orders.customer", { relationships: { to: customers, field: "id + 6" } }, 4],

  ["orders", u("unique_combination_of_columns", { combination_of_columns: ["id", "line"] }), 3],
  ["orders", u("expression_is_true", { expression: "amount <= cap" }), 1],
  [
    "orders",
    u("expression_is_true", { expression: "id <= (select max(id) from {{ ref('customers') }})" }),
    0,
  ],
  ["orders.amount", u("expression_is_true", { expression: ">= {{ var('lowest', 3) }}" }), 1],
  ["orders.amount", u("accepted_range", { min_value: 0, max_value: 10 }), 2],
  ["orders.amount", u("accepted_range", { min_value: 0, max_value: 10, inclusive: false }), 4],
  ["orders.amount", u("accepted_range", { max_value: "cap" }), 1],
  ["orders.placed", u("accepted_range", { max_value: "'2024-01-31'" }), 2],
  ["orders.status", u("not_accepted_values", { values: ["lost"] }), 1],
  ["orders.code", u("not_empty_string"), 0, "id = 1"],
  [
    "orders.customer",
    u("relationships_where", { to: customers, field: "id", to_condition: "active" }),
    3,
  ],
  [
    "orders.customer",
    u("relationships_where", { to: customers, field: "id", from_condition: "cap > 0" }),
    1,
  ],
  ["customers.id", u("not_null_proportion", { at_least: 0.8 }), 0],
  ["customers.id", u("not_null_proportion", { at_least: 0.81 }), 1],
  ["customers.id", u("not_null_proportion", { at_least: 0.9 }), 0, "false"],
  [
    "customers.id",
    u("not_null_proportion", { at_least: 0.5, at_most: 0.9, group_by_columns: ["region"] }),
    2,
  ],
  ["orders.line", u("at_least_one", { group_by_columns: ["region"] }), 2],
  ["orders.id", u("not_constant"), 1, "region = 'eu'"],
  ["loads", u("recency", { field: "loaded", ...day }), 0, "kind = 'future'"],
  ["loads", u("recency", { field: "day", ...day }), 1],
  ["loads", u("recency", { field: "day", ...day, ignore_time_component: true }), 0],
  ["loads", u("recency", { field: "loaded", ...day, group_by_columns: ["kind"] }), 2],
  ["orders", u("equal_rowcount", { compare_model: customers }), 2],
  ["orders", u("equal_rowcount", { compare_model: customers }), 0, "id is not null"],
  ["orders", u("equal_rowcount", { compare_model: customers, group_by_columns: ["region"] }), 1],
  ["orders", u("fewer_rows_than", { compare_model: customers }), 2],
  ["copies", u("equality", { compare_model: customers }), 0],
  ["orders", u("equality", { compare_model: customers, compare_columns: ["id", "region"] }), 8],
  ["copies.id", u("cardinality_equality", { to: customers, field: "id" }), 2],
  ["periods", u("mutually_exclusive_ranges", ranges), 3],
  ["periods", u("mutually_exclusive_ranges", { ...ranges, gaps: "not_allowed" }), 4],
  [
    "periods",
    u("mutually_exclusive_ranges", {
      ...ranges,
      gaps: "required",
      zero_length_range_allowed: true,
    }),
    3,
  ],
  ["periods.low", u("sequential_values", { group_by_columns: ["who"] }), 3],

  ["orders.id", e("column_values_to_not_be_null", { row_condition: "cap = 9" }), 1],
  [
    "orders.line",
    e("column_values_to_be_null", { row_condition: "id = 2 or id = 1" }),
    1,
    "cap = 9",
  ],
  ["orders.id", e("column_values_to_be_unique"), 2],
  ["orders.amount", e("column_values_to_be_between", { min_value: -1, max_value: 10.5 }), 0],
  ["orders.amount", e("column_values_to_be_between", { min_value: -1, strictly: true }), 1],
  ["orders.status", e("column_values_to_be_in_set", { value_set: ["open", "paid", "it''s"] }), 4],
  ["orders.status", e("column_values_to_not_be_in_set", { value_set: ["lost"] }), 3],
  ["orders.status", e("column_distinct_values_to_be_in_set", { value_set: ["open", "paid"] }), 3],
  ["orders.code", e("column_values_to_match_regex", { regex: "AB-\\d" }), 1, "cap > 0"],
  [
    "orders.code",
    e("column_values_to_match_regex", { regex: "^AB-[[:digit:]]{1}$", flags: "i" }),
    2,
    "cap > 0",
  ],
  ["orders.code", e("column_values_to_not_match_regex", { regex: "\\d$" }), 4],
  ["orders.status", e("column_values_to_match_regex_list", { regex_list: ["^o", "d$"] }), 4],
  ["orders.status", e("column_values_to_match_like_pattern", { like_pattern: "%o%" }), 2],
  [
    "orders.status",
    e("column_values_to_not_match_like_pattern_list", {
      like_pattern_list: ["o%", "%t"],
      match_on: "all",
    }),
    4,
  ],
  [
    "orders.code",
    e("column_value_lengths_to_be_between", { min_value: 4, max_value: 5 }),
    1,
    "cap > 0",
  ],
  ["orders.status", e("column_value_lengths_to_equal", { value: 4 }), 0],
  [
    "orders",
    e("column_pair_values_A_to_be_greater_than_B", { column_A: "cap", column_B: "amount" }),
    2,
  ],
  ["orders", e("compound_columns_to_be_unique", { column_list: ["id", "line"] }), 2],
  [
    "orders",
    e("compound_columns_to_be_unique", {
      column_list: ["id", "line"],
      ignore_row_if: "any_value_is_missing",
    }),
    1,
  ],
  ["orders", e("table_row_count_to_be_between", { min_value: 7, max_value: 7 }), 0],
  ["orders", e("table_row_count_to_be_between", { min_value: 1 }), 1, "false"],
  ["orders", e("table_row_count_to_equal", { value: 3, group_by: ["region"] }), 2],
  ["orders.id", e("column_distinct_count_to_be_greater_than", { value: 2 }), 1],
  ["orders.line", e("column_max_to_be_between", { min_value: 3, group_by: ["region"] }), 1],
  ["orders.id", e("column_proportion_of_unique_values_to_be_between", { min_value: 0.5 }), 1],
  ["orders", e("table_row_count_to_equal_other_table", { compare_model: customers }), 1],
  [
    "orders",
    e("table_row_count_to_equal_other_table", {
      compare_model: customers,
      row_condition: "region = 'us'",
    }),
    0,
  ],
  [
    "copies",
    e("table_row_count_to_equal_other_table", {
      compare_model: customers,
      factor: 2,
      row_condition: "true",
      compare_row_condition: "active",
    }),
    0,
  ],
  [
    "copies",
    e("table_row_count_to_equal_other_table", { compare_model: customers, group_by: ["region"] }),
    3,
  ],
  ["loads.loaded", e("row_values_to_have_recent_data", day), 0],
  [
    "loads.loaded",
    e("row_values_to_have_recent_data", { ...day, row_condition: "kind <> 'new'" }),
    1,
  ],
  ["loads.day", e("row_values_to_have_recent_data", day), 1],
  ["orders.STATUS", e("column_to_exist"), 0],
];

/** Settings for a test that counts `n` failures, with the verdict that each gives. */
function atTheLimits(n) {
  return n === 0 ? [] : [
    [{ error_if: `>${n}` }, "warn"],
    [{ error_if: `>= ${n}`, warn_if: `>${n}` }, "fail"],
    ...n > 1 ? [[{ severity: "WARN", error_if: ">0", warn_if: `>${n}` }, "pass"]] : [],
  ];
}

const SINGULAR = {
  negative: ["select * from {{ ref('orders') }} where amount < {{ var('lowest') }}", "fail"],
  tolerated: [
    "{{ config(error_if='>3') }}\nselect * from {{ ref('orders') }} where status = 'lost'",
    "warn",
  ],
  capped: [
    "{{ config(error_if='>2', limit=2) }} select * from {{ source('crm', 'people') }}",
    "warn",
  ],
  braces: [
    "{# none #}select id from {{ ref('orders') }} where code in ('${x}', '{y}', '\\')",
    "pass",
  ],
  "gentle/by_folder": ["select * from {{ ref('orders') }}", "warn"],
};

const hours = (count) => ({ count, period: "hour" });

/** A source table's own freshness, and its verdict. Its source warns after 4 hours and fails after 48. */
const FRESHNESS = {
  inherited: [{ filter: "kind <> 'future'" }, "warn"],
  relaxed: [{ filter: "kind = 'new'", warn_after: hours(6) }, "pass"],
  stale: [{ filter: "kind = 'old'", warn_after: hours(6) }, "fail"],
  lenient: [{ filter: "kind = 'old'", error_after: null }, "warn"],
  ahead: [{ filter: "kind = 'future'" }, "pass"],
  nothing: [{ filter: "false" }, "fail"],
};

/**
 * Each case has a model of its own. `verdicts` has its plain test under the model's name, and every
 * other test under its own. `data` is the sample data for the imported project.
 */
export function dbtCases({ withPackages }) {
  const [files, data, verdicts, models] = [{}, {}, {}, []];
  const addTable = (name, seed) => data[`data/${name}.csv`] = SEEDS[seed];
  for (const [seed, csv] of Object.entries(SEEDS)) {
    files[`seeds/${seed}.csv`] = csv;
    addTable(seed, seed);
  }

  TESTS.forEach(([subject, test, failures, where], index) => {
    const [macro, args] = typeof test === "string" ? [test, {}] : Object.entries(test)[0];
    if (macro.includes(".") && !withPackages) return;
    const [seed, column] = subject.split(".");
    const model = `case${String(index).padStart(2, "0")}`;
    verdicts[model] = failures > 0 ? "fail" : "pass";
    const tests = [{ [macro]: { arguments: args, config: { where } } }];
    atTheLimits(failures).forEach(([config, verdict], index) => {
      const name = `${model}_limit${index}`;
      verdicts[name] = verdict;
      tests.push({ [macro]: { name, ...args, config: { ...config, where } } });
    });
    const columns = [{ name: column, quote: column?.includes(" "), data_tests: tests }];
    models.push(column ? { name: model, columns } : { name: model, tests });
    files[`models/${model}.sql`] = `select * from {{ ref('${seed}') }}`;
    addTable(model, seed);
  });

  for (const [path, [sql, verdict]] of Object.entries(SINGULAR)) {
    files[`tests/${path}.sql`] = sql;
    verdicts[path.split("/").at(-1)] = verdict;
  }
  const tables = Object.entries(FRESHNESS).map(([name, [freshness, verdict]]) => {
    verdicts[`${name}_freshness`] = verdict;
    return { name, identifier: "loads", config: { freshness } };
  });
  const freshness = { warn_after: hours(4), error_after: hours(48) };

  files["models/schema.yml"] = {
    models,
    sources: [
      { name: "crm", schema: "main", tables: [{ name: "people", identifier: "customers" }] },
      { name: "feeds", schema: "main", config: { loaded_at_field: "loaded", freshness }, tables },
    ],
  };
  files["dbt_project.yml"] = {
    name: "shop",
    profile: "shop",
    flags: { send_anonymous_usage_stats: false },
    vars: {
      "lowest": 0,
      "statuses": ["open", "paid", "lost", "it''s"],
      "dbt_date:time_zone": "UTC",
    },
    data_tests: { shop: { gentle: { "+severity": "warn" } } },
  };
  files["profiles.yml"] = {
    shop: { target: "dev", outputs: { dev: { type: "duckdb", path: "shop.duckdb" } } },
  };
  return { files, data, verdicts };
}

const ORDER = ["pass", "warn", "fail", "error"];

/** The worst status of the results that belong to each of the `expected` names. */
export function verdictsOf(results, expected) {
  const names = Object.keys(expected).sort((a, b) => b.length - a.length);
  const verdicts = {};
  for (const { name, violated, ...result } of results) {
    const onlyWarns = violated?.length > 0 && violated.every((each) => each.action === "warn");
    const status = onlyWarns ? "warn" : result.status;
    const key = names.find((each) => name.includes(each)) ?? name;
    if (ORDER.indexOf(status) > ORDER.indexOf(verdicts[key])) verdicts[key] = status;
  }
  return verdicts;
}
