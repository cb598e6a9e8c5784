import { DefinitionError, type Diagnostic, type Note, type Place, unknown } from "./diagnostic.ts";

export type Path = readonly PropertyKey[];

/** An entry's key, its value, or some text within the value. */
export type Part = "key" | "value" | { readonly text: string };

/** Finds the parts of one document. Asked only when a place is shown, so it may be slow. */
export interface Origin {
  readonly file: string;
  /** The place of `path`, or of its nearest ancestor, then the calls that led there. */
  places(path: Path, part: Part): [Place, ...Place[]];
  /** Whether the value holds YAML anchors for use elsewhere. */
  hasAnchor?(path: Path): boolean;
}

/** A value from a user's file, and the means to say where it stands. */
export class Located {
  constructor(
    readonly value: unknown,
    readonly origin: Origin,
    readonly path: Path = [],
    /** The flowgroup or instance that brought this template or blueprint in. */
    private readonly user?: Located,
    private readonly part: Part = "value",
  ) {}

  at(...path: Path): Located {
    let value = this.value;
    for (const key of path) value = childOf(value, key);
    return new Located(value, this.origin, this.path.concat(path), this.user);
  }

  /** The entries of a mapping, without the empty ones. */
  fields(): Map<string, Located> {
    const keys = Object.keys(isMapping(this.value) ? withoutEmpty(this.value) : {});
    return new Map(keys.map((key) => [key, this.at(key)]));
  }

  key(): Located {
    return new Located(this.path.at(-1), this.origin, this.path, this.user, "key");
  }

  pointingAt(text: string): Located {
    return new Located(this.value, this.origin, this.path, this.user, { text });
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

  error(at: Located | undefined, message: string, earlier?: Located): void {
    this.add("error", at, message, earlier);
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
    for (const [key, field] of mapping.fields()) {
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
    const [place, ...uses] = at?.places() ?? [];
    const notes: Note[] = uses.map((place) => ({ label: "used here", place }));
    for (const [index, place] of earlier?.places().entries() ?? []) {
      notes.push({ label: index === 0 ? "the other is here" : "which is used here", place });
    }
    this.diagnostics.push({ severity, message: message.trimEnd(), place, notes });
  }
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
 * `value` with each string in it replaced. What does not change is shared, not copied.
 * `path` is valid only during the call.
 */
export function mapStrings(
  value: unknown,
  replace: (text: string, path: Path) => unknown,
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
    const after = mapStrings(before, replace, path);
    path.pop();
    if (after === before) continue;
    copy ??= (keys ? { ...value } : [...value as unknown[]]) as Record<PropertyKey, unknown>;
    copy[key] = after;
  }
  return copy ?? value;
}
