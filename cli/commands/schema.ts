import { jsonSchema } from "../../dsl/model/json_schema.ts";

export function execute(): number {
  console.log(JSON.stringify(jsonSchema(), null, 2));
  return 0;
}
