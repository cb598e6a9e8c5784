// Imports the flowgroups that are written in TypeScript.
import { relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { callers } from "../dsl/builders/call_site.ts";
import type { Place } from "../dsl/source/diagnostic.ts";
import { definitionDocument } from "../dsl/builders/flowgroup.ts";
import { childOf, type Located, type Problems } from "../dsl/source/located.ts";
import { ifFound } from "./files.ts";

const OUR_FOLDER = new URL(".", import.meta.url).href;

/** The documents that each of `files` exports, by file. */
export async function importDocuments(
  root: string,
  files: readonly string[],
  problems: Problems,
): Promise<Map<string, Located[]>> {
  const urls = files.map((file) => pathToFileURL(resolve(root, file)).href);
  const describe = placeDescriber(root);

  // One graph loads far faster than many. A fault in it comes up again below, for its own file.
  const graph = urls.map((url, i) => `export * as m${i} from ${JSON.stringify(url)};`).join("");
  const graphUrl = URL.createObjectURL(new Blob([graph], { type: "text/javascript" }));
  const modules = await import(graphUrl).catch(() => ({}));

  const documents = new Map<string, Located[]>();
  for (const [index, file] of files.entries()) {
    const refuse = (message: string, [place, ...uses]: Place[]): void => {
      const notes = uses.map((place) => ({ label: "used here", place }));
      problems.diagnostics.push({
        severity: "error",
        message,
        place: place ?? { file, line: 1, column: 1 },
        notes,
      });
    };
    try {
      const exported = [(modules[`m${index}`] ?? await import(urls[index])).default].flat();
      if (
        exported.length > 0 &&
        exported.every((each) => childOf(each, "pipeline") || childOf(each, "actions"))
      ) {
        documents.set(file, exported.map((each) => definitionDocument(each, file, describe)));
      } else {
        refuse(
          'Add "export default flowgroup({ … })", or an array of flowgroups. A helper module\'s name starts with "_".',
          [],
        );
      }
    } catch (thrown) {
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      const message = error.message.replace(/\p{Cc}\[[\d;]*m/gu, "");
      // A syntax error has its place in the message, not on the stack.
      const [, url, line, column] = message.match(/\bat (file:\S*):(\d+):(\d+)/) ?? [];
      const places = url
        ? [{ file: url, line: Number(line), column: Number(column) }]
        : callers(error);
      refuse(message.split("\n")[0].replace(/^error: /, ""), describe(places));
    }
  }
  return documents;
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
