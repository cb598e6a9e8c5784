// LHP's templates: actions and tables with `{{ parameters }}`, which a flowgroup adds to its own.
import { asKeyword } from "../../dsl/model/fields.ts";
import { type Draft, LHP_ACTIONS, variablesOf } from "../../dsl/resolve/drafts.ts";
import { isFieldOfKind } from "../../dsl/resolve/validate.ts";
import { DefinitionError, nearMiss, quoted, suggestion } from "../../dsl/source/diagnostic.ts";
import {
  isScalar,
  type Located,
  mapStrings,
  type Path,
  Problems,
} from "../../dsl/source/located.ts";
import { forField, markLists } from "../../dsl/source/spelt_numbers.ts";
import { readYaml } from "../../dsl/source/yaml.ts";
import { filesUnder, readDocument, YAML_FILE, yamlNamed } from "../files.ts";
import { bindParameters, type ParameterValues, REUSABLE_KEYS } from "./parameters.ts";

const PLAIN = /\{\{\s*([A-Za-z_]\w*)\s*\}\}/g;
const ONE_PLAIN = new RegExp(`^${PLAIN.source}$`);
const TEMPLATE_KEYS = [...REUSABLE_KEYS, "presets", "actions", "tables"];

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

  /** `draft` with what the template that it names in `use` adds. */
  async apply(draft: Draft, use: Located): Promise<Draft> {
    const variables = variablesOf(draft);
    const resolve = (text: string): unknown =>
      variables.listFor(text) ?? variables.expand(text).text;
    const template = this.find(String(resolve(String(use.value))), use)?.usedBy(use);
    if (!template) return draft;

    const actions = this.problems.itemsOf(template.at("actions"));
    const tables = this.problems.itemsOf(template.at("tables"));
    const tests = actions.filter((each) => !LHP_ACTIONS.includes(asKeyword(each.at("type").value)));
    const ours = new Set(this.includeTests ? [...tests, ...tables] : []);
    if (ours.values().some(({ value }) => needsJinja(JSON.stringify(value, null, 1)))) {
      this.jinja ??= await import("./jinja.ts");
    }

    // What only LHP uses is LHP's to judge.
    const problems = ours.size > 0 ? this.problems : new Problems();
    const written = draft.fields.get("template_parameters");
    const given = mapStrings(
      problems.entriesOf(written && markLists(written)),
      resolve,
    ) as ParameterValues;
    const declared = bindParameters(template, given, problems);
    if (written && ours.size > 0) reportUnused(written, template, Object.keys(declared), problems);

    const parameters = { ...given, ...declared };
    const rendered = (item: Located): Located => {
      const renderText = (text: string, path: Path): unknown => {
        if (!text.includes("{{")) return text;
        try {
          return render(text, path, parameters, ours.has(item) ? this.jinja : undefined);
        } catch (error) {
          const message = `Cannot render this: ${(error as Error).message}`;
          if (ours.has(item)) problems.explain(item.at(...path), message);
          return text;
        }
      };
      const renderKey = (key: string, path: Path): string => String(renderText(key, path));
      return item.holding(mapStrings(item.value, renderText, renderKey));
    };
    return {
      ...draft,
      makers: [...draft.makers, { at: template, knownKeys: TEMPLATE_KEYS }],
      template: { actions: actions.map(rendered), tables: tables.map(rendered) },
    };
  }

  private find(name: string, use: Located): Located | undefined {
    if (this.documents.has(name)) return this.documents.get(name);
    const files = this.files ??= filesUnder(this.root, "templates");
    const document = this.problems.attempt(() => {
      const file = yamlNamed(`templates/${name}`, files);
      const document = file && readDocument(this.root, file);
      if (document) return document;
      const known = files.map((file) => file.slice("templates/".length).replace(YAML_FILE, ""));
      throw new DefinitionError(
        file
          ? `${file} is empty.`
          : `There is no templates/${name}.yaml. ${suggestion(name, known)}`,
        use.places()[0],
      );
    });
    this.documents.set(name, document);
    return document;
  }
}

/** A misspelt parameter would leave the default in force. LHP lets a template use undeclared ones. */
function reportUnused(
  given: Located,
  template: Located,
  declared: readonly string[],
  problems: Problems,
): void {
  for (const [name, field] of given.entries()) {
    if (declared.includes(name)) continue;
    const expressions = JSON.stringify(template.value).match(/\{[{%].*?[%}]\}/g) ?? [];
    if (expressions.some((text) => text.split(/\W+/).includes(name))) continue;
    const meant = nearMiss(name, declared);
    const unused = `The template has no parameter ${quoted(name)}.`;
    if (meant) problems.error(field.key(), `${unused} Did you mean "${meant}"?`);
    else problems.warn(field.key(), unused);
  }
}

function needsJinja(text: string): boolean {
  return text.includes("{{") && /\{[{%#]/.test(text.replace(PLAIN, ""));
}

function render(text: string, path: Path, parameters: ParameterValues, jinja?: Jinja): unknown {
  const valueOf = (name: string): unknown => {
    if (!Object.hasOwn(parameters, name)) {
      const hint = suggestion(name, Object.keys(parameters), 'Give it in "template_parameters".');
      throw new Error(`the parameter "${name}" is unknown. ${hint}`);
    }
    if (parameters[name] !== null) return parameters[name];
    throw new Error(
      `the parameter "${name}" has no value. Give it in "template_parameters", or give it a ` +
        '"default", which may be "".',
    );
  };
  const textOf = (name: string): string => {
    const value = valueOf(name);
    if (isScalar(value)) return String(value);
    throw new Error(
      `"${name}" is not a single value. For a list, write {{ ${name} | join(", ") }}.`,
    );
  };
  const key = path.at(-1);
  const [, whole] = text.match(ONE_PLAIN) ?? [];
  let value: unknown = text;
  if (whole) value = forField(path, valueOf(whole));
  else if (!needsJinja(text)) value = text.replace(PLAIN, (_, name) => textOf(name));
  else if (jinja) {
    jinja.neededNames(text).forEach(valueOf);
    value = jinja.renderJinja(text, parameters);
  }
  const isList = typeof value === "string" && /^\s*\[.*\]\s*$/s.test(value) &&
    (key === "key" || isFieldOfKind(key, (kind) => kind.isList));
  if (!isList) return value;
  const [list] = readYaml(value as string, "the rendered list");
  return list && forField(path, markLists(list).value);
}
