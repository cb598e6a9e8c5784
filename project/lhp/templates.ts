// LHP's templates: actions with `{{ parameters }}`, which a flowgroup adds to its own.
import { DefinitionError, nearMiss, quoted, suggestion } from "../../dsl/source/diagnostic.ts";
import { type Draft, LHP_ACTIONS, variablesOf } from "../../dsl/resolve/drafts.ts";
import {
  isScalar,
  type Located,
  mapStrings,
  type Path,
  Problems,
} from "../../dsl/source/located.ts";
import { readYaml } from "../../dsl/source/yaml.ts";
import { filesUnder, readDocument, YAML_FILE, yamlNamed } from "../files.ts";
import { bindParameters } from "./parameters.ts";

const PLAIN = /\{\{\s*([A-Za-z_]\w*)\s*\}\}/g;
const ONE_PLAIN = new RegExp(`^${PLAIN.source}$`);
const LIST_FIELD = /columns$|^(source|expectations|tags|depends_on)$/;

type Parameters = Readonly<Record<string, unknown>>;
type Jinja = typeof import("./jinja.ts");

export class Templates {
  private readonly documents = new Map<string, Located | undefined>();
  private files?: string[];
  private jinja?: Jinja;

  constructor(
    private readonly root: string,
    private readonly problems: Problems,
    private readonly includeTests: boolean,
  ) {}

  /** `draft` with the actions of its template. */
  async apply(draft: Draft): Promise<Draft> {
    const use = draft.fields.get("use_template");
    if (!use) return draft;
    const variables = variablesOf(draft);
    const resolve = (text: string): unknown =>
      variables.listFor(text) ?? variables.expand(text).text;
    const template = this.find(String(resolve(String(use.value))), use)?.usedBy(use);
    if (!template) return draft;

    const actions = this.problems.itemsOf(template.at("actions"));
    const isOurs = (action: Located): boolean =>
      this.includeTests && !LHP_ACTIONS.includes(action.at("type").value);
    const ours = actions.filter(isOurs);
    if (ours.some(({ value }) => needsJinja(JSON.stringify(value)))) {
      this.jinja ??= await import("./jinja.ts");
    }

    // What only LHP uses is LHP's to judge.
    const ignored = new Problems();
    const problems = ours.length > 0 ? this.problems : ignored;
    const given = mapStrings(
      problems.entriesOf(draft.fields.get("template_parameters")),
      resolve,
    ) as Parameters;
    const declared = bindParameters(template, given, problems);
    for (const name of Object.keys(given).filter((name) => !Object.hasOwn(declared, name))) {
      const meant = nearMiss(
        name,
        Object.keys(declared).filter((other) => !Object.hasOwn(given, other)),
      );
      const field = draft.fields.get("template_parameters")!.at(name).key();
      if (meant) {
        problems.warn(field, `The template declares no ${quoted(name)}. Did you mean "${meant}"?`);
      }
    }

    const parameters = { ...given, ...declared };
    const templateActions = actions.map((action) =>
      action.holding(mapStrings(action.value, (text, path) => {
        if (!text.includes("{{")) return text;
        try {
          return render(text, path, parameters, isOurs(action) ? this.jinja : undefined);
        } catch (error) {
          if (isOurs(action)) {
            problems.error(action.at(...path), `Cannot render this: ${(error as Error).message}`);
          }
          return text;
        }
      }))
    );
    return { ...draft, templateActions };
  }

  private find(name: string, use: Located): Located | undefined {
    if (this.documents.has(name)) return this.documents.get(name);
    const files = this.files ??= filesUnder(this.root, "templates");
    const document = this.problems.attempt(() => {
      const file = yamlNamed(`templates/${name}`, files);
      if (file) return readDocument(this.root, file);
      const known = files.map((file) => file.slice("templates/".length).replace(YAML_FILE, ""));
      throw new DefinitionError(
        `There is no templates/${name}.yaml. ${suggestion(name, known)}`,
        use.places()[0],
      );
    });
    if (document && !document.fields().has("actions")) {
      this.problems.error(document, '"actions" is missing or empty.');
    }
    this.documents.set(name, document);
    return document;
  }
}

function needsJinja(text: string): boolean {
  return text.includes("{{") && /\{[{%#]/.test(text.replace(PLAIN, ""));
}

function render(text: string, path: Path, parameters: Parameters, jinja?: Jinja): unknown {
  const valueOf = (name: string): unknown => {
    if (Object.hasOwn(parameters, name)) return parameters[name];
    const hint = suggestion(name, Object.keys(parameters), 'Give it in "template_parameters".');
    throw new Error(`the parameter "${name}" is unknown. ${hint}`);
  };
  const textOf = (name: string): string => {
    const value = valueOf(name) ?? "";
    if (isScalar(value)) return String(value);
    throw new Error(
      `"${name}" is not a single value. For a list, write {{ ${name} | join(", ") }}.`,
    );
  };
  const [, whole] = text.match(ONE_PLAIN) ?? [];
  const value = whole
    ? valueOf(whole)
    : needsJinja(text)
    ? (jinja ? jinja.renderJinja(text, parameters) : text)
    : text.replace(PLAIN, (_, name) => textOf(name));
  const isList = typeof value === "string" && LIST_FIELD.test(String(path.at(-1))) &&
    /^\s*\[.*\]\s*$/s.test(value);
  return isList ? readYaml(value, "the rendered list")[0]?.value : value;
}
