// A contract with a table for each rule, and the verdict that datacontract-cli gives it.

const hoursAgo = (hours) =>
  new Date(Date.now() - hours * 3.6e6).toJSON().slice(0, 19).replace("T", " ");

const CSV = `id,line,status,amount,day,loaded
1,1,open,0,2024-01-01,${hoursAgo(5)}
1,2,paid,10,2024-01-31,${hoursAgo(60)}
1,3,n/a,2.5,,
2,,lost,,2024-01-15,
2,,,5,2024-01-15,
,,,5,2024-01-15,
,4,open,5,2024-01-15,
3,5,open,5,2024-01-15,
`;
const TYPES = {
  id: "integer",
  line: "integer",
  status: "string",
  amount: "number",
  day: "date",
  loaded: "timestamp",
};

const options = (logicalTypeOptions) => ({ logicalTypeOptions });
const rule = (fields) => ({ quality: [fields] });
const nulls = (fields) => rule({ metric: "nullValues", ...fields });
const sql = (query, fields) => rule({ type: "sql", query, ...fields });
const valid = { metric: "invalidValues", arguments: { validValues: ["open", "paid"] } };
const missing = { metric: "missingValues", arguments: { missingValues: ["n/a", null] } };

/** The properties that a rule stands on, if any, the rule, and its verdict. */
const RULES = [
  ["id", { required: true }, "fail"],
  ["id", { unique: true }, "fail"],
  ["line", { unique: true }, "pass"],
  ["line", { primaryKey: true }, "fail"],
  ["id line", { primaryKey: true }, "fail"],
  ["amount", options({ minimum: 0, maximum: 10 }), "pass"],
  ["amount", options({ maximum: 9.99 }), "fail"],
  ["amount", options({ exclusiveMinimum: 0 }), "fail"],
  ["amount", options({ exclusiveMaximum: 10.1 }), "pass"],
  ["day", options({ minimum: "2024-01-01", maximum: "2024-01-31" }), "pass"],
  ["day", options({ exclusiveMaximum: "2024-01-31" }), "fail"],
  ["status", options({ minLength: 3, maxLength: 4 }), "pass"],
  ["status", options({ minLength: 4 }), "fail"],
  ["status", options({ pattern: "[oa]" }), "pass"],
  ["status", options({ pattern: "^[a-z]{3,4}$" }), "fail"],
  ["status", { enum: ["open", "paid", "lost", "n/a"].map((value) => ({ value })) }, "pass"],
  ["status", { enum: [{ value: "open" }] }, "fail"],
  ["id", { relationships: [{ to: "parent.line" }] }, "pass"],
  ["line", { relationships: [{ to: "parent.id" }] }, "fail"],
  [
    "",
    { relationships: [{ from: ["self.id", "self.line"], to: ["parent.id", "parent.line"] }] },
    "pass",
  ],
  [
    "",
    { relationships: [{ from: ["self.id", "self.line"], to: ["parent.line", "parent.id"] }] },
    "fail",
  ],
  ["id", nulls({ mustBe: 0 }), "fail"],
  ["id", nulls({ mustBe: 0, severity: "info" }), "warn"],
  ["id", nulls({ mustBe: 2 }), "pass"],
  ["id", nulls({ mustBe: 3 }), "fail"],
  ["id", nulls({ mustBeLessThan: 2 }), "fail"],
  ["id", nulls({ mustBeLessThan: 3 }), "pass"],
  ["id", nulls({ mustBeLessOrEqualTo: 25, unit: "percent" }), "pass"],
  ["id", nulls({ mustBeLessOrEqualTo: 24.9, unit: "percent" }), "fail"],
  ["id", nulls({ mustBeLessThan: 25, unit: "percent" }), "fail"],
  ["id", nulls({ mustBeBetween: [0, 2] }), "pass"],
  ["id", nulls({ mustNotBeBetween: [2, 5], severity: "low" }), "warn"],
  ["status", rule({ ...missing, mustBeLessOrEqualTo: 3 }), "pass"],
  ["status", rule({ ...missing, mustBeLessThan: 3 }), "fail"],
  ["status", rule({ ...valid, mustBeLessOrEqualTo: 25, unit: "percent" }), "pass"],
  ["status", rule({ ...valid, mustBeLessThan: 2 }), "fail"],
  [
    "status",
    rule({ ...valid, arguments: { ...valid.arguments, pattern: "n$" }, mustBe: 3 }),
    "pass",
  ],
  ["id", rule({ metric: "duplicateValues", mustBeLessOrEqualTo: 2 }), "pass"],
  ["id", rule({ metric: "duplicateValues", mustBe: 2 }), "pass"],
  ["id", rule({ metric: "duplicateValues", mustBeLessThan: 2 }), "fail"],
  [
    "",
    rule({ metric: "duplicateValues", arguments: { properties: ["id", "line"] }, mustBe: 0 }),
    "pass",
  ],
  ["", rule({ metric: "rowCount", mustBeGreaterThan: 8 }), "fail"],
  ["", rule({ metric: "rowCount", mustBeGreaterOrEqualTo: 8 }), "pass"],
  ["", rule({ metric: "rowCount", mustNotBe: 8 }), "fail"],
  ["amount", sql("SELECT max({property}) FROM {object};", { mustBe: 10 }), "pass"],
  ["amount", sql("SELECT sum(${column}) FROM ${table}", { mustBeLessThan: 32.5 }), "fail"],
  ["", sql("SELECT max(id) FROM {model} WHERE id > 9", { mustBeLessThan: 5 }), "fail"],
  ["", sql(`SELECT count(*) FROM {object} WHERE lower("status") = 'open'`, { mustBe: 3 }), "pass"],
  ["", sql("WITH t AS (SELECT * FROM {object}) SELECT count(*) FROM t", { mustBe: 8 }), "pass"],
  ["loaded", { sla: { property: "freshness", value: 6, unit: "h" } }, "pass"],
  ["loaded", { sla: { property: "freshness", value: 240, unit: "m" } }, "fail"],
  ["loaded", { sla: { property: "retention", value: "P2DT13H" } }, "pass"],
  ["loaded", { sla: { property: "retention", value: 2, unit: "d" } }, "fail"],
];

export function odcsCases() {
  const [data, verdicts, slaProperties] = [{}, {}, []];
  const table = (name, columns, { sla, ...fields }, verdict) => {
    data[`data/${name}.csv`] = CSV;
    verdicts[name] = verdict;
    if (sla) slaProperties.push({ ...sla, element: `${name}.${columns}` });
    const properties = (columns || "id line status").split(" ")
      .map((name) => ({ name, logicalType: TYPES[name], ...columns && fields }));
    const own = JSON.parse(JSON.stringify(columns ? {} : fields).replaceAll("self.", `${name}.`));
    return { name, properties, ...own };
  };
  const schema = [
    table("parent", "", {}, "pass"),
    ...RULES.map((each, index) => table(`case${String(index).padStart(2, "0")}`, ...each)),
  ];
  const servers = [{ server: "here", type: "local", format: "csv", path: "data/{model}.csv" }];
  const heading = {
    apiVersion: "v3.2.0",
    kind: "DataContract",
    id: "shop",
    version: "1",
    status: "active",
  };
  return { contract: { ...heading, servers, schema, slaProperties }, data, verdicts };
}
