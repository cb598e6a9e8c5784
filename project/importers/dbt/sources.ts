// A folder's sources, with their freshness.
import { formatPlace } from "../../../dsl/source/diagnostic.ts";
import type { Located } from "../../../dsl/source/located.ts";
import { placeName, type Reading, tableOf } from "./models.ts";
import type { PackageFile } from "./package.ts";
import { type DbtTest, type Fields, fieldsIn, hasLimit, listIn, sourceKey } from "./project.ts";
import { type Described, tagsOf } from "./properties.ts";

/** Adds each of the source's tables to `relations`. */
export function readSource(
  entry: Located,
  file: PackageFile,
  { from, jinja, target, problems, relations }: Reading,
): (Described & { freshness?: DbtTest })[] {
  const shared = problems.entriesOf(entry);
  const source = placeName(jinja, shared.name, "source") ?? "source";
  return problems.itemsOf(entry.at("tables")).map((table) => {
    const own = problems.entriesOf(table);
    const label = placeName(jinja, own.name, String(own.name)) ?? "";
    if (!label) problems.error(table, 'This entry needs a "name".');
    const path = [...file.folders, source, label];
    const config = from.config(["sources"], path, shared.config, own.config);
    const relation = {
      label,
      catalog: placeName(jinja, shared.database ?? shared.catalog, source) ?? target.database,
      schema: placeName(jinja, shared.schema, source) ?? source,
      ...tableOf(label, own.identifier ?? own.name, config, jinja),
    };
    relations.set(sourceKey(source, label), relation);

    const tags = [...listIn(config.tags), ...tagsOf(entry), ...tagsOf(table)];
    const columns = problems.itemsOf(table.at("columns"));
    const described = { relation, source, entry: table, columns, tags };
    const layers = [from.config(["sources"], path), shared, shared.config, own, own.config]
      .map(fieldsIn);
    const freshness = layers.reduce(withFreshnessOf, {});
    if (!hasLimit(freshness)) return described;
    const column = layers.findLast((layer) => "loaded_at_field" in layer || layer.loaded_at_query)
      ?.loaded_at_field;
    return {
      ...described,
      freshness: {
        name: `source_freshness_${source}_${label}`,
        place: formatPlace(table.places()[0]),
        package: from.name,
        config: { tags },
        on: relation,
        body: { kind: "freshness", args: { ...freshness, loaded_at_field: column } },
      },
    };
  });
}

/** Each limit is inherited, unless it or the whole `freshness` is null. */
function withFreshnessOf(inherited: Fields, { freshness }: Fields): Fields {
  if (freshness === null) return {};
  const own = fieldsIn(freshness);
  const limit = (key: string): Fields =>
    own[key] === null ? {} : { ...fieldsIn(inherited[key]), ...fieldsIn(own[key]) };
  return {
    warn_after: limit("warn_after"),
    error_after: limit("error_after"),
    filter: own.filter ?? inherited.filter,
  };
}
