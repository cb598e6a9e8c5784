/**
 * Imports a module by its path from `cli/`. Behind a literal `import()`, Deno reads every module
 * and downloads every library at start-up, whether it is needed or not.
 */
export function importUnseen<Module>(path: string): Promise<Module> {
  return import(new URL(path, import.meta.url).href);
}
