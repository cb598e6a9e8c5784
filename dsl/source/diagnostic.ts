import leven from "npm:leven@4.1.0";

/** A position in a user's file. */
export interface Place {
  /** The path, relative to the project. */
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  /** Counted from 1. */
  readonly column: number;
  /** The text of that line, where it is known. */
  readonly excerpt?: string;
}

/** Another place that helps to explain a problem. */
export interface Note {
  /** What happens there, such as "used here". */
  readonly label: string;
  /** Where it is. */
  readonly place: Place;
}

/** One problem in a user's definitions. */
export interface Diagnostic {
  /** An error stops generation; a warning does so only under `--strict`. */
  readonly severity: "error" | "warning";
  /** The cause and, where there is one, the fix. */
  readonly message: string;
  /** Where the problem is, unless it concerns the whole project. */
  readonly place?: Place;
  /** Other places involved. */
  readonly notes: readonly Note[];
}

/** Thrown for faults in what the user wrote, with every problem that was found. */
export class DefinitionError extends Error {
  /** Always "DefinitionError". */
  override readonly name = "DefinitionError";
  /** The problems, in the order found. */
  readonly diagnostics: readonly Diagnostic[];

  /** Takes the problems, or the message of a single one. */
  constructor(problems: string | readonly Diagnostic[], place?: Place) {
    const diagnostics: readonly Diagnostic[] = typeof problems === "string"
      ? [{ severity: "error", message: problems, place, notes: [] }]
      : problems;
    super(diagnostics.map(formatDiagnostic).join("\n"));
    this.diagnostics = diagnostics;
  }
}

export function formatPlace({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

export function formatDiagnostic({ severity, message, place, notes }: Diagnostic): string {
  return [
    place ? pointAt(place, `${severity}: ${message}`) : `${severity}: ${message}`,
    ...notes.map((note) => pointAt(note.place, `note: ${note.label}`)),
  ].join("\n");
}

function pointAt(place: Place, text: string): string {
  const heading = `${formatPlace(place)}: ${text}`;
  if (!place.excerpt) return heading;
  const start = Math.max(0, place.column - 100);
  const excerpt = place.excerpt.slice(start, start + 160).replace(/\p{Cc}/gu, " ");
  return `${heading}\n  | ${excerpt}\n  | ${" ".repeat(place.column - 1 - start)}^`;
}

/** A value as a message shows it. */
export function quoted(value: unknown): string {
  const text = String(value);
  return JSON.stringify(text.length > 120 ? `${text.slice(0, 120)}…` : text);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The candidate that `word` is probably a misspelling of. */
export function nearMiss(
  word: string,
  candidates: Iterable<string>,
  maxSlips = word.length < 4 ? 1 : 2,
): string | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, "");
  let best: string | undefined;
  let limit = maxSlips + 1;
  for (const candidate of candidates) {
    const [a, b] = [bare(word), bare(candidate)];
    const edits = leven(a, b, { maxDistance: 3 });
    // Swapped letters are one slip, not two.
    const distance = edits === 2 && [...a].sort().join() === [...b].sort().join() ? 1 : edits;
    if (distance < limit) [best, limit] = [candidate, distance];
  }
  return best;
}

/** The end of a message about an unknown `word`: its right spelling, or else `otherwise`. */
export function suggestion(word: string, candidates: Iterable<string>, otherwise = ""): string {
  const match = nearMiss(word, candidates);
  return match === undefined ? otherwise : `Did you mean ${quoted(match)}?`;
}

/** The message for a `word` that is none of the `known` ones. */
export function unknown(kind: string, word: unknown, known: readonly string[]): string {
  const choices = known.length > 0 ? `Use one of ${known.join(", ")}.` : "";
  return `Unknown ${kind} ${quoted(word)}. ${suggestion(String(word), known, choices)}`.trimEnd();
}
