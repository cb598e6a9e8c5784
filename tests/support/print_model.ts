// Prints dsl/model.gen.ts from the schema. Run as a script, it rewrites that file.
import { z } from "../../dsl/model/fields.ts";
import { testSchemas } from "../../dsl/model/schema.ts";

export const modelFile = new URL("../../dsl/model/model.gen.ts", import.meta.url);

export function printModel() {
  const interfaces = new Map();
  const declare = (name, schema) => {
    const members = Object.entries(schema.properties).map(([key, member]) => {
      const mark = schema.required.includes(key) ? "" : "?";
      return `  /** ${member.description} */\n  ${key}${mark}: ${typeOf(member)};\n`;
    });
    interfaces.set(
      name,
      `/** ${schema.description} */\nexport interface ${name} {\n${members.join("")}}\n`,
    );
    return name;
  };
  const typeOf = (schema) => {
    if (schema.title) return declare(schema.title, schema);
    if (schema.const) return JSON.stringify(schema.const);
    if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
    if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
    if (Array.isArray(schema.type)) return schema.type.join(" | ");
    if (schema.propertyNames) return `Record<string, ${typeOf(schema.additionalProperties)}>`;
    if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
    if (schema.items) return `${typeOf(schema.items).replace(/.* \| .*/, "($&)")}[]`;
    return schema.type === "integer" ? "number" : schema.type ?? "unknown";
  };
  const names = Object.entries(testSchemas).map(([type, schema]) =>
    declare(
      `${type}_test`.replace(/(?:^|_)(.)/g, (_, first) => first.toUpperCase()),
      z.toJSONSchema(schema),
    )
  );
  return [
    "// Generated from schema.ts by `deno task model`. Do not edit.\n",
    `/** A validated test of any type. */\nexport type DataTest =\n  | ${names.join("\n  | ")};\n`,
    ...interfaces.values(),
  ].join("\n");
}

if (import.meta.main) Deno.writeTextFileSync(modelFile, printModel());
