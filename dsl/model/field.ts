// How the schema declares a field: its description, whether it is needed, and its kind.
// The mini edition starts 10 ms sooner.
import * as z from "npm:zod@4.6.7/mini";

export { z };

export type Kind<T> = z.ZodMiniType<T>;

/** Unlike `z.describe`, this adds no check that every parse would run. */
export function described<Schema extends Kind<unknown>>(
  schema: Schema,
  description: string,
  title?: string,
): Schema {
  z.globalRegistry.add(schema, { description, title });
  return schema;
}

/** What a field holds, for the code that treats all tables, columns or SQL alike. */
export interface FieldKind {
  /**
   * A `literal` is a value or pattern that the data is held to. A `scalar` may be a number or a
   * boolean, where `text` is always text. `data` is nested, and the user's own.
   */
  readonly holds: "table" | "column" | "sql" | "literal" | "text" | "scalar" | "entries" | "data";
  readonly isList?: boolean;
  /** The columns or SQL are those of the table that `source` is compared with. */
  readonly isOfReference?: boolean;
  /** The test names this table, but does not read it. */
  readonly isUnread?: boolean;
  /** The fields of each of the `entries`. */
  readonly entry?: ReadonlyMap<string, FieldKind>;
}

const KINDS = new WeakMap<object, FieldKind>();

function kindOfField(field: object): FieldKind {
  return KINDS.get(field) ?? { holds: "text" };
}

export function kindsOfShape(shape: z.core.$ZodShape): ReadonlyMap<string, FieldKind> {
  return new Map(Object.entries(shape).map(([key, field]) => [key, kindOfField(field)]));
}

/** `field`, marked with the kind of `like` and with `marks`. */
export function marked<Field extends object>(
  field: Field,
  marks: Partial<FieldKind>,
  like: object = field,
): Field {
  KINDS.set(field, { ...kindOfField(like), ...marks });
  return field;
}

export function ofReference<T>(kind: Kind<T>): Kind<T> {
  return marked(kind.clone(), { isOfReference: true }, kind);
}

export function required<Field extends Kind<unknown>>(kind: Field, description: string): Field {
  return marked(described(kind.clone(), description), {}, kind);
}

export function optional<T>(kind: Kind<T>, description: string): z.ZodMiniOptional<Kind<T>> {
  return marked(described(z.optional(kind), description), {}, kind);
}

export function defaulted<T>(
  kind: Kind<T>,
  value: z.core.util.NoUndefined<T>,
  description: string,
): z.ZodMiniDefault<Kind<T>> {
  return marked(described(z._default(kind, value), description), {}, kind);
}

/** `kind`, after the ways to write a value are brought to one. */
export function normalized<T>(normalize: (value: unknown) => unknown, kind: Kind<T>): Kind<T> {
  return z.pipe(z.transform(normalize), kind);
}
