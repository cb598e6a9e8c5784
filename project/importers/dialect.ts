// The spellings of other warehouses that Spark would refuse or, worse, read as something else.
import { replaceLexemes } from "../../dsl/sql/lexer.ts";
import { backQuoted } from "../../dsl/sql/names.ts";
import { sqlString } from "../../dsl/sql/text.ts";
import { skip } from "./findings.ts";

const SPARK = ["databricks", "spark", "glue", "fabricspark"];
const DOUBLE_QUOTES_ARE_TEXT = [...SPARK, "bigquery", "mysql"];
const BACKSLASH_ESCAPES = [...DOUBLE_QUOTES_ARE_TEXT, "snowflake", "redshift", "clickhouse"];

const OTHER_LEXEMES = /"(?:[^"]|"")*"|`[^`]*`|--[^\n]*|\/\*.*?\*\//.source;
const WITH_ESCAPES = new RegExp(String.raw`'(?:[^'\\]|\\.|'')*'|${OTHER_LEXEMES}`, "gs");
const WITHOUT_ESCAPES = new RegExp(`'(?:[^']|'')*'|${OTHER_LEXEMES}`, "gs");

const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b" };

export class Dialect {
  readonly isSpark: boolean;

  constructor(private readonly adapter: string | undefined) {
    this.isSpark = SPARK.includes(adapter ?? "");
  }

  /** `sql` with Spark's quotes, and without the comma that others allow before FROM. */
  sql(sql: string): string {
    return replaceLexemes(this.requoted(sql), ({ text }, index, all) => {
      if (text !== ",") return text;
      let next = index + 1;
      while (all[next]?.kind === "comment") next++;
      return all[next]?.text.toLowerCase() === "from" ? "" : text;
    });
  }

  private requoted(sql: string): string {
    if (DOUBLE_QUOTES_ARE_TEXT.includes(this.adapter ?? "")) return sql;
    return sql.replace(this.hasEscapes(sql) ? WITH_ESCAPES : WITHOUT_ESCAPES, (lexeme) => {
      const inside = lexeme.slice(1, -1);
      if (lexeme.startsWith("'")) {
        return /\\|''/.test(inside) ? sqlString(this.text(inside)) : lexeme;
      }
      if (!lexeme.startsWith('"')) return lexeme;
      if (this.adapter) return backQuoted(inside.replaceAll('""', '"'));
      return skip(
        "Its double quotes may be a name or text, and no manifest, profile or server names the warehouse.",
      );
    });
  }

  /** The text that stands between single quotes as `inside`. */
  text(inside: string): string {
    if (!this.hasEscapes(inside)) return inside.replaceAll("''", "'");
    return inside.replace(/''|\\u([\da-f]{4})|\\([^%_])/gis, (_, code?: string, letter = "'") => {
      return code ? String.fromCharCode(parseInt(code, 16)) : ESCAPED[letter] ?? letter;
    });
  }

  /** Where the warehouse is unknown, a lone backslash such as in `\d` shows that it has none. */
  private hasEscapes(text: string): boolean {
    if (this.adapter) return BACKSLASH_ESCAPES.includes(this.adapter);
    return !text.replace(/\\[\\']/g, "").includes("\\");
  }
}
