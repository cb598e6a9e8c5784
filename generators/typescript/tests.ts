// A test as the call of its builder.
import { camelCase } from "../../dsl/builders/spelling.ts";
import { type FieldKind, type FieldKinds, fieldsOf } from "../../dsl/model/kinds.ts";
import { escapeTokens } from "../../dsl/resolve/tokens.ts";
import type { Fields, WrittenTest } from "../../dsl/resolve/written.ts";
import { isMapping, isScalar, mapStrings } from "../../dsl/source/located.ts";
import { call, type Code, type Imports, method } from "./code.ts";

/** `table` is the code for the name of the declared table that the test stands under. */
export function builderCall(test: WrittenTest, imports: Imports, table?: Code): Code {
  const { type: _, test_type, on_violation, ...fields } = test;
  const kinds = fieldsOf(test_type);
  let options = optionsOf(fields, kinds, imports);
  if (table && kinds.get("source")!.isList) {
    const { reference, ...rest } = options;
    options = { source: [table, reference], ...rest };
  } else if (table) options = { source: table, ...options };
  const builder = call(imports.use(camelCase(test_type)), options);
  return on_violation ? method(builder, "onViolation", on_violation) : builder;
}

function optionsOf(fields: Fields, kinds: FieldKinds, imports: Imports): Fields {
  return Object.fromEntries(
    Object.entries(fields).map((
      [key, value],
    ) => [camelCase(key), optionOf(value, kinds.get(key) ?? { holds: "text" }, imports)]),
  );
}

/** Brings the ways in which YAML may write a value to the one that compiles. */
export function optionOf(value: unknown, kind: FieldKind, imports: Imports): unknown {
  const { holds, isList, entry } = kind;
  const one = (item: unknown): unknown => {
    if (entry && isMapping(item)) return optionsOf(item, entry, imports);
    if (holds === "literal" || holds === "data") {
      return literal(isList ? item : text(item), imports);
    }
    return holds === "scalar" ? item : text(item);
  };
  if (!isList) return one(Array.isArray(value) && value.length === 1 ? value[0] : value);
  return holds === "column" && isMapping(value) ? value : [value].flat().map(one);
}

/** What is no scalar stays as it is, to be refused as it would be in YAML. */
export function text(value: unknown): unknown {
  return isScalar(value) ? String(value) : value;
}

/** Builders take these as they stand, so text that may hold a token has to say so. */
function literal(value: unknown, imports: Imports): unknown {
  return mapStrings(
    value,
    (text) => escapeTokens(text) === text ? text : call(imports.use("withTokens"), text),
  );
}
