import {
  DefinitionError,
  type Diagnostic,
  formatDiagnostic,
  type Note,
  type Place,
  unknown,
} from "./diagnostic.ts";

export type Path = readonly PropertyKey[];

/** An entry's key, its value, or some text within the value, of which the first may be skipped. */
export type Part = "key" | "value" | { readonly text: string; readonly skipped?: number };

/** A place where YAML reads something else than its writer meant. */
export interface Slip {
  readonly message: string;
  readonly path: Path;
  readonly part: Part;
  readonly isInSqlOnly?: boolean;
}

/** Finds the parts of one document. Asked only when a place is shown, so it may be slow. */
export interface Origin {
  readonly file: string;
  /** The place of `path`, or of its nearest ancestor, then the calls that led there. */
  places(path: Path, part: Part): [Place, ...Place[]];
  /** Whether the value holds YAML anchors for use elsewhere. */
  hasAnchor?(path: Path): boolean;
  /** The anchor on the value itself. */
  anchorOf?(path: Path): { readonly isUsed: boolean } | undefined;
  /** Whether the value is a scalar without quotes. */
  isPlain?(path: Path): boolean;
  /** The slips within the value, with paths that start from it. */
  slips?(path: Path): Slip[];
}

/** A value from a user's file, and the means to say where it stands. */
export class Located {
  constructor(
    readonly value: unknown,
    readonly origin: Origin,
    readonly path: Path = [],
    /** The flowgroup or instance that brought this template or blueprint in. */
    readonly user?: Located,
    private readonly part: Part = "value",
  ) {}

  at(...path: Path): Located {
    let value = this.value;
    for (const key of path) value = childOf(value, key);
    return new Located(value, this.origin, this.path.concat(path), this.user);
  }

  /** The entries of a mapping, without the empty ones. */
  fields(): Map<string, Located> {
    return new Map(this.entries().filter(([, { value }]) => !isEmpty(value)));
  }

  /** The entries of a mapping, the empty ones too. */
  entries(): [string, Located][] {
    return Object.keys(isMapping(this.value) ? this.value : {}).map((key) => [key, this.at(key)]);
  }

  key(): Located {
    return new Located(this.path.at(-1), this.origin, this.path, this.user, "key");
  }

  pointingAt(part: Part): Located {
    return new Located(this.value, this.origin, this.path, this.user, part);
  }

  /** Tokens and YAML's own quoting shift offsets, so the word there is looked for in the file. */
  pointingInto(resolved: string, offset: number): Located {
    const start = Math.min(offset, resolved.trimEnd().length - 1);
    const [text = ""] = resolved.slice(start).match(/^(\w+|\S)/) ?? [];
    return this.pointingAt({ text, skipped: resolved.slice(0, start).split(text).length - 1 });
  }

  holding(value: unknown): Located {
    return new Located(value, this.origin, this.path, this.user);
  }

  usedBy(user: Located): Located {
    return new Located(this.value, this.origin, this.path, user);
  }

  hasAnchor(): boolean {
    return this.origin.hasAnchor?.(this.path) ?? false;
  }

  places(): [Place, ...Place[]] {
    return [...this.origin.places(this.path, this.part), ...this.user?.places() ?? []];
  }
}

/** Collects every problem of a run. */
export class Problems {
  readonly diagnostics: Diagnostic[] = [];
  private readonly said = new Set<string>();
  /** The paths of the explained values, by their document or its user. */
  private readonly explained: WeakMap<object, Set<string>>;

  /** What `parent` has explained gets no message here either. */
  constructor(parent?: Problems) {
    this.explained = parent?.explained ?? new WeakMap();
  }

  /** An error that accounts for whatever else is wrong within `value`, which then goes unsaid. */
  explain(value: Located, message: string, at: Located = value): void {
    this.error(at, message);
    const owner = value.user ?? value.origin;
    this.explained.set(owner, (this.explained.get(owner) ?? new Set()).add(value.path.join("\0")));
  }

  error(at: Located | undefined, message: string, earlier?: Located): void {
    this.add("error", at, message, earlier);
  }

  /** An error at a place that holds no value of ours. */
  errorIn(place: Place, message: string, uses: readonly Place[] = []): void {
    this.record({ severity: "error", message, place, notes: uses.map(usedHere) });
  }

  warn(at: Located | undefined, message: string): void {
    this.add("warning", at, message);
  }

  /** Runs a step that throws on its first fault, and keeps that fault. */
  attempt<T>(step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof DefinitionError)) throw error;
      this.diagnostics.push(...error.diagnostics);
    }
  }

  /** Reports each key of `mapping` that is not `known`. */
  refuseUnknown(mapping: Located, known: readonly string[], kind = "key"): void {
    for (const [key, field] of mapping.entries()) {
      if (!known.includes(key)) this.error(field.key(), unknown(kind, key, known));
    }
  }

  /** The items of an optional list. */
  itemsOf(list: Located | undefined): Located[] {
    if (!list || isEmpty(list.value)) return [];
    if (Array.isArray(list.value)) return [...list.value].map((_, index) => list.at(index));
    this.error(list, `"${String(list.path.at(-1))}" must be a list. Start each item with "- ".`);
    return [];
  }

  /** The content of an optional mapping. */
  entriesOf(mapping: Located | undefined): Record<string, unknown> {
    if (!mapping || isEmpty(mapping.value)) return {};
    if (isMapping(mapping.value)) return mapping.value;
    this.error(mapping, 'Expected a mapping of "name: value" lines.');
    return {};
  }

  hasErrors(): boolean {
    return this.diagnostics.some(({ severity }) => severity === "error");
  }

  /** Returns the warnings, or throws everything if there is an error. */
  settle(): Diagnostic[] {
    if (this.hasErrors()) throw new DefinitionError(this.diagnostics);
    return this.diagnostics;
  }

  private add(
    severity: Diagnostic["severity"],
    at: Located | undefined,
    message: string,
    earlier?: Located,
  ): void {
    if (at && this.isExplained(at)) return;
    const [place, ...uses] = at?.places() ?? [];
    const notes: Note[] = uses.map(usedHere);
    for (const [index, place] of earlier?.places().entries() ?? []) {
      notes.push({ label: index === 0 ? "the other is here" : "which is used here", place });
    }
    this.record({ severity, message: message.trimEnd(), place, notes });
  }

  /** What flowgroups or tests share is looked at for each of them, and said once. */
  private record(diagnostic: Diagnostic): void {
    const key = formatDiagnostic(diagnostic);
    if (!this.said.has(key)) this.diagnostics.push(diagnostic);
    this.said.add(key);
  }

  private isExplained({ user, origin, path }: Located): boolean {
    const paths = this.explained.get(user ?? origin);
    return path.some((_, index) => paths?.has(path.slice(0, index + 1).join("\0")));
  }
}

function usedHere(place: Place): Note {
  return { label: "used here", place };
}

export function childOf(parent: unknown, key: PropertyKey): unknown {
  const owns = typeof parent === "object" && parent !== null && Object.hasOwn(parent, key);
  return owns ? Reflect.get(parent, key) : undefined;
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isScalar(value: unknown): value is string | number | bigint | boolean {
  return value !== undefined && typeof value !== "object" && typeof value !== "function";
}

export function isEmpty(value: unknown): boolean {
  return value === undefined || value === null || value === "" ||
    (Array.isArray(value) && value.length === 0);
}

/** An empty value counts as absent. */
export function withoutEmpty(mapping: Record<string, unknown>): Record<string, unknown> {
  for (const key in mapping) {
    if (!isEmpty(mapping[key])) continue;
    return Object.fromEntries(Object.entries(mapping).filter(([, value]) => !isEmpty(value)));
  }
  return mapping;
}

/**
 * `value` with each string in it replaced, and each key that has a `{`. An item that becomes a list is
 * spliced in. What does not change is shared, not copied. `path` is valid only during the call.
 */
export function mapStrings(
  value: unknown,
  replace: (text: string, path: Path) => unknown,
  replaceKey?: (key: string, path: Path) => string,
  path: PropertyKey[] = [],
): unknown {
  if (typeof value === "string") return replace(value, path);
  if (typeof value !== "object" || value === null) return value;
  const original = value as Record<PropertyKey, unknown>;
  const keys = Array.isArray(value) ? undefined : Object.keys(value);
  let copy: Record<PropertyKey, unknown> | undefined;
  for (let index = 0; index < (keys ?? value as unknown[]).length; index++) {
    const key = keys ? keys[index] : index;
    const before = original[key];
    path.push(key);
    const after = mapStrings(before, replace, replaceKey, path);
    path.pop();
    if (after === before) continue;
    copy ??= (keys ? { ...value } : [...value as unknown[]]) as Record<PropertyKey, unknown>;
    copy[key] = after;
  }
  if (Array.isArray(copy)) {
    return copy.flatMap((item, index) => typeof original[index] === "string" ? item : [item]);
  }
  if (!replaceKey || !keys?.some(hasBrace)) return copy ?? value;
  return Object.fromEntries(
    Object.entries(copy ?? value)
      .map(([key, item]) => [hasBrace(key) ? replaceKey(key, [...path, key]) : key, item]),
  );
}

function hasBrace(text: string): boolean {
  return text.includes("{");
}
