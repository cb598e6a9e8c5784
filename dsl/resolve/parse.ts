// The library's ways from a definition to the model.
import { checkCollisions } from "./collisions.ts";
import { type Diagnostic, formatDiagnostic } from "../source/diagnostic.ts";
import { draftsIn } from "./drafts.ts";
import { definitionDocument, type FlowgroupDefinition } from "../builders/flowgroup.ts";
import { type Located, Problems } from "../source/located.ts";
import type { Flowgroup } from "../model/flowgroup.ts";
import { resolveFlowgroup } from "./resolve.ts";
import { Tokens } from "./tokens.ts";
import { readYaml } from "../source/yaml.ts";

/** How definitions are resolved. */
export interface ParseOptions {
  /** Values for `${name}`. */
  readonly tokens?: Readonly<Record<string, string | number | boolean>>;
  /** The file name that messages and generated headers show. */
  readonly file?: string;
  /** Receives each warning. Default: `console.warn`. */
  readonly onWarning?: (warning: Diagnostic) => void;
}

/**
 * The flowgroups of a YAML text. Throws a {@link DefinitionError} with every problem in it.
 *
 * ```ts
 * import { parseYaml } from "@plumbline/plumbline";
 *
 * const [orders] = parseYaml(
 *   `pipeline: quality
 * flowgroup: orders
 * actions:
 *   - {name: key, type: test, test_type: uniqueness, source: "\${db}.orders", columns: id}`,
 *   { tokens: { db: "main.silver" } },
 * );
 * console.log(orders.actions[0].source); // main.silver.orders
 * ```
 */
export function parseYaml(text: string, options: ParseOptions = {}): Flowgroup[] {
  return parseDocuments(readYaml(text, options.file ?? "<yaml>"), options);
}

/** The model of flowgroups written in TypeScript. Throws a {@link DefinitionError} with every problem. */
export function parseFlowgroups(
  definitions: readonly FlowgroupDefinition[],
  options: ParseOptions = {},
): Flowgroup[] {
  return parseDocuments(
    definitions.map((each) => definitionDocument(each, options.file ?? "<module>")),
    options,
  );
}

function parseDocuments(documents: Located[], options: ParseOptions): Flowgroup[] {
  const { onWarning = (warning) => console.warn(formatDiagnostic(warning)) } = options;
  const problems = new Problems();
  const tokens = new Tokens(options.tokens ?? {}, 'the "tokens" option');
  const flowgroups = documents.flatMap((document) => draftsIn(document, problems)).map((draft) => {
    const template = draft.fields.get("use_template");
    if (template) {
      problems.error(template, "A template is a file of its project: use the command line.");
    }
    return resolveFlowgroup(draft, { problems, tokens, includesTestsOf: () => true });
  });
  checkCollisions(flowgroups, problems);
  problems.settle().forEach((warning) => onWarning(warning));
  return flowgroups.map((
    { at: _at, declarations: _declarations, lhpActions: _lhp, heldBack: _heldBack, ...model },
  ) => model);
}
