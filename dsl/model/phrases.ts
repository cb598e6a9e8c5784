// The pieces of which a test's rule is put in words.

/** Such as "a, b or c". A long list is cut. */
export function listed(items: readonly string[], conjunction = "and"): string {
  if (items.length > 8) {
    return `${items.slice(0, 7).join(", ")} ${conjunction} ${items.length - 7} more`;
  }
  return items.length < 2
    ? items.join()
    : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** Columns that count as one value. */
export function key(columns: readonly string[]): string {
  return columns.length === 1 ? columns[0] : `(${columns.join(", ")})`;
}

export function between(
  { min_value, max_value }: { min_value?: string; max_value?: string },
): string {
  if (max_value === undefined) return `at least ${min_value}`;
  return min_value === undefined ? `at most ${max_value}` : `between ${min_value} and ${max_value}`;
}

export function within(tolerance: number | string): string {
  return Number(tolerance) === 0 ? "" : `, within ${tolerance}`;
}

export function allHold(expectations: readonly { expression: string }[]): string {
  return listed(expectations.map(({ expression }) => expression.trim()));
}

export function spelling(value: string | number | boolean | { number: string }): string {
  return typeof value === "object" ? value.number : String(value);
}

export function typed([column, type]: [string, string | null]): string {
  return type ? `${column} (${type})` : column;
}
