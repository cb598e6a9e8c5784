// The texts in the fields of resolved tests, each with its kind and its place.
import { type FieldKind, forEachText } from "../model/kinds.ts";
import type { DataTest } from "../model/model.gen.ts";
import type { Located, Path } from "../source/located.ts";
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
  const isWanted = ({ holds }: FieldKind): boolean => wanted.includes(holds);
  for (const { actions, declarations } of flowgroups) {
    for (const [index, test] of actions.entries()) {
      forEachText(test, isWanted, (text, kind, path) => {
        found.push({ text, kind, test, path, declaration: declarations[index] });
      });
    }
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
