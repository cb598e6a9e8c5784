// Flowgroups as TypeScript modules that call the builders.
import { camelCase } from "../dsl/builders/spelling.ts";
import type { WrittenFlowgroup, WrittenTable } from "../dsl/resolve/written.ts";
import { claimName, lastPart, plainWord } from "../dsl/sql/names.ts";
import { call, type Code, Imports, print, raw } from "./typescript/code.ts";
import { type Handle, setting, tableCall } from "./typescript/tables.ts";
import { builderCall } from "./typescript/tests.ts";

export function typescriptModule(flowgroups: readonly WrittenFlowgroup[]): string {
  const imports = new Imports();
  const taken = new Set<string>();
  const constants: string[] = [];
  const calls = flowgroups.map((flowgroup) => {
    const handles = handlesOf(flowgroup.tables, taken);
    constants.push(...declarations(handles, imports));
    return flowgroupCall(flowgroup, handles.map(({ variable }) => variable), imports);
  });
  return moduleText(imports.print(), ...constants, defaultExport(calls));
}

/** One module that exports each table, and one with the flowgroup, which imports `tablesPath`. */
export function splitModules(
  flowgroup: WrittenFlowgroup,
  tablesPath: string,
): { tables: string; flowgroup: string } {
  const [forTables, forFlowgroup] = [new Imports(), new Imports()];
  const handles = handlesOf(flowgroup.tables, new Set());
  const constants = declarations(handles, forTables).map((constant) => `export ${constant}`);
  const variables = handles.map(({ variable }) => `tables.${variable}`);
  const exported = defaultExport([flowgroupCall(flowgroup, variables, forFlowgroup)]);
  const imports = `${forFlowgroup.print()}\nimport * as tables from ${print(tablesPath)};`;
  return {
    tables: moduleText(forTables.print(), ...constants),
    flowgroup: moduleText(imports, exported),
  };
}

/** The ending keeps each variable apart from keywords and builders. */
function handlesOf(tables: readonly WrittenTable[] = [], taken: Set<string>): Handle[] {
  return tables.map((table) => {
    const word = camelCase(plainWord(lastPart(table.name)).toLowerCase().replace(/_+/g, "_"));
    const variable = `${/^[a-z]/i.test(word) ? "" : "sample"}${word.replace(/_$/, "")}Table`;
    return { table, variable: claimName(variable, taken) };
  });
}

function declarations(handles: readonly Handle[], imports: Imports): string[] {
  const earlier = new Map<string, Handle>();
  return handles.map((handle) => {
    const code = print(tableCall(handle.table, earlier, imports));
    earlier.set(handle.table.name, handle);
    return `const ${handle.variable} = ${code};`;
  });
}

function flowgroupCall(flowgroup: WrittenFlowgroup, tables: string[], imports: Imports): Code {
  const { tables: _, actions, ...settings } = flowgroup;
  return call(imports.use("flowgroup"), {
    ...Object.fromEntries(
      Object.entries(settings).map(([key, value]) => [key, setting(key, value, imports)]),
    ),
    ...tables.length > 0 && { tables: tables.map(raw) },
    ...actions && { actions: actions.map((test) => builderCall(test, imports)) },
  });
}

function defaultExport(calls: Code[]): string {
  return `export default ${print(calls.length === 1 ? calls[0] : calls)};`;
}

function moduleText(...paragraphs: string[]): string {
  return `${paragraphs.join("\n\n")}\n`;
}
