// Finds a table of the flowgroup by the end of its name.
import { nearMiss, quoted } from "../source/diagnostic.ts";
import type { Located, Problems } from "../source/located.ts";
import { nameKey, nameParts } from "../sql/names.ts";

export class DeclaredNames {
  /** The names, by each of their endings. */
  private readonly byEnding = new Map<string, Located[]>();

  constructor(private readonly problems: Problems) {}

  /** False, with an error, if the table is there already. */
  add(name: Located): boolean {
    const key = nameKey(String(name.value));
    const earlier = this.exactly(key);
    if (earlier) {
      this.problems.error(name, `${quoted(name.value)} is declared twice. Merge them.`, earlier);
      return false;
    }
    key.split(".").forEach((_, index, parts) => {
      const ending = parts.slice(index).join(".");
      this.byEnding.set(ending, [...this.byEnding.get(ending) ?? [], name]);
    });
    return true;
  }

  /** `table` with the full name of the declared table that it means, if it means one. */
  complete(table: Located): Located {
    if (typeof table.value !== "string") return table;
    const key = nameKey(table.value);
    const found = this.byEnding.get(key) ?? [];
    if (this.exactly(key)) return table;
    if (found.length === 1) return table.holding(found[0].value);
    if (found.length > 1) {
      const choices = found.map(({ value }) => value).join(" or ");
      this.problems.error(table, `${quoted(table.value)} could be ${choices}. Write more of it.`);
    } else if (nameParts(table.value).length === 1) {
      const meant = nearMiss(key, this.byEnding.keys());
      if (meant) {
        this.problems.warn(table, `No ${quoted(key)} is declared. Did you mean "${meant}"?`);
      }
    }
    return table;
  }

  private exactly(key: string): Located | undefined {
    return this.byEnding.get(key)?.find(({ value }) => nameKey(String(value)) === key);
  }
}

/** The last dot outside back-quotes. */
const TABLE_AND_COLUMN = /^(.+)\.((?:\s*`(?:[^`]|``)+`\s*)|[^.`]+)$/s;

/** The two halves of a `references` value. */
export function splitReference(text: string): { table: string; column: string } | undefined {
  const [, table, column] = text.match(TABLE_AND_COLUMN) ?? [];
  return table && nameParts(table).length > 0 ? { table, column } : undefined;
}
