// An environment's tokens, from `substitutions/<env>.yaml`.
import { join } from "node:path";
import {
  DefinitionError,
  nearMiss,
  quoted,
  suggestion,
  unknown,
} from "../dsl/source/diagnostic.ts";
import { fileName } from "../dsl/model/fields.ts";
import type { Located, Problems } from "../dsl/source/located.ts";
import { reportSlips } from "../dsl/resolve/content.ts";
import { Tokens } from "../dsl/resolve/tokens.ts";
import { entriesIn, readDocument, YAML_FILE, yamlNamed } from "./files.ts";

export interface Environment {
  readonly tokens: Tokens;
  /** The file's `secrets` block. */
  readonly secrets?: Located;
}

/** Throws on any fault, since every token would otherwise be reported as unknown. */
export function readEnvironment(root: string, env: string, problems: Problems): Environment {
  const { error } = fileName.safeParse(env);
  if (error) throw new DefinitionError(`The environment ${error.issues[0].message}.`);

  const files = entriesIn(join(root, "substitutions")).map(({ name }) => name)
    .filter((name) => YAML_FILE.test(name) && !name.startsWith("."));
  const name = yamlNamed(env, files);
  if (name === undefined && files.length > 0) {
    const known = files.map((file) => file.replace(YAML_FILE, ""));
    const hint = suggestion(env, known, `It has ${known.join(", ")}.`);
    throw new DefinitionError(`substitutions/ defines no environment ${quoted(env)}. ${hint}`);
  }

  const file = `substitutions/${name ?? `${env}.yaml`}`;
  const document = name === undefined ? undefined : readDocument(root, file);
  const known = [env, "global", "secrets"];
  const keys = Object.keys(problems.entriesOf(document));
  for (const key of keys.filter((key) => !known.includes(key))) {
    const stray = document!.at(key);
    if (stray.hasAnchor()) continue;
    const meant = nearMiss(key, known.filter((each) => !keys.includes(each)));
    if (meant) problems.error(stray.key(), unknown("key", key, [meant]));
    else if (!keys.includes(env)) {
      problems.error(
        stray.key(),
        `${quoted(key)} defines no tokens here. Put them under "${env}:" or "global:".`,
      );
    }
  }

  for (const key of ["global", env]) if (document) reportSlips(document.at(key), problems);

  const values = {
    ...problems.entriesOf(document?.at("global")),
    workspace_env: Deno.env.get("WORKSPACE_ENV") || env,
    logical_env: Deno.env.get("LOGICAL_ENV") || env,
    ...problems.entriesOf(document?.at(env)),
  };
  return { tokens: new Tokens(values, file), secrets: document?.fields().get("secrets") };
}
