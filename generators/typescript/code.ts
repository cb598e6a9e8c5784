// Prints values and calls as TypeScript.
import { isMapping } from "../../dsl/source/located.ts";

const WIDTH = 80;

/** Source code, as opposed to a string to be quoted. */
export class Code {
  constructor(readonly print: (indent: string) => string) {}
}

export function raw(text: string): Code {
  return new Code(() => text);
}

export function call(callee: string | Code, ...values: unknown[]): Code {
  return new Code((indent) => {
    const name = typeof callee === "string" ? callee : callee.print(indent);
    return `${name}(${values.map((value) => print(value, indent)).join(", ")})`;
  });
}

export function method(owner: Code, name: string, ...values: unknown[]): Code {
  return call(new Code((indent) => `${owner.print(indent)}.${name}`), ...values);
}

/** The names that a module takes from Plumbline. */
export class Imports {
  private readonly names = new Set<string>();

  use(name: string): string {
    this.names.add(name);
    return name;
  }

  print(): string {
    const names = [...this.names].sort();
    const line = `import { ${names.join(", ")} } from "@plumbline/plumbline";`;
    if (line.length <= WIDTH) return line;
    return `import ${block("{", names, "}", "")} from "@plumbline/plumbline";`;
  }
}

export function print(value: unknown, indent = ""): string {
  if (value instanceof Code) return value.print(indent);
  if (typeof value === "string") return stringLiteral(value);
  const inner = `${indent}  `;
  if (Array.isArray(value)) {
    const items = value.map((item) => print(item, inner));
    return oneLine(`[${items.join(", ")}]`, indent) ?? block("[", items, "]", indent);
  }
  if (!isMapping(value)) return String(value);
  const items = Object.entries(value).map(([key, item]) => {
    // Written plainly, this key would set the object's prototype.
    const name = key === "__proto__" ? '["__proto__"]' : propertyName(key);
    return `${name}: ${print(item, inner)}`;
  });
  if (items.length === 0) return "{}";
  return oneLine(`{ ${items.join(", ")} }`, indent) ?? block("{", items, "}", indent);
}

export function propertyName(key: string): string {
  return /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
}

/** Leaves room for what stands before it. */
function oneLine(text: string, indent: string): string | undefined {
  return !text.includes("\n") && indent.length + text.length < WIDTH - 20 ? text : undefined;
}

function block(open: string, items: string[], close: string, indent: string): string {
  return `${open}\n${items.map((item) => `${indent}  ${item},\n`).join("")}${indent}${close}`;
}

/** Text of several lines keeps them, in a template literal. */
function stringLiteral(text: string): string {
  if (!text.trimEnd().includes("\n") || /[^\n\P{Cc}]|[\p{Cs}\p{Zl}\p{Zp}]/u.test(text)) {
    return JSON.stringify(text);
  }
  return `\`${text.replace(/[\\`]|\$(?=\{)/g, "\\$&")}\``;
}
