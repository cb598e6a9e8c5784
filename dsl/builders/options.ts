// The types from which the builders' options are made.

/** Text with a `${token}` or `%{variable}`, which is resolved before validation. */
export type Token = `${string}{${string}}${string}`;

/** What a violation does: fail the update, only record it, or drop the row from the test's table. */
export type Action = "fail" | "warn" | "drop" | Token;

/** A count of rows, or a share of them such as `"0.5%"`. */
export type Amount = number | `${number}%` | Token;

/** A number, exact decimal text, a date, a timestamp, `current_date()` or `current_timestamp()`. */
export type Bound = number | bigint | string | Date;

/** A test type's generated `Fields`, with other types for some. A key that it lacks is an error. */
export type Refined<
  Fields,
  Types extends { [Key in keyof Types]: Key extends keyof Fields ? unknown : never },
> = { readonly [Key in keyof Fields]: Key extends keyof Types ? Types[Key] : Fields[Key] };
