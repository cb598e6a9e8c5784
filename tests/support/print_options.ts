// Prints the builders' options from the schema. Run as a script, it rewrites their file.
// A mapped type could rename the model's fields too, but editors would lose their descriptions.
import { camelCase } from "../../dsl/builders/spelling.ts";
import { everyTest } from "../../dsl/model/common_fields.ts";
import { z } from "../../dsl/model/fields.ts";
import { fieldsOf } from "../../dsl/model/kinds.ts";
import { testSchemas } from "../../dsl/model/schema.ts";

export const optionsFile = new URL("../../dsl/builders/fields.gen.ts", import.meta.url);

export function printOptions() {
  const interfaces = new Map();

  const declare = (name, schema, kinds, keys, base = "") => {
    const members = keys.map((key) => {
      const member = schema.properties[key];
      const isNeeded = schema.required.includes(key) && !("default" in member) &&
        !(name === "TestOptions" && key === "name");
      const text = member.description.replace(/`[a-z_]+`/g, camelCase) +
        (member.default && !member.description.includes("Default")
          ? ` Default: ${member.default}.`
          : "");
      const type = typeOf(key, member, kinds.get(key));
      return `  /** ${text} */\n  readonly ${camelCase(key)}${isNeeded ? "" : "?"}: ${type};\n`;
    }).join("");
    const rows = ["Row", "Other"].filter((row) => new RegExp(`<${row}\\b`).test(members));
    const parameters = rows.length ? `<${rows.map((row) => `${row} = AnyRow`).join(", ")}>` : "";
    const parent = base && ` extends ${base}<${rows.join(" | ")}>`;
    interfaces.set(
      name,
      `/** ${schema.description} */\nexport interface ${name}${parameters}${parent} {\n${members}}\n`,
    );
    return rows.length ? `NoInfer<${name}<Row>>` : name;
  };

  const typeOf = (key, schema, { holds, isList, isOfReference, isUnread, entry }) => {
    const list = (item) => isList ? `readonly ${item}[]` : item;
    if (schema.enum) return "Action";
    if (schema.type === "boolean") return "boolean | Token";
    switch (holds) {
      case "table":
        if (isUnread) return isList ? list("Source<unknown>") : "string";
        if (isList) return "readonly [Source<Row>, Source<Other>]";
        return key === "source" ? "Source<Row>" : "Source<Other>";
      case "column":
        return `NoInfer<Column${isList ? "s" : ""}<${isOfReference ? "Other" : "Row"}>>`;
      case "entries":
        return list(
          declare(`${schema.items.title}Options`, schema.items, entry, [...entry.keys()]),
        );
      case "data":
        return "Readonly<Record<string, readonly CaseRow<Row>[]>>";
      case "literal":
        return isList ? list("ListedValue") : "string | RegExp | WithTokens";
      case "scalar":
        if (schema.type === "integer") return "number | Token";
        return schema.anyOf ? "Amount" : "string | number | bigint";
      default:
        return list("string");
    }
  };

  const shared = ["name", ...Object.keys(everyTest)];
  for (const [type, definition] of Object.entries(testSchemas)) {
    const [schema, kinds] = [z.toJSONSchema(definition), fieldsOf(type)];
    declare("TestOptions", { ...schema, description: "The options of every test." }, kinds, shared);
    const own = [...kinds.keys()].filter((key) => ![...shared, "type", "test_type"].includes(key));
    declare(camelCase(`_${type}_fields`), schema, kinds, own, "TestOptions");
  }
  return [
    `// Generated from the model's schema by \`deno task model\`. Do not edit.
// deno-fmt-ignore-file
import type { Action, Amount, Token } from "./options.ts";
import type { AnyRow, CaseRow, Column, Columns, Source } from "./rows.ts";
import type { ListedValue, WithTokens } from "./values.ts";
`,
    ...interfaces.values(),
  ].join("\n");
}

if (import.meta.main) Deno.writeTextFileSync(optionsFile, printOptions());
