import * as yaml from "npm:js-yaml@5.6.2";
import { DefinitionError, type Place } from "./diagnostic.ts";
import { isEmpty, Located, type Origin, type Path } from "./located.ts";

const MAX_DEPTH = 100;
/** In characters, with each alias written out and each value counted as at least `NODE_SIZE`. */
const MAX_ALIAS_GROWTH = 64_000_000;
const NODE_SIZE = 32;
const MAX_MERGED_KEYS = 2_000_000;

/** A scalar becomes a number or boolean only if that keeps its spelling, so `007` stays text. */
function spellingKept(type: string, firstChars: string): yaml.TagDefinition {
  return yaml.defineScalarTag<unknown>(`tag:yaml.org,2002:${type}`, {
    implicit: true,
    implicitFirstChars: [...firstChars],
    identify: () => false,
    resolve(text, isExplicit): unknown {
      if (text === "true" || text === "false") return text === "true";
      if (String(Number(text)) === text) return Number(text);
      return isExplicit ? text : yaml.NOT_RESOLVED;
    },
  });
}

const schema = yaml.FAILSAFE_SCHEMA.withTags(
  yaml.nullCoreTag,
  yaml.mergeTag,
  spellingKept("bool", "tf"),
  spellingKept("float", "-0123456789"),
  spellingKept("int", ""),
);

/** The non-empty documents of a YAML text. Throws a `DefinitionError` on a syntax error. */
export function readYaml(text: string, file: string): Located[] {
  const source = new SourceText(text.replace(/^\uFEFF/, ""), file);
  try {
    const events = yaml.parseEvents(source.text, { maxDepth: MAX_DEPTH });
    if (events.some(({ type }) => type === yaml.EVENT_ID.ALIAS)) limitAliases(events, source);
    return yaml
      .constructFromEvents(events, {
        source: source.text,
        schema,
        maxTotalMergeKeys: MAX_MERGED_KEYS,
      })
      .map((value, index) => new Located(value, source.document(index)))
      .filter(({ value }) => !isEmpty(value));
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    const place = source.placeAt(error.mark?.position ?? 0);
    throw new DefinitionError(`Invalid YAML: ${error.reason}.${syntaxHint(place)}`, place);
  }
}

export function writeYaml(documents: readonly unknown[]): string {
  return documents.map((value) => yaml.dump(value, { lineWidth: -1, noRefs: true })).join("---\n");
}

function syntaxHint({ excerpt = "" }: Place): string {
  if (/^ *\t/.test(excerpt)) return " Indent with spaces, not tabs.";
  if (excerpt.includes("\u00a0")) return " The line holds a no-break space: retype its spaces.";
  if (/[[{].*[$%]\{|: +[{%`]/.test(excerpt)) {
    return " Put quotes around a value that has a token or back-quote.";
  }
  return "";
}

/** Measures what the aliases stand for without writing them out. */
function limitAliases(events: yaml.Event[], source: SourceText): void {
  type Extent = { size: number; depth: number };
  const anchors = new Map<string, Extent>();
  const open: Extent[] = [];
  let growth = 0;
  const addToParent = ({ size, depth }: Extent): void => {
    const parent = open.at(-1);
    if (!parent) return;
    parent.size += size;
    parent.depth = Math.max(parent.depth, depth + 1);
  };
  for (const event of events) {
    if (event.type === yaml.EVENT_ID.POP) addToParent(open.pop()!);
    else if (event.type === yaml.EVENT_ID.DOCUMENT) open.push({ size: 0, depth: 0 });
    else if (event.type === yaml.EVENT_ID.ALIAS) {
      const target = anchors.get(source.anchorOf(event)) ?? { size: 0, depth: 0 };
      growth += target.size;
      const problem = open.includes(target)
        ? "This alias refers to the value that holds it."
        : growth > MAX_ALIAS_GROWTH
        ? `Aliases expand this file by more than the limit of ${MAX_ALIAS_GROWTH / 1e6} MB.`
        : open.length + target.depth > MAX_DEPTH &&
          `Aliases nest this file deeper than the limit of ${MAX_DEPTH} levels.`;
      if (problem) throw new DefinitionError(problem, source.placeAt(event.anchorStart - 1));
      addToParent(target);
    } else {
      const isScalar = event.type === yaml.EVENT_ID.SCALAR;
      const length = isScalar ? event.valueEnd - event.valueStart : 0;
      const extent = { size: Math.max(NODE_SIZE, length), depth: 0 };
      if (event.anchorStart >= 0) anchors.set(source.anchorOf(event), extent);
      if (isScalar) addToParent(extent);
      else open.push(extent);
    }
  }
}

/** A node's offset. A mapping's children alternate between key and value. */
interface Outline {
  offset: number;
  anchored?: boolean;
  text?: string;
  isMapping?: boolean;
  children: Outline[];
}

/** Maps paths to lines, parsing the text a second time when first asked. */
class SourceText {
  private outline?: Outline;
  private lineStarts?: number[];

  constructor(readonly text: string, readonly file: string) {}

  document(index: number): Origin {
    const find = (path: Path, part: "key" | "value"): Outline => {
      this.outline ??= this.readOutline();
      return descend(this.outline.children[index].children[0], path, part);
    };
    return {
      file: this.file,
      places: (path, part) => [this.placeAt(find(path, part).offset)],
      hasAnchor: (path) => holdsAnchor(find(path, "value")),
    };
  }

  anchorOf(event: { anchorStart: number; anchorEnd: number }): string {
    return this.text.slice(event.anchorStart, event.anchorEnd);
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

  private readOutline(): Outline {
    const anchors = new Map<string, Outline>();
    const open: Outline[] = [{ offset: 0, children: [] }];
    for (const event of yaml.parseEvents(this.text, { maxDepth: MAX_DEPTH })) {
      const parent = open.at(-1)!;
      if (event.type === yaml.EVENT_ID.POP) open.pop();
      else if (event.type === yaml.EVENT_ID.ALIAS) {
        parent.children.push(anchors.get(this.anchorOf(event))!);
      } else {
        // An empty value has no offset of its own.
        const node: Outline = { offset: (parent.children.at(-1) ?? parent).offset, children: [] };
        parent.children.push(node);
        if (event.type === yaml.EVENT_ID.SCALAR) {
          if (event.valueStart >= 0) node.offset = event.valueStart;
          if (parent.isMapping && parent.children.length % 2) {
            node.text = yaml.getScalarValue(this.text, event);
          }
        } else open.push(node);
        if ("start" in event) {
          node.offset = event.start;
          node.isMapping = event.type === yaml.EVENT_ID.MAPPING;
        }
        node.anchored = "anchorStart" in event && event.anchorStart >= 0;
        if (node.anchored && "anchorStart" in event) anchors.set(this.anchorOf(event), node);
      }
    }
    return open[0];
  }
}

function descend(node: Outline, [step, ...rest]: Path, part: "key" | "value"): Outline {
  if (step === undefined) return node;
  const [key, value] = node.isMapping
    ? entryOf(node, String(step)) ?? []
    : [undefined, node.children[Number(step)]];
  if (key && part === "key" && rest.length === 0) return key;
  return value ? descend(value, rest, part) : node;
}

function entryOf({ children }: Outline, name: string): Outline[] | undefined {
  const find = (text: string): number =>
    children.findIndex((key, i) => i % 2 === 0 && key.text === text);
  const index = find(name);
  if (index >= 0) return children.slice(index, index + 2);
  if (find("<<") < 0) return undefined;
  const merged = children[find("<<") + 1];
  return (merged.isMapping ? [merged] : merged.children).map((base) => entryOf(base, name)).find(
    Boolean,
  );
}

function holdsAnchor(node: Outline): boolean {
  return node.anchored || node.children.some(holdsAnchor);
}
