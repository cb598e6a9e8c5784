// The JSON Schema that editors use to complete and check flowgroup files.
import { FLOWGROUP_KEYS, LHP_ACTIONS } from "../resolve/drafts.ts";
import { z } from "./fields.ts";
import { testSchemas } from "./schema.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const SCALAR: Schema = { anyOf: [{ type: "string" }, { type: "number" }, { type: "boolean" }] };
/** A token, variable or template parameter may stand for any value. */
const PLACEHOLDER: Schema = { type: "string", pattern: "\\{.+\\}" };

export function jsonSchema(): Schema {
  const tests = Object.entries(testSchemas).map(([type, schema]): Schema => ({
    if: { properties: { test_type: { pattern: anyCase([type]) } }, required: ["test_type"] },
    then: {
      ...asWritten(z.toJSONSchema(schema, { target: "draft-7" })),
      ...type === "range"
        ? { anyOf: [{ required: ["min_value"] }, { required: ["max_value"] }] }
        : {},
    },
  }));
  const action: Schema = {
    type: "object",
    required: ["name", "type"],
    properties: { type: keywords(["test", ...LHP_ACTIONS.map(String)]) },
    if: { properties: { type: { pattern: anyCase(["test"]) } } },
    then: {
      required: ["test_type"],
      properties: { test_type: keywords(Object.keys(testSchemas)) },
      allOf: tests,
    },
  };
  const flowgroup: Schema = {
    type: "object",
    properties: {
      ...Object.fromEntries(FLOWGROUP_KEYS.map((key) => [key, {}])),
      pipeline: { ...SCALAR, description: "The pipeline that runs the tests." },
      flowgroup: {
        ...SCALAR,
        description: "The flowgroup's name, which names the generated file.",
      },
      actions: { type: "array", items: { $ref: "#/definitions/action" } },
      flowgroups: { type: "array", items: { $ref: "#/definitions/flowgroup" } },
    },
    // Other keys may hold anchors or be LHP's, so a misspelt one shows as a missing one.
    anyOf: [
      ["flowgroup", "actions"],
      ["flowgroup", "use_template"],
      ["flowgroup", "template_parameters"],
      ["flowgroups"],
      ["use_blueprint"],
      ["blueprint"],
    ]
      .map((required) => ({ required })),
  };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Plumbline flowgroup",
    allOf: [{ $ref: "#/definitions/flowgroup" }],
    definitions: { flowgroup, action },
  };
}

/** Widens the schema of the model to the ways in which YAML may spell it. */
function asWritten(schema: Schema): Schema {
  const { properties, items } = schema;
  if (properties) {
    const members = Object.entries(properties) as [string, Schema][];
    const required = members.filter(([key, member]) =>
      schema.required?.includes(key) && !("default" in member)
    ).map(([key]) => key);
    const widened = members.map(([key, member]) => {
      const forms = [asWritten(member), ...required.includes(key) ? [] : [{ type: "null" }]];
      return [key, {
        description: member.description,
        default: member.default || undefined,
        anyOf: forms,
      }];
    });
    return {
      type: "object",
      required,
      properties: Object.fromEntries(widened),
      additionalProperties: false,
    };
  }
  if (schema.const || schema.enum) return keywords((schema.enum ?? [schema.const]).map(String));
  if (schema.type === "string") return SCALAR;
  if (Array.isArray(items)) {
    return { anyOf: [{ type: "array", items: SCALAR, minItems: 2, maxItems: 2 }, PLACEHOLDER] };
  }
  if (typeof items === "object") {
    return {
      anyOf: [
        { type: "array", items: asWritten(items), minItems: 1 },
        items.properties ? PLACEHOLDER : SCALAR,
      ],
    };
  }
  return { anyOf: [schema, PLACEHOLDER] };
}

function keywords(words: string[]): Schema {
  return { anyOf: [{ enum: words }, { type: "string", pattern: anyCase(words) }, PLACEHOLDER] };
}

function anyCase(words: string[]): string {
  const pattern = words.join("|").replace(
    /[a-z]/g,
    (letter) => `[${letter}${letter.toUpperCase()}]`,
  );
  return `^(${pattern})$`;
}
