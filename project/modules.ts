// Imports the flowgroups that are written in TypeScript.
import { relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { callers, callSiteOf } from "../dsl/builders/call_site.ts";
import { definitionDocument } from "../dsl/builders/flowgroup.ts";
import type { Place } from "../dsl/source/diagnostic.ts";
import type { Located, Problems } from "../dsl/source/located.ts";
import { ifFound, readText } from "./files.ts";
import { isFlowgroup, type Module, RunningTests } from "./lost_exports.ts";

const OUR_FOLDER = new URL(".", import.meta.url).href;

/** The documents that each of `files` exports, by file. `helpers` may export none that is lost. */
export async function importDocuments(
  root: string,
  files: readonly string[],
  helpers: readonly string[],
  problems: Problems,
): Promise<Map<string, Located[]>> {
  const urlOf = (file: string): string => pathToFileURL(resolve(root, file)).href;
  const describe = placeDescriber(root);
  const refuse = (file: string, message: string, frames: Place[] = []): void => {
    const [place = { file, line: 1, column: 1 }, ...uses] = describe(frames);
    problems.errorIn(place, message, uses);
  };

  // One graph loads far faster than many. A fault in it comes up again below, for its own file.
  const graph = files.map((file, i) => `export * as m${i} from ${JSON.stringify(urlOf(file))};`);
  const graphUrl = URL.createObjectURL(new Blob(graph, { type: "text/javascript" }));
  const loaded = await import(graphUrl).catch(() => ({}));

  const modules = new Map<string, Module>();
  const documents = new Map<string, Located[]>();
  for (const [index, file] of [...files, ...helpers].entries()) {
    try {
      const module: Module = loaded[`m${index}`] ?? await import(urlOf(file));
      const exported = [module.default].flat();
      if (index >= files.length) modules.set(file, module);
      else if (exported.length > 0 && exported.every(isFlowgroup)) {
        modules.set(file, module);
        documents.set(file, exported.map((each) => definitionDocument(each, file, describe)));
      } else if (readText(root, file).trim() === "") documents.set(file, []);
      else {
        refuse(
          file,
          'Add "export default flowgroup({ … })", or an array of flowgroups. ' +
            'A helper module\'s name starts with "_".',
        );
      }
    } catch (thrown) {
      refuse(file, ...causeOf(thrown instanceof Error ? thrown : new Error(String(thrown))));
    }
  }

  // A module that failed may be the one that takes up the others' exports.
  if (documents.size < files.length) return documents;
  const running = new RunningTests(files.flatMap((file) => modules.get(file)?.default ?? []));
  for (const [file, module] of modules) {
    for (const [name, value] of running.lostIn(module, !documents.has(file))) {
      const site = callSiteOf(value);
      refuse(
        file,
        `The tests in the export "${name}" of ${file} would never run. Only the default export of ` +
          'a .ts file under pipelines/ is read, unless its name starts with "_". Add them to one.',
        site && callers(site),
      );
    }
  }
  return documents;
}

function causeOf(error: Error): [message: string, frames: Place[]] {
  const message = error.message.replace(/\p{Cc}\[[\d;]*m/gu, "");
  // A syntax error has its place in the message, not on the stack.
  const [, url, line, column] = message.match(/\bat (file:\S*):(\d+):(\d+)/) ?? [];
  const frames = url ? [{ file: url, line: Number(line), column: Number(column) }] : callers(error);
  return [message.split("\n")[0].replace(/^error: /, ""), frames];
}

/** Turns the URLs of stack frames into the project's paths, and adds each line's text. */
function placeDescriber(root: string): (frames: Place[]) => Place[] {
  const lines = new Map<string, string[]>();
  return (frames) =>
    frames.filter(({ file }) => !file.startsWith(OUR_FOLDER)).map((frame) => {
      const path = fileURLToPath(frame.file);
      if (!lines.has(path)) {
        lines.set(
          path,
          ifFound(() => Deno.readTextFileSync(path))?.split(/\r?\n/) ?? [],
        );
      }
      return {
        ...frame,
        file: relative(root, path).replaceAll("\\", "/"),
        excerpt: lines.get(path)![frame.line - 1],
      };
    });
}
