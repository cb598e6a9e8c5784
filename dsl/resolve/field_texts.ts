// The texts in the fields of resolved tests, each with its kind and its place.
import { type FieldKind, type FieldKinds, fieldsOf } from "../model/kinds.ts";
import type { DataTest } from "../model/model.gen.ts";
import { isMapping, type Located, type Path } from "../source/located.ts";
import type { Resolved } from "./resolve.ts";

export interface FieldText {
  readonly text: string;
  readonly kind: FieldKind;
  readonly test: DataTest;
  readonly path: Path;
  readonly declaration: Located;
}

export function fieldTexts(
  flowgroups: readonly Resolved[],
  ...wanted: FieldKind["holds"][]
): FieldText[] {
  const found: FieldText[] = [];
  const collect = (
    owner: object,
    kinds: FieldKinds,
    above: Path,
    test: DataTest,
    declaration: Located,
  ): void => {
    for (const key in owner) {
      const [kind, value] = [kinds.get(key)!, Reflect.get(owner, key)];
      if (kind.entry) {
        for (const [index, entry] of value.entries()) {
          collect(entry, kind.entry, [...above, key, index], test, declaration);
        }
      } else if (wanted.includes(kind.holds)) {
        for (const text of isMapping(value) ? Object.keys(value) : [value].flat()) {
          found.push({ text, kind, test, path: [...above, key], declaration });
        }
      }
    }
  };
  for (const { actions, declarations } of flowgroups) {
    actions.forEach((test, i) =>
      collect(test, fieldsOf(test.test_type), [], test, declarations[i])
    );
  }
  return found;
}

/** Where `offset` of the text is written. */
export function placeIn({ text, test, path, declaration }: FieldText, offset: number): Located {
  const field = declaration.at(...path);
  const list: unknown = Reflect.get(test, path[0]);
  const item = path.length === 1 && Array.isArray(list) ? field.at(list.indexOf(text)) : field;
  return item.pointingInto(text, offset);
}
