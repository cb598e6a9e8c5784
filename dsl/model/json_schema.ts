// The JSON Schema that editors use to complete and check flowgroup files.
import { FLOWGROUP_KEYS, LHP_ACTIONS } from "../resolve/drafts.ts";
import { claimName } from "../sql/names.ts";
import { COLUMN_KEYS, TABLE_KEYS } from "../tables/keys.ts";
import { bounds } from "./common_fields.ts";
import * as field from "./fields.ts";
import { z } from "./fields.ts";
import type { Layout } from "./flowgroup.ts";
import { fieldsOf } from "./kinds.ts";
import { TEST_TYPES, testSchemas, type TestTypeName } from "./schema.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const SCALAR: Schema = { anyOf: [{ type: "string" }, { type: "number" }, { type: "boolean" }] };
/** A token, variable or template parameter may stand for any value. */
const PLACEHOLDER: Schema = { type: "string", pattern: "\\{.+\\}" };
const COMMON_TYPES = "string bigint int double decimal(12,2) boolean date timestamp".split(" ");

export function jsonSchema(): Schema {
  const shared = new Definitions();
  const action: Schema = {
    type: "object",
    required: ["name", "type"],
    properties: { type: keywords(["test", ...LHP_ACTIONS.map(String)]) },
    if: { properties: { type: { pattern: anyCase(["test"]) } } },
    then: anyTest(testOf, shared),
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
      layout: {
        ...keywords(["per_test", "per_table"] satisfies Layout[]),
        description: "How tests become datasets. It never changes a verdict.",
      },
      tables: { type: "array", items: { $ref: "#/definitions/table" } },
      actions: { type: "array", items: { $ref: "#/definitions/action" } },
      flowgroups: { type: "array", items: { $ref: "#/definitions/flowgroup" } },
    },
    // Other keys may hold anchors or be LHP's, so a misspelt one shows as a missing one.
    anyOf: [
      ...["actions", "tables", "use_template", "template_parameters"]
        .map((key) => ({ required: ["flowgroup", key] })),
      ...["flowgroups", "use_blueprint", "blueprint"].map((key) => ({ required: [key] })),
    ],
  };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Plumbline flowgroup",
    allOf: [{ $ref: "#/definitions/flowgroup" }],
    definitions: { flowgroup, action, table: table(shared), ...shared.schemas },
  };
}

/** Most fields belong to many test types, and are written out once. */
class Definitions {
  readonly schemas: Record<string, Schema> = {};
  private readonly names = new Map<string, string>();
  private readonly taken = new Set<string>();

  referringTo({ properties = {}, ...rest }: Schema): Schema {
    const references = Object.entries(properties).map(([key, schema]) => {
      const text = JSON.stringify(schema);
      const name = this.names.get(text) ?? claimName(key, this.taken);
      this.names.set(text, name);
      this.schemas[name] = schema as Schema;
      return [key, { $ref: `#/definitions/${name}` }];
    });
    return { ...rest, properties: Object.fromEntries(references) };
  }
}

function table(shared: Definitions): Schema {
  const [flag, tags] = [ofKind(field.flag), ofKind(field.listOf(field.text))];
  const on_violation = ofKind(field.action);
  const type: Schema = { type: "string", examples: COMMON_TYPES };
  const column = mappingOf(COLUMN_KEYS, {
    type,
    required: flag,
    unique: flag,
    references: { type: "string" },
    values: ofKind(field.values),
    pattern: SCALAR,
    min: SCALAR,
    max: SCALAR,
    on_violation,
    tags,
    description: SCALAR,
  });
  const test: Schema = {
    if: { type: "string" },
    then: keywords(TEST_TYPES),
    else: anyTest(testUnderTable, shared),
  };
  return {
    ...mappingOf(TABLE_KEYS, {
      name: SCALAR,
      description: SCALAR,
      key: ofKind(field.columns),
      on_violation,
      tags,
      store_failures: flag,
      columns: { type: "object", additionalProperties: { anyOf: [type, column] } },
      checks: { type: "object", additionalProperties: SCALAR },
      tests: { anyOf: [{ type: "array", items: test }, PLACEHOLDER] },
    }),
    required: ["name"],
  };
}

function mappingOf<Key extends string>(
  descriptions: Readonly<Record<Key, string>>,
  schemas: NoInfer<Record<Key, Schema>>,
): Schema {
  const properties = (Object.keys(descriptions) as Key[])
    .map((key) => [key, { description: descriptions[key], ...schemas[key] }]);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
}

function anyTest(schemaOf: (type: TestTypeName) => Schema, shared: Definitions): Schema {
  return {
    type: "object",
    required: ["test_type"],
    properties: { test_type: keywords(TEST_TYPES) },
    allOf: TEST_TYPES.map((type) => ({
      if: { properties: { test_type: { pattern: anyCase([type]) } }, required: ["test_type"] },
      then: shared.referringTo(schemaOf(type)),
    })),
  };
}

function testOf(type: TestTypeName): Schema {
  const ownBounds = Object.keys(bounds).filter((key) => fieldsOf(type).has(key));
  return {
    ...ofKind(testSchemas[type]),
    ...ownBounds.length > 0 && { anyOf: ownBounds.map((key) => ({ required: [key] })) },
  };
}

/** The table gives it its `source`, and a name if it has none. */
function testUnderTable(type: TestTypeName): Schema {
  const test = testOf(type);
  const { source: _source, type: _type, ...properties } = test.properties!;
  const required = test.required!.filter((key) => key !== "name" && key in properties);
  if (fieldsOf(type).get("source")!.isList) {
    properties.reference = { ...SCALAR, description: "The table or view to compare with." };
    required.push("reference");
  }
  return { ...test, properties, required };
}

function ofKind(kind: z.core.$ZodType): Schema {
  return asWritten(z.toJSONSchema(kind, { target: "draft-7" }));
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
  const { additionalProperties: member } = schema;
  // Where a mapping's values may be left out, so may its keys stand in a list.
  if (typeof member === "object" && member.type !== "array") {
    return { anyOf: [{ type: "object" }, { type: "array", minItems: 1 }, SCALAR] };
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
  return { anyOf: [{ ...schema, $schema: undefined }, PLACEHOLDER] };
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
