// Quoting for DuckDB.

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function text(value: string): string {
  const literal = `'${value.replaceAll("'", "''")}'`;
  // A NUL would end the statement.
  return value.includes("\0") ? `(${literal.replaceAll("\0", "' || chr(0) || '")})` : literal;
}

export function textList(values: readonly string[]): string {
  return `[${values.map(text).join(", ")}]`;
}

export function matches(sql: string, pattern: string): string {
  return `regexp_full_match(${sql}, ${text(pattern)})`;
}
