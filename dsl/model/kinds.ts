// Which fields hold tables, columns, SQL or literal text, as the schema marks them.
import { isMapping, type Path } from "../source/located.ts";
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

/** Visits the texts in those of a test's fields, or of their entries, whose kind is `wanted`. */
export function forEachText(
  test: DataTest,
  wanted: (kind: FieldKind) => boolean,
  visit: (text: string, kind: FieldKind, path: Path) => void,
): void {
  const walk = (owner: object, kinds: FieldKinds, above: Path): void => {
    for (const key in owner) {
      const [kind, value] = [kinds.get(key)!, Reflect.get(owner, key)];
      if (kind.entry) {
        value.forEach((entry: object, i: number) => walk(entry, kind.entry!, [...above, key, i]));
      } else if (wanted(kind)) {
        const texts = isMapping(value) ? Object.keys(value) : [value].flat();
        for (const text of texts) visit(text, kind, [...above, key]);
      }
    }
  };
  walk(test, fieldsOf(test.test_type), []);
}

export function textsOf(test: DataTest, wanted: (kind: FieldKind) => boolean): string[] {
  const texts: string[] = [];
  forEachText(test, wanted, (text) => texts.push(text));
  return texts;
}
