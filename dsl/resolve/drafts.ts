// Finds the flowgroups in a document, before anything in them is resolved.
import { childOf, isMapping, type Located, type Problems } from "../source/located.ts";
import { markLists } from "../source/spelt_numbers.ts";
import { Variables } from "./tokens.ts";
import { reportEmpty } from "./validate.ts";

/** A flowgroup as written, with what it inherits. */
export interface Draft {
  readonly at: Located;
  readonly fields: ReadonlyMap<string, Located>;
  /** The mappings that it is made from: its own, and any list, template, blueprint or instance. */
  readonly makers: readonly Maker[];
  /** The parameters of the blueprint instance that it comes from. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** What its template adds, rendered. */
  readonly template?: { readonly actions: readonly Located[]; readonly tables: readonly Located[] };
}

export interface Maker {
  readonly at: Located;
  readonly knownKeys: readonly string[];
}

const INHERITED = [
  "pipeline",
  "use_template",
  "layout",
  "tags",
  "presets",
  "operational_metadata",
  "job_name",
];
const LIST_KEYS = [...INHERITED, "flowgroups", "description"];
export const FLOWGROUP_KEYS = [
  ...INHERITED,
  "flowgroup",
  "description",
  "actions",
  "tables",
  "variables",
  "template_parameters",
];

/** The kinds of action that Lakehouse Plumber generates and Plumbline passes over. */
export const LHP_ACTIONS: readonly unknown[] = ["load", "transform", "write"];

export function draftsIn(document: Located, problems: Problems): Draft[] {
  if (childOf(document.value, "flowgroups") === undefined) return draftOf(document, problems);
  const inherited = [...document.fields()].filter(([key]) => INHERITED.includes(key));
  return listedDrafts(document, problems).map(({ at, fields, makers }) => ({
    at,
    fields: new Map([...inherited, ...fields]),
    makers: [...makers, { at: document, knownKeys: LIST_KEYS }],
  }));
}

/** The entries of the `flowgroups` of a file or blueprint. */
export function listedDrafts(owner: Located, problems: Problems): Draft[] {
  const list = owner.fields().get("flowgroups");
  if (!list) reportEmpty(owner, "flowgroups", problems);
  return problems.itemsOf(list).flatMap((entry) => draftOf(entry, problems));
}

function draftOf(at: Located, problems: Problems): Draft[] {
  if (isMapping(at.value)) {
    return [{ at, fields: at.fields(), makers: [{ at, knownKeys: FLOWGROUP_KEYS }] }];
  }
  problems.error(at, 'A flowgroup must be a mapping with "pipeline", "flowgroup" and its tests.');
  return [];
}

export function variablesOf({ fields, parameters }: Draft): Variables {
  const written = fields.get("variables");
  const own = written && markLists(written).value;
  return new Variables({ ...parameters, ...isMapping(own) ? own : {} });
}
