// Finds the flowgroups in a document, before anything in them is resolved.
import { nearMiss, unknown } from "../source/diagnostic.ts";
import { asKeyword } from "../model/fields.ts";
import { isMapping, type Located, type Problems } from "../source/located.ts";
import { Variables } from "./tokens.ts";

/** A flowgroup as written, with what it inherits. */
export interface Draft {
  readonly at: Located;
  readonly fields: ReadonlyMap<string, Located>;
  /** The parameters of the blueprint instance that it comes from. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** The rendered actions of its template. */
  readonly templateActions?: readonly Located[];
}

const INHERITED = [
  "pipeline",
  "use_template",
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
  const shared = document.fields();
  if (!shared.has("flowgroups")) return draftOf(document, problems);
  for (const [key, field] of shared) {
    if (LIST_KEYS.includes(key)) continue;
    const uninherited =
      `"${key}" is not inherited by the entries of "flowgroups". Move it into them.`;
    if (key === "actions" || key === "tables") problems.error(field.key(), uninherited);
    else if (!FLOWGROUP_KEYS.includes(key)) reportStray(field, LIST_KEYS, "warn", problems);
    else if (!field.hasAnchor()) problems.warn(field.key(), uninherited);
  }
  const inherited = [...shared].filter(([key]) => INHERITED.includes(key));
  return problems.itemsOf(shared.get("flowgroups"))
    .flatMap((entry) => draftOf(entry, problems))
    .map(({ at, fields }) => ({ at, fields: new Map([...inherited, ...fields]) }));
}

export function draftOf(at: Located, problems: Problems): Draft[] {
  if (!isMapping(at.value)) {
    problems.error(at, 'A flowgroup must be a mapping with "pipeline", "flowgroup" and "actions".');
    return [];
  }
  const fields = at.fields();
  for (const [key, field] of fields) {
    if (FLOWGROUP_KEYS.includes(key)) continue;
    reportStray(field, FLOWGROUP_KEYS, isSharedWithLhp(fields) ? "warn" : "error", problems);
  }
  return [{ at, fields }];
}

export function variablesOf({ fields, parameters }: Draft): Variables {
  const own = fields.get("variables")?.value;
  return new Variables({ ...parameters, ...isMapping(own) ? own : {} });
}

/** LHP ignores unknown keys, so the flowgroups that it builds may well have some. */
function isSharedWithLhp(fields: Draft["fields"]): boolean {
  const actions = fields.get("actions")?.value;
  return fields.has("use_template") ||
    Array.isArray(actions) &&
      actions.some((action) => LHP_ACTIONS.includes(asKeyword(action?.type)));
}

/** A key that only holds anchors is no fault, and a near miss always is one. */
function reportStray(
  field: Located,
  known: string[],
  severity: "warn" | "error",
  problems: Problems,
): void {
  const key = String(field.key().value);
  if (nearMiss(key, known)) problems.error(field.key(), unknown("key", key, known));
  else if (!field.hasAnchor()) problems[severity](field.key(), unknown("key", key, known));
}
