import type { DataTest } from "../dsl/model/model.gen.ts";

/** A few rows, with each value as text or null. */
export interface Sample {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly (string | null)[])[];
}

/** What an engine found when it ran a test's plan. */
export interface Measurement {
  /** How many rows the query returned. */
  readonly rows: number;
  /** How many of them break at least one expectation. */
  readonly broken: number;
  /** How many break each expectation, by its name. */
  readonly failed: Readonly<Record<string, number>>;
  /** Up to `SAMPLE_SIZE` of the plan's offenders. Needed only if `broken` is above zero. */
  readonly sample?: Sample;
}

export type Outcome = Measurement | { readonly error: string };

/** Yields one outcome a test, in order. Throws a `DefinitionError` if it cannot run at all. */
export type Engine = (tests: readonly DataTest[]) => AsyncIterable<Outcome>;
