// Maps the paths within a YAML text to its lines.
import type { Place } from "./diagnostic.ts";
import type { Origin, Part, Path } from "./located.ts";

/** Where a node starts. A mapping's children alternate between key and value. */
export interface Outline {
  offset: number;
  /** Set on scalars only. */
  end?: number;
  children: Outline[];
  isMapping?: boolean;
  isAnchor?: boolean;
  /** Set on keys only. */
  text?: string;
}

export class SourceText {
  private documents?: Outline[];
  private lineStarts?: number[];

  /** `readOutlines` parses the text a second time, so it runs only when a place is asked for. */
  constructor(
    readonly text: string,
    private readonly file: string,
    private readonly readOutlines: (text: string) => Outline[],
  ) {}

  document(index: number): Origin {
    const find = (path: Path, part: Part): Outline => {
      this.documents ??= this.readOutlines(this.text);
      return descend(this.documents[index], path, part);
    };
    return {
      file: this.file,
      places: (path, part) => [this.placeAt(this.offsetOf(find(path, part), part))],
      hasAnchor: (path) => definesAnchor(find(path, "value"), find(path, "key").offset),
    };
  }

  private offsetOf({ offset, end = offset }: Outline, part: Part): number {
    const scalar = this.text.slice(offset, end);
    const found = typeof part === "object" ? scalar.indexOf(part.text) : -1;
    return offset + (found < 0 ? Math.max(0, scalar.search(/\S/)) : found);
  }

  placeAt(offset: number): Place {
    const starts = this.lineStarts ??= [
      0,
      ...this.text.matchAll(/\r\n?|\n/g).map((match) => match.index + match[0].length),
    ];
    let [line, end] = [0, starts.length];
    while (end - line > 1) {
      const middle = (line + end) >> 1;
      if (starts[middle] <= offset) line = middle;
      else end = middle;
    }
    const excerpt = this.text.slice(starts[line], starts[line + 1]).trimEnd();
    return { file: this.file, line: line + 1, column: offset - starts[line] + 1, excerpt };
  }
}

function descend(node: Outline, [step, ...rest]: Path, part: Part): Outline {
  if (step === undefined) return node;
  const [key, value] = node.isMapping
    ? entryOf(node, String(step)) ?? []
    : [undefined, node.children[Number(step)]];
  if (key && part === "key" && rest.length === 0) return key;
  return value ? descend(value, rest, part) : node;
}

/** A key and its value, which may come from a `<<` merge. */
function entryOf({ children }: Outline, name: string): Outline[] | undefined {
  const own = (text: string): Outline[] | undefined => {
    const index = children.findIndex((key, i) => i % 2 === 0 && key.text === text);
    return index < 0 ? undefined : children.slice(index, index + 2);
  };
  const merged = own("<<")?.[1];
  const bases = merged?.isMapping ? [merged] : merged?.children ?? [];
  return own(name) ?? bases.map((base) => entryOf(base, name)).find(Boolean);
}

/** An alias leads to a node before `start`, which does not count. */
function definesAnchor(node: Outline, start: number): boolean {
  if (node.offset < start) return false;
  return node.isAnchor || node.children.some((child) => definesAnchor(child, start));
}
