// Which fields hold tables, columns, SQL or literal text, as the schema marks them.
import { isMapping } from "../source/located.ts";
import { type FieldKind, kindsOfShape } from "./field.ts";
import type { DataTest } from "./model.gen.ts";
import { TEST_TYPES, testSchemas, type TestTypeName } from "./schema.ts";

export type { FieldKind };
export type FieldKinds = ReadonlyMap<string, FieldKind>;

const KINDS = new Map(TEST_TYPES.map((type) => [type, kindsOfShape(testSchemas[type].shape)]));

/** A type's fields, in the schema's order. */
export function fieldsOf(type: TestTypeName): FieldKinds {
  return KINDS.get(type)!;
}

/** The texts in those of a test's fields, or of their entries, whose kind is `wanted`. */
export function textsOf(test: DataTest, wanted: (kind: FieldKind) => boolean): string[] {
  const texts: string[] = [];
  const collect = (owner: object, kinds: FieldKinds): void => {
    for (const [key, value] of Object.entries(owner)) {
      const kind = kinds.get(key)!;
      if (kind.entry) { for (const entry of value) collect(entry, kind.entry); }
      else if (wanted(kind)) texts.push(...isMapping(value) ? Object.keys(value) : [value].flat());
    }
  };
  collect(test, fieldsOf(test.test_type));
  return texts;
}
