import { jsonSchema } from "../../dsl/model/json_schema.ts";
import { command } from "../arguments.ts";

const OPTIONS = {
  project: { value: "DIR", help: "Has no effect: every project has the same schema." },
} as const;

export default command({ options: OPTIONS, execute });

function execute(): number {
  console.log(JSON.stringify(jsonSchema(), null, 2));
  return 0;
}
