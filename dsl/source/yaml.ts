import * as yaml from "npm:js-yaml@5.6.2";
import { DefinitionError, type Place } from "./diagnostic.ts";
import { isEmpty, Located } from "./located.ts";
import { tooDeepAt } from "./nesting.ts";
import type { Outline } from "./outline.ts";
import { loneKeySlip, swallowedLineSlip, TAG_HINT, TAG_SLIP } from "./slips.ts";
import { SourceText } from "./source_text.ts";
import { markValues } from "./spelt_numbers.ts";

const MAX_DEPTH = 100;
const TOO_DEEP = `This file nests past the limit of ${MAX_DEPTH} levels.`;
/** In characters, with each alias written out and each value counted as at least `NODE_SIZE`. */
const MAX_ALIAS_GROWTH = 64_000_000;
const NODE_SIZE = 32;
const MAX_MERGED_KEYS = 2_000_000;
/** In characters. It keeps `parseLeniently` from quadratic time. */
const MAX_REPARSED = 10_000_000;
/** In characters. A smaller text takes too little memory to be worth a look beforehand. */
const LARGE_TEXT = 250_000;
const UNDER_INDENTED = "deficient indentation";

const { ALIAS, DOCUMENT, MAPPING, POP, SCALAR } = yaml.EVENT_ID;
const { DOUBLE_QUOTED, LITERAL_BLOCK, PLAIN } = yaml.SCALAR_STYLE;

/** A schema whose plain scalars are text, except where `typed` gives a value. */
function schemaOf(typed: (text: string) => unknown): yaml.Schema {
  const tag = (type: string, implicitFirstChars: string[]): yaml.TagDefinition =>
    yaml.defineScalarTag(`tag:yaml.org,2002:${type}`, {
      implicit: true,
      implicitFirstChars,
      identify: () => false,
      resolve: (text, isExplicit) => typed(text) ?? (isExplicit ? text : yaml.NOT_RESOLVED),
    });
  const tags = [tag("bool", [..."tfynoTFYNO"]), tag("float", [..."+-.0123456789"]), tag("int", [])];
  return yaml.FAILSAFE_SCHEMA.withTags(yaml.nullCoreTag, yaml.mergeTag, tags);
}

const SCHEMAS = {
  /** A scalar is a number or boolean only if that keeps its spelling, so `1.10` stays text. */
  spelling: schemaOf((text) => {
    if (text === "true" || text === "false") return text === "true";
    return String(Number(text)) === text ? Number(text) : undefined;
  }),
  /** For values that no schema of ours will type. `007` is still text. */
  values: schemaOf((text) => {
    if (/^(true|false)$/i.test(text)) return /^t/i.test(text);
    if (/^-?(0|[1-9]\d*)$/.test(text)) return BigInt(text);
    return /^-?\d+\.\d+$/.test(text) ? Number(text) : undefined;
  }),
  /** As dbt reads YAML 1.1. What JavaScript would print differently is the text that Python prints. */
  python: schemaOf((text) => {
    if (/^(true|True|TRUE|yes|Yes|YES|on|On|ON)$/.test(text)) return true;
    if (/^(false|False|FALSE|no|No|NO|off|Off|OFF)$/.test(text)) return false;
    const digits = text.replaceAll("_", "");
    if (/^0[0-7]+$/.test(digits)) return parseInt(digits, 8);
    if (/^[-+]?(0|[1-9]\d{0,14})$/.test(digits)) return Number(digits);
    if (!/^([-+]?\d+\.\d*|\.\d+)([eE][-+]\d+)?$/.test(digits)) return undefined;
    return Number.isInteger(Number(digits)) ? Number(digits).toFixed(1) : Number(digits);
  }),
};

export type Keeping = keyof typeof SCHEMAS;

/** The non-empty documents of a YAML text. Throws a `DefinitionError` on a syntax error. */
export function readYaml(text: string, file: string, keeping: Keeping = "spelling"): Located[] {
  let source = new SourceText(text.replace(/^\uFEFF/, ""), file, readOutlines);
  const tooDeep = text.length > LARGE_TEXT ? tooDeepAt(source.text, MAX_DEPTH) : undefined;
  if (tooDeep !== undefined) throw new DefinitionError(TOO_DEEP, source.placeAt(tooDeep));
  try {
    const { events, accepted } = parseLeniently(source.text);
    source = new SourceText(accepted, file, readOutlines);
    if (accepted.includes("&")) limitAliases(events, source);
    const options = {
      source: accepted,
      schema: SCHEMAS[keeping],
      maxTotalMergeKeys: MAX_MERGED_KEYS,
      // Python lets the last of a repeated key win.
      json: keeping === "python",
    };
    const mayHaveSlips = events.some((event) => event.type === SCALAR && maySlip(event, accepted));
    const documents = yaml.constructFromEvents(events, options)
      .map((value, index) => new Located(value, source.document(index, mayHaveSlips)))
      .filter(({ value }) => !isEmpty(value));
    const mayListValues = keeping === "spelling" && accepted.includes("values");
    return mayListValues ? documents.map(markValues) : documents;
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    const place = source.placeAt(error.mark?.position ?? 0);
    if (error.reason.includes("maxDepth")) throw new DefinitionError(TOO_DEEP, place);
    throw new DefinitionError(
      `Invalid YAML: ${error.reason}.${syntaxHint(error, place, source.text)}`,
      place,
    );
  }
}

/**
 * People put a closing `]` under its key. LHP's parser allows that and the standard does not, so
 * such a line is indented, which inside brackets or quotes changes no value.
 */
function parseLeniently(text: string): { events: yaml.Event[]; accepted: string } {
  let firstError: unknown;
  for (let accepted = text, parsed = 0;; parsed += accepted.length) {
    try {
      return { events: yaml.parseEvents(accepted, { maxDepth: MAX_DEPTH }), accepted };
    } catch (error) {
      firstError ??= error;
      const mark = error instanceof yaml.YAMLException && error.reason === UNDER_INDENTED &&
        error.mark;
      if (
        !mark || parsed > MAX_REPARSED ||
        !/^ *$/.test(accepted.slice(mark.position - mark.column, mark.position))
      ) {
        throw firstError;
      }
      accepted = `${accepted.slice(0, mark.position)}  ${accepted.slice(mark.position)}`;
    }
  }
}

export function writeYaml(documents: readonly unknown[]): string {
  const transform = (parsed: yaml.Document[]): void =>
    yaml.visit(parsed, (node, { depth }) => {
      const isInline = node.kind === "sequence" || node.kind === "mapping" && depth >= 4;
      if (isInline && inlineWidth(node) <= 80) node.style = yaml.COLLECTION_STYLE.FLOW;
    });
  const options = { lineWidth: -1, noRefs: true, transform };
  return documents.map((value) => yaml.dump(value, options)).join("---\n");
}

/** People keep a list of scalars on one line, and so a column's rules or a row. */
function inlineWidth(node: yaml.Node, parent?: yaml.Node): number {
  if (node.kind === "scalar") return node.value.includes("\n") ? Infinity : node.value.length + 2;
  if (node.kind === "alias" || parent && node.kind === "mapping") return Infinity;
  const children = node.kind === "sequence"
    ? node.items
    : node.items.flatMap(({ key, value }) => [key, value]);
  return children.reduce((width, child) => width + inlineWidth(child, node), 0);
}

function syntaxHint({ reason }: yaml.YAMLException, place: Place, text: string): string {
  const excerpt = place.excerpt?.slice(0, 500) ?? "";
  if (/^ *\t/.test(excerpt)) return " Indent with spaces, not tabs.";
  if (/^```/m.test(text)) return " Remove the Markdown fence (```) around it.";
  // The parser notices one only on a later line.
  const line = text.split("\n").findIndex((line) => /^[ -]*(\w+:)?\u00a0/.test(line)) + 1;
  if (line > 0) return ` Line ${line} has a no-break space: retype its spaces.`;
  if (/escape/.test(reason)) return " Put text with a backslash in single quotes.";
  if (/\btag\b/.test(reason)) return ` ${TAG_HINT}`;
  if (/: +(["'])((?!\1).)*\1 *[^\s,}#]/.test(excerpt)) {
    return " A value that starts with a quote ends with it. Put other quotes around all of it.";
  }
  if (/^[ -]*\w+: +[^"'[{|>#\s].*: /.test(excerpt)) return ' Put quotes around a value with ": ".';
  if (/^[^[{]*[[{].*[$%]\{|: +[{%`]/.test(excerpt)) {
    return " Put quotes around a value that has a token or back-quote.";
  }
  return reason === UNDER_INDENTED
    ? " Close the bracket or quote above, or indent this line further."
    : "";
}

function anchorName(event: { anchorStart: number; anchorEnd: number }, text: string): string {
  return text.slice(event.anchorStart, event.anchorEnd);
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
    if (event.type === POP) addToParent(open.pop()!);
    else if (event.type === DOCUMENT) open.push({ size: 0, depth: 0 });
    else if (event.type === ALIAS) {
      const refuse = (problem: string): never => {
        throw new DefinitionError(problem, source.placeAt(event.anchorStart - 1));
      };
      const target = anchors.get(anchorName(event, source.text)) ?? { size: 0, depth: 0 };
      if (open.includes(target)) refuse("This alias refers to the value that holds it.");
      if ((growth += target.size) > MAX_ALIAS_GROWTH) {
        refuse(`Aliases expand this file by more than the limit of ${MAX_ALIAS_GROWTH / 1e6} MB.`);
      }
      if (open.length + target.depth > MAX_DEPTH) {
        refuse(`Aliases nest this file past the limit of ${MAX_DEPTH} levels.`);
      }
      addToParent(target);
    } else {
      const length = event.type === SCALAR ? event.valueEnd - event.valueStart : 0;
      const extent = { size: Math.max(NODE_SIZE, length), depth: 0 };
      if (event.anchorStart >= 0) anchors.set(anchorName(event, source.text), extent);
      if (event.type === SCALAR) addToParent(extent);
      else open.push(extent);
    }
  }
}

function readOutlines(text: string): Outline[] {
  const anchors = new Map<string, Outline>();
  const documents: Outline = { offset: 0, children: [] };
  const open: Outline[] = [];
  for (const event of yaml.parseEvents(text, { maxDepth: MAX_DEPTH })) {
    const parent = open.at(-1)!;
    if (event.type === POP) open.pop();
    else if (event.type === DOCUMENT) open.push(documents);
    else if (event.type === ALIAS) {
      const target = anchors.get(anchorName(event, text))!;
      target.anchor!.isUsed = true;
      parent.children.push({ ...target, isAlias: true });
    } else {
      const node: Outline = event.type === SCALAR
        ? scalarOutline(event, parent, text)
        : { offset: event.start, children: [], isMapping: event.type === MAPPING };
      parent.children.push(node);
      if (event.type !== SCALAR) open.push(node);
      if (event.anchorStart < 0) continue;
      node.anchor = { isUsed: false };
      anchors.set(anchorName(event, text), node);
    }
  }
  return documents.children;
}

const NONE: Outline[] = [];

function scalarOutline(event: yaml.ScalarEvent, parent: Outline, text: string): Outline {
  const { valueStart, valueEnd, style } = event;
  const isKey = parent.isMapping && parent.children.length % 2 === 0;
  const before = parent.children.at(-1) ?? parent;
  const slip = scalarSlip(event, text);
  if (valueStart >= 0) {
    const key = isKey ? yaml.getScalarValue(text, event) : undefined;
    const isPlain = style === PLAIN && event.tagStart < 0;
    return { offset: valueStart, end: valueEnd, children: NONE, isPlain, text: key, slip };
  }
  const afterKey = text.slice(before.end, before.end! + 200);
  if (before.text !== undefined && !before.isAlias && !/^['"]?\s*:/.test(afterKey)) {
    before.slip = loneKeySlip(before.text, parent.children.length === 1);
  }
  // An empty value has no offset of its own.
  return { offset: before.offset, children: [], slip };
}

/** A quick look, so that most files need no outline. */
function maySlip(event: yaml.ScalarEvent, text: string): boolean {
  return event.valueStart < 0 || event.tagStart >= 0 || mayFoldComment(event, text);
}

function mayFoldComment(event: yaml.ScalarEvent, text: string): boolean {
  return !event.fast && event.style !== LITERAL_BLOCK &&
    text.slice(event.valueStart, event.valueEnd).includes("--");
}

function scalarSlip(event: yaml.ScalarEvent, text: string): Outline["slip"] {
  if (text.slice(event.tagStart, event.tagEnd) === "!") return TAG_SLIP;
  if (!mayFoldComment(event, text)) return undefined;
  // An empty line survives folding as a line break. In double quotes, `\` joins lines on purpose.
  const lineBreak = event.style === DOUBLE_QUOTED ? /(?<![\\\r])\r?\n/g : /\n/g;
  const spaced = text.slice(event.valueStart, event.valueEnd).replace(lineBreak, "$&\n");
  return swallowedLineSlip(
    yaml.getScalarValue(text, event),
    yaml.getScalarValue(spaced, { ...event, valueStart: 0, valueEnd: spaced.length }),
  );
}
