// Random tests on random small tables, each with its violations as plain JavaScript counts them.
import { Random } from "./random.ts";

const TYPES = { id: "bigint", n: "int", s: "string", g: "string" };
const FILTERS = [
  [undefined, () => true],
  ["g = 'a'", ({ g }) => g === "a"],
  ["n > 1 OR s IS NULL -- why", ({ n, s }) => n > 1 || s === null],
];

const sizesOf = (rows, key) => [...Map.groupBy(rows, key).values()];
const counting = (isBroken) => (rows) => rows.filter(isBroken).length;

/** For each type its fields, and how to count its violations. */
function kinds(random, parent) {
  const allow_nulls = random.pick([true, false]);
  const value = (column, isWrong) =>
    counting((row) => row[column] === null ? !allow_nulls : isWrong(row[column]));
  const bound = random.pick([1, 1.5, 3]);
  const repeated = (rows) =>
    sizesOf(rows.filter(({ n }) => !allow_nulls || n !== null), ({ n }) => n).filter(({ length }) =>
      length > 1
    );
  const holds = (column, isRight) => (row) =>
    row[column] === null ? allow_nulls : isRight(row[column]);
  const expectations = [
    { name: "small", expression: "n < 4" },
    { name: "short", expression: "length(s) = 1", on_violation: "warn" },
  ];
  const breaksOne = counting((row) =>
    !holds("n", (n) => n < 4)(row) || !holds("s", (s) => s.length === 1)(row)
  );
  const copies = (rows, n) => rows.filter((row) => row.n === n).length;
  return {
    completeness: [
      { required_columns: ["n", "s"] },
      counting(({ n, s }) => n === null || s === null),
    ],
    range: [
      { column: "n", min_value: bound, max_value: 4, allow_nulls },
      value("n", (n) => n < bound || n > 4),
    ],
    accepted_values: random.pick([
      [{ column: "n", values: [1, 2.5, 3], allow_nulls }, value("n", (n) => n !== 1 && n !== 3)],
      [{ column: "s", values: [1, "x"], allow_nulls }, value("s", (s) => s !== "1" && s !== "x")],
    ]),
    matches: [{ column: "s", pattern: "^[0-9]$", allow_nulls }, value("s", (s) => !/^\d$/.test(s))],
    referential_integrity: random.pick(["n", "s"].map((column) => [
      { reference: parent.name, source_columns: [column], reference_columns: ["n"], allow_nulls },
      value(column, (key) => !parent.rows.some(({ n }) => String(n) === String(key))),
    ])),
    uniqueness: [
      { columns: ["n"], allow_nulls },
      (rows) => repeated(rows).length,
      (rows) => repeated(rows).flat().length,
    ],
    custom_expectations: [{ expectations, allow_nulls }, breaksOne],
    same_rows: [
      { reference: parent.name, columns: ["n"] },
      (rows) =>
        [null, 0, 1, 2, 3, 4, 5].reduce(
          (sum, n) => sum + Math.abs(copies(rows, n) - copies(parent.rows, n)),
          0,
        ),
    ],
    no_overlap: [
      { start_column: "id", end_column: "n", group_by: ["g"] },
      (rows) =>
        rows.filter((row) =>
          rows.some(({ id, n, g }) => g === row.g && id < row.id && (n === null || row.id < n))
        ).length,
    ],
  };
}

function randomTable(random, name, size) {
  const rows = random.several((id) => ({
    id,
    n: random.pick([null, 0, 1, 2, 3, 4, 5]),
    s: random.pick([null, "1", "2", "03", "x"]),
    g: random.pick(["a", "a", "b", null]),
  }), size);
  const cell = (value, type) =>
    `cast(${typeof value === "string" ? `'${value}'` : value} AS ${type})`;
  const tuple = (row) =>
    `(${Object.entries(TYPES).map(([key, type]) => cell(row[key] ?? null, type))})`;
  const query = `SELECT * FROM VALUES ${[...rows, {}].map(tuple)} AS t(${
    Object.keys(TYPES)
  }) WHERE id IS NOT NULL`;
  return { name, rows, query };
}

/** `declared` are the same tables' declarations, which must change no verdict. */
export function randomSuite(seed, testsEach = 12) {
  const random = new Random(seed);
  const [parent, ...sources] = [4, 0, 3, 9].map((size, index) =>
    randomTable(random, `spark_catalog.seed${seed}.t${index}`, size)
  );
  const cases = sources.flatMap(({ name: source, rows }, table) =>
    random.several((index) => {
      const [test_type, [fields, count, weigh = count]] = random.pick(
        Object.entries(kinds(random, parent)),
      );
      const [filter, isChecked] = random.pick(FILTERS);
      const limits = random.pick([{}, {}, { max_violations: 2 }, { max_violations: "50%" }, {
        max_violations: 5,
        warn_above: "25%",
      }]);
      const checked = rows.filter(isChecked);
      const exceeds = (limit) =>
        typeof limit === "number"
          ? count(checked) > limit
          : weigh(checked) * 100 > checked.length * parseFloat(limit);
      const name = `seed${seed}_${table}_${index}`;
      const on_violation = random.pick(["fail", "warn", "drop"]);
      return {
        name,
        action: {
          name,
          test_id: name,
          type: "test",
          test_type,
          source,
          filter,
          on_violation,
          ...limits,
          ...fields,
        },
        expect: [limits.max_violations ?? 0, limits.warn_above ?? Infinity].some(exceeds)
          ? "fail"
          : "pass",
        violations: count(checked),
        checked: checked.length,
      };
    }, testsEach)
  );
  const tables = [parent, ...sources];
  return {
    cases,
    tables: tables.map(({ name, query }) => ({ table: name, query })),
    declared: tables.map(({ name }, index) => ({
      name,
      key: "id",
      columns: TYPES,
      tags: `t${index}`,
    })),
  };
}
