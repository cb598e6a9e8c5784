// Maps the paths within a YAML text to its lines.
import type { Place } from "./diagnostic.ts";
import type { Origin, Part, Path } from "./located.ts";
import { descend, holdsAnchor, type Outline, slipsIn } from "./outline.ts";

export class SourceText {
  private documents?: Outline[];
  private readonly lineStarts = [0];

  /** `readOutlines` parses the text a second time, so it runs only when it must. */
  constructor(
    readonly text: string,
    private readonly file: string,
    private readonly readOutlines: (text: string) => Outline[],
  ) {}

  document(index: number, mayHaveSlips: boolean): Origin {
    const find = (path: Path, part: Part): [Outline, boolean] => {
      this.documents ??= this.readOutlines(this.text);
      return descend(this.documents[index], path, part);
    };
    const nodeAt = (path: Path): Outline => {
      const [node, isThere] = find(path, "value");
      return isThere ? node : { offset: 0, children: [] };
    };
    return {
      file: this.file,
      places: (path, part) => [this.placeAt(this.offsetOf(find(path, part)[0], part))],
      hasAnchor: (path) => this.text.includes("&") && holdsAnchor(nodeAt(path)),
      anchorOf: (path) => nodeAt(path).isAlias ? undefined : nodeAt(path).anchor,
      isPlain: (path) => nodeAt(path).isPlain ?? false,
      slips: (path) => mayHaveSlips ? slipsIn(nodeAt(path)) : [],
    };
  }

  private offsetOf({ offset, end = offset }: Outline, part: Part): number {
    const scalar = this.text.slice(offset, end);
    const pieces = typeof part === "object" && part.text ? scalar.split(part.text) : [];
    if (typeof part !== "object" || pieces.length < 2) {
      return offset + Math.max(0, scalar.search(/\S/));
    }
    const skipped = Math.min(part.skipped ?? 0, pieces.length - 2);
    return offset + pieces.slice(0, skipped + 1).join(part.text).length;
  }

  placeAt(offset: number): Place {
    const starts = this.lineStarts;
    if (starts.length === 1) {
      for (const lineBreak = /\r\n?|\n/g; lineBreak.test(this.text);) {
        starts.push(lineBreak.lastIndex);
      }
    }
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
