// Turns the catalogs and schemas in imported tests into tokens.
import { fieldsOf } from "../../dsl/model/kinds.ts";
import { escapeTokens } from "../../dsl/resolve/tokens.ts";
import { mapStrings } from "../../dsl/source/located.ts";
import { claimName, plainWord } from "../../dsl/sql/names.ts";
import { type Entry, identifier, type Schema } from "./findings.ts";

const PART = /(?:\w+|(?:`[^`]*`)+)\./.source;
const TEXT_OR_COMMENT = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|--[^\n]*|\/\*.*?\*\//.source;
/** A catalog and schema, or something in which they would be no name. */
const QUALIFIER = new RegExp(`(?<![\\w.\`])${PART}${PART}|\`[^\`]*\`|${TEXT_OR_COMMENT}`, "gs");

export class SchemaTokens {
  /** The value of each token that is in use. */
  readonly values = new Map<string, string>();
  private readonly schemas: ReadonlyMap<string, Schema>;
  private readonly tokens = new Map<string, string>();
  private readonly taken = new Set(["catalog", "schema"]);

  /** The first schema is `${catalog}.${schema}`. Names in any other than these stay written out. */
  constructor(private readonly known: readonly Schema[]) {
    this.schemas = new Map(
      known.map((each) => [`${identifier(each.catalog)}.${identifier(each.schema)}.`, each]),
    );
  }

  /** With the source's own braces kept as text. */
  entry(entry: Entry): Entry {
    return mapStrings(entry, (text, [field]) => {
      const kind = fieldsOf(entry.test_type).get(String(field))?.holds ?? "table";
      return ["table", "sql", "entries"].includes(kind) ? this.sql(text) : escapeTokens(text);
    }) as Entry;
  }

  sql(sql: string): string {
    return escapeTokens(sql).replace(QUALIFIER, (qualifier) => {
      const { catalog, schema } = this.schemas.get(qualifier) ?? {};
      if (catalog === undefined || schema === undefined) return qualifier;
      return `${this.token("catalog", catalog)}.${this.token("schema", schema)}.`;
    });
  }

  private token(kind: keyof Schema, name: string): string {
    const main = this.known[0][kind];
    let token = this.tokens.get(`${kind} ${name}`);
    if (token === undefined) {
      // dbt's custom schemas extend the main one, so one edit moves them all.
      const extendsMain = name.startsWith(`${main}_`) &&
        identifier(main) + name.slice(main.length) === identifier(name);
      const word = extendsMain ? name.slice(main.length + 1) : name;
      token = name === main
        ? kind
        : claimName(plainWord(`${word}_${kind}`).toLowerCase(), this.taken);
      this.tokens.set(`${kind} ${name}`, token);
      const value = extendsMain ? `${this.token(kind, main)}_${word}` : identifier(name);
      this.values.set(token, value);
    }
    return `\${${token}}`;
  }
}
