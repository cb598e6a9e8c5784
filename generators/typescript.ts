// Flowgroups as a TypeScript module that calls the builders.
import { isMapping } from "../dsl/source/located.ts";
import type { Fields, WrittenFlowgroup } from "../dsl/resolve/written.ts";

const WIDTH = 80;
const LISTS = /columns$|^(tags|depends_on)$/;
/** Fields whose types take a number or boolean. Any other such scalar is written as text. */
const NOT_ONLY_TEXT = /_value$|^(tolerance|max_violations|warn_above|allow_nulls|test_id)$/;

/** Source code, as opposed to a string to be quoted. */
class Code {
  constructor(readonly print: (indent: string) => string) {}
}

export function typescriptModule(flowgroups: readonly WrittenFlowgroup[]): string {
  const builders = flowgroups.flatMap(({ actions }) =>
    actions.map(({ test_type }) => camelCase(String(test_type)))
  );
  const names = [...new Set(["flowgroup", ...builders])].sort();
  const oneLine = `import { ${names.join(", ")} } from "@plumbline/plumbline";`;
  const imports = oneLine.length <= WIDTH
    ? oneLine
    : `import {\n${names.map((name) => `  ${name},\n`).join("")}} from "@plumbline/plumbline";`;
  const calls = flowgroups.map(({ actions, variables, ...settings }) =>
    call("flowgroup", {
      ...options(settings),
      ...variables ? { variables } : {},
      actions: actions.map(builderCall),
    })
  );
  return `${imports}\n\nexport default ${print(calls.length === 1 ? calls[0] : calls, "")};\n`;
}

function builderCall({ type: _, test_type, on_violation, ...fields }: Fields): Code {
  if (test_type !== "row_count" && Array.isArray(fields.source) && fields.source.length === 1) {
    [fields.source] = fields.source;
  }
  return call(
    camelCase(String(test_type)),
    options(fields),
    on_violation ? `.onViolation(${print(on_violation, "")})` : "",
  );
}

function call(name: string, argument: Fields, chain = ""): Code {
  return new Code((indent) => `${name}(${print(argument, indent)})${chain}`);
}

function options(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => {
      const typed = (item: unknown): unknown => {
        if (isMapping(item)) return options(item);
        if (!NOT_ONLY_TEXT.test(key)) return item === null ? item : String(item);
        // The compiler takes these only in their plain spelling.
        if (key === "allow_nulls" && /^(true|false)$/i.test(String(item))) {
          return /^t/i.test(String(item));
        }
        return /^(tolerance|max_violations|warn_above)$/.test(key) &&
            /^\d+(\.0*)?$/.test(String(item))
          ? Number(item)
          : item;
      };
      return [
        camelCase(key),
        Array.isArray(value) || LISTS.test(key) ? [value].flat().map(typed) : typed(value),
      ];
    }),
  );
}

function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
}

function print(value: unknown, indent: string): string {
  if (value instanceof Code) return value.print(indent);
  if (typeof value === "string") return stringLiteral(value);
  const inner = `${indent}  `;
  const block = (open: string, items: string[], close: string): string =>
    `${open}\n${items.map((item) => `${inner}${item},\n`).join("")}${indent}${close}`;
  if (Array.isArray(value)) {
    const items = value.map((item) => print(item, inner));
    const line = `[${items.join(", ")}]`;
    return !line.includes("\n") && indent.length + line.length < WIDTH - 20
      ? line
      : block("[", items, "]");
  }
  if (!isMapping(value)) return String(value);
  const key = (name: string): string =>
    /^[A-Za-z]\w*$/.test(name) ? name : `[${JSON.stringify(name)}]`;
  return block(
    "{",
    Object.entries(value).map(([name, item]) => `${key(name)}: ${print(item, inner)}`),
    "}",
  );
}

/** Text of several lines keeps them, in a template literal. */
function stringLiteral(text: string): string {
  if (!text.trimEnd().includes("\n") || /[^\n\P{Cc}]|[\p{Cs}\p{Zl}\p{Zp}]/u.test(text)) {
    return JSON.stringify(text);
  }
  return `\`${text.replace(/[\\`]|\$(?=\{)/g, "\\$&")}\``;
}
