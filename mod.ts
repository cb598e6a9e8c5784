/**
 * Data tests as code for Databricks Lakeflow: typed builders, the model that they share with YAML,
 * and the generator of Lakeflow Python.
 *
 * ```ts
 * import { flowgroup, generate, table, uniqueness } from "@plumbline/plumbline";
 *
 * const orders = table<{ order_id: number }>("main.silver.orders");
 * const actions = [uniqueness({ source: orders, columns: ["order_id"] }).onViolation("warn")];
 * const [file] = generate([flowgroup({ pipeline: "quality", flowgroup: "orders", actions })]);
 * console.log(file.text);
 * ```
 *
 * @module
 */
export type { TestBuilder } from "./dsl/builders/builder.ts";
export * from "./dsl/builders/builders.ts";
export * from "./dsl/builders/column.ts";
export type * from "./dsl/builders/fields.gen.ts";
export type * from "./dsl/builders/fit.ts";
export type * from "./dsl/builders/helper_options.ts";
export type * from "./dsl/builders/options.ts";
export type * from "./dsl/builders/rows.ts";
export * from "./dsl/builders/table.ts";
export {
  type ListedValue,
  sqlName,
  sqlValue,
  type Value,
  type WithTokens,
  withTokens,
} from "./dsl/builders/values.ts";
export {
  DefinitionError,
  type Diagnostic,
  type Note,
  type Place,
} from "./dsl/source/diagnostic.ts";
export { flowgroup, type FlowgroupDefinition } from "./dsl/builders/flowgroup.ts";
export type * from "./dsl/model/model.gen.ts";
export { parseFlowgroups, type ParseOptions, parseYaml } from "./dsl/resolve/parse.ts";
export type * from "./dsl/model/flowgroup.ts";
export { generate } from "./generators/generate.ts";
export type { GeneratedFile } from "./generators/lakeflow/flowgroup_file.ts";
