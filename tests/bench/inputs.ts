// Inputs of any size for the commands that have no peer.
import { writeYaml } from "../../dsl/source/yaml.ts";
import { projectOf, times } from "./projects.ts";

/** Ten tests for each model. */
export function dbtProject(tests) {
  const files = times(Math.ceil(tests / 10), (index) => {
    const name = `model_${index}`;
    const parent = { to: `ref('model_${Math.floor(index / 2)}')`, field: "id" };
    const amount = { "dbt_utils.accepted_range": { min_value: 0, config: { severity: "warn" } } };
    const columns = Object.entries({
      id: ["unique", "not_null"],
      parent_id: ["not_null", { relationships: parent }],
      status: ["not_null", { accepted_values: { values: ["open", "paid"] } }],
      amount: [amount, { not_null: { config: { where: "status = 'paid'" } } }],
      day: ["not_null"],
    }).map(([name, data_tests]) => ({ name, description: `The ${name}.`, data_tests }));
    const data_tests = [{
      "dbt_utils.expression_is_true": { expression: `amount < ${index + 9}` },
    }];
    return [
      [`models/${name}.sql`, "select * from raw.events"],
      [`models/${name}.yml`, writeYaml([{ version: 2, models: [{ name, columns, data_tests }] }])],
    ];
  });
  return { "dbt_project.yml": "name: shop\nprofile: shop\n", ...Object.fromEntries(files.flat()) };
}

export function odcsContract(tables) {
  const schema = times(tables, (index) => ({
    name: `table_${index}`,
    properties: [
      { name: "id", logicalType: "integer", physicalType: "bigint", primaryKey: true },
      { name: "code", logicalType: "string", unique: true, logicalTypeOptions: { pattern: "^C" } },
      { name: "amount", logicalType: "number", required: true, logicalTypeOptions: { minimum: 0 } },
    ],
    quality: [{ metric: "rowCount", mustBeGreaterThan: index }],
  }));
  const head = { apiVersion: "v3.1.0", kind: "DataContract", id: "shop", version: "1.0.0" };
  return { "shop.yaml": writeYaml([{ ...head, status: "active", schema }]) };
}

/** Ten passing tests for each table of 100 rows. With `hasCases`, each test has a case. */
export function smallTablesProject(tests, { hasCases = false } = {}) {
  const content = (group, size) => {
    const source = `t${group}`;
    const actions = times(size, (index) => {
      const bound = group + index + 100;
      const expectations = [{ name: "small", expression: `amount + id < ${bound * 2}` }];
      const [fields, rows] = [
        [{ test_type: "uniqueness", columns: ["id"] }, [{ id: bound }, { id: bound }]],
        [{ test_type: "completeness", required_columns: ["status"] }, [{ status: null }]],
        [{ test_type: "range", column: "amount", max_value: bound }, [{ amount: bound + 1 }]],
        [{ test_type: "accepted_values", column: "status", values: ["open"] }, [{ status: "x" }]],
        [{ test_type: "custom_expectations", expectations }, [{ id: bound, amount: bound }]],
      ][index % 5];
      const cases = [{ name: "one violation", given: { [source]: rows }, violations: 1 }];
      return {
        name: `${source}_${index}`,
        type: "test",
        source,
        ...fields,
        ...hasCases && { cases },
      };
    });
    return { actions };
  };
  const csv = `id,status,amount\n${times(100, (id) => `${id},open,${id % 50}.25\n`).join("")}`;
  const data = times(Math.ceil(tests / 10), (group) => [`data/t${group}.csv`, csv]);
  return { ...projectOf(tests, content), ...Object.fromEntries(data) };
}

/** Tables of 20 columns, ten to a module, each of which refers to its module's first. */
export function typedTables(tables) {
  const table = (index) =>
    `const t${index} = table("lake.silver.t${index}", {
  id: column.bigint().key(),
  parent: column.bigint()${index % 10 ? `.references(t${index - index % 10}, "id")` : ""},
${
      times(6, (n) =>
        `  status${index}_${n}: column.string().required().values(["open", "paid"]),
  amount${n}: column.decimal(12, 2).min(0),
  day${n}: column.date(),`).join("\n")
    }
});`;
  const module = (indexes) =>
    `import { column, flowgroup, table } from "@plumbline/plumbline";
${indexes.map(table).join("\n")}
export default flowgroup({ pipeline: "p", flowgroup: "f${indexes[0]}", tables: [t${
      indexes.join(", t")
    }] });\n`;
  const modules = Map.groupBy(times(tables, Number), (index) => `f${Math.floor(index / 10)}.ts`);
  return Object.fromEntries([...modules].map(([file, indexes]) => [file, module(indexes)]));
}

/** A long list, and then more nesting than is allowed. */
export function overDeepProject(kilobytes) {
  const list = "- 1\n".repeat(kilobytes * 250);
  return { "pipelines/a.yaml": `${list}- ${"[".repeat(5000)}${"]".repeat(5000)}\n` };
}
