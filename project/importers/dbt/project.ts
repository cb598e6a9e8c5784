// A dbt project, as the manifest and the folder both give it.
import { isMapping } from "../../../dsl/source/located.ts";
import { LeftOut, type Table } from "../findings.ts";

export type Fields = Readonly<Record<string, unknown>>;

/** A model, seed, snapshot or source table. */
export interface Relation extends Table {
  /** Why no test can read it. */
  readonly obstacle?: LeftOut;
}

/** Its arguments, settings and SQL may still hold Jinja. */
export interface DbtTest {
  readonly name: string;
  readonly place: string;
  /** The project or package that holds it. */
  readonly package: string;
  readonly config: Fields;
  readonly description?: string;
  /** Whether the user chose `name`. */
  readonly isNamed?: boolean;
  readonly on?: Relation;
  readonly body:
    | { readonly kind: "generic"; readonly macro: string; readonly args: Fields }
    | { readonly kind: "singular"; readonly sql: string }
    | { readonly kind: "freshness"; readonly args: Fields };
}

/** What Jinja can see. */
export interface Surroundings {
  readonly target: { name?: string; type: string; database: string; schema: string };
  /** The `dbt_project.yml` of the project, and then of each package. A manifest may have none. */
  readonly settings: readonly Fields[];
}

export interface DbtProject extends Surroundings {
  readonly name: string;
  /** Such as "snowflake", if it is known. */
  readonly adapter?: string;
  /** The names of the project's own macros, with `test_` before those of tests. */
  readonly macros: ReadonlySet<string>;
  /** By `refKey` or `sourceKey`. A `ref` that is not here names a table of the target's schema. */
  readonly relations: ReadonlyMap<string, Relation>;
  readonly tests: readonly DbtTest[];
  readonly notes: readonly string[];
}

export function refKey(name: unknown, version?: unknown): string {
  return `${name}@${version ?? ""}`;
}

export function sourceKey(source: unknown, table: unknown): string {
  return JSON.stringify([source, table].map(String));
}

export function obstacleOf(
  label: string,
  isEnabled: boolean,
  materialized?: unknown,
): LeftOut | undefined {
  if (!isEnabled) return new LeftOut(`${label} is disabled.`, "disabled");
  if (materialized === "ephemeral") {
    return new LeftOut(
      `${label} is ephemeral, so it has no table. Make it a view, and import again.`,
    );
  }
}

/** Source freshness is a test once it has a limit. */
export function hasLimit(freshness: Fields): boolean {
  return [freshness.warn_after, freshness.error_after]
    .some((limit) => (fieldsIn(limit).count ?? undefined) !== undefined);
}

export function fieldsIn(value: unknown): Fields {
  return isMapping(value) ? value : {};
}

export function listIn(value: unknown): unknown[] {
  return [value ?? []].flat();
}

/** A name without its warehouse's quotes. */
export function unquoted(name: unknown): string {
  return String(name).trim().replace(/^["`](.+)["`]$/s, "$1");
}
