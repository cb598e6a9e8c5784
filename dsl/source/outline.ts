// How a YAML document was written, which its value no longer shows.
import type { Part, Path, Slip } from "./located.ts";

/** Where a node starts. A mapping's children alternate between key and value. */
export interface Outline {
  offset: number;
  /** Set on scalars only. */
  end?: number;
  children: Outline[];
  isMapping?: boolean;
  /** A scalar without quotes. */
  isPlain?: boolean;
  anchor?: { isUsed: boolean };
  /** An alias is a copy of the node that it stands for. */
  isAlias?: boolean;
  /** Set on keys only. */
  text?: string;
  slip?: Omit<Slip, "path">;
}

/** The node at `path`, or its nearest ancestor, and whether it is the very node. */
export function descend(root: Outline, path: Path, part: Part): [Outline, boolean] {
  let node = root;
  for (const [index, step] of path.entries()) {
    const [key, value] = node.isMapping
      ? entryOf(node, String(step)) ?? []
      : [undefined, node.children[Number(step)]];
    if (!value) return [node, false];
    node = key && part === "key" && index === path.length - 1 ? key : value;
  }
  return [node, true];
}

const OWN_ENTRIES = new WeakMap<Outline, Map<string | undefined, Outline[]>>();

/** A key and its value, which may come from a `<<` merge. */
function entryOf(mapping: Outline, name: string): Outline[] | undefined {
  const { children } = mapping;
  const own = OWN_ENTRIES.get(mapping) ??
    Map.groupBy(children, (_, index) => children[index - index % 2].text);
  OWN_ENTRIES.set(mapping, own);
  return own.get(name) ??
    basesOf(own.get("<<")?.[1]).map((base) => entryOf(base, name)).find(Boolean);
}

function basesOf(merged?: Outline): Outline[] {
  return merged?.isMapping ? [merged] : merged?.children ?? [];
}

export function holdsAnchor(node: Outline): boolean {
  return !node.isAlias && (node.anchor !== undefined || node.children.some(holdsAnchor));
}

export function slipsIn(node: Outline, path: Path = []): Slip[] {
  const inner = node.children.flatMap((child, index) => {
    if (!child.slip && child.children.length === 0) return [];
    const step = node.isMapping ? node.children[index - index % 2].text! : index;
    return step === "<<"
      ? basesOf(child).flatMap((base) => slipsIn(base, path))
      : slipsIn(child, [...path, step]);
  });
  return node.slip ? [{ ...node.slip, path }, ...inner] : inner;
}
