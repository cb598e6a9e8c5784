// The files of a new project.
import { jsonSchema } from "../dsl/model/json_schema.ts";

const PACKAGE = "@plumbline/plumbline";
const READ = "--allow-read --allow-env=WORKSPACE_ENV,LOGICAL_ENV";
/** Without a lock entry for DuckDB, those who only generate never download it. */
const ENGINE =
  "--no-lock --allow-read --allow-write --allow-env --allow-ffi --allow-sys --allow-run --allow-net";

const PERMISSIONS = {
  generate: `${READ} --allow-write`,
  validate: READ,
  list: READ,
  run: ENGINE,
  infer: ENGINE,
  convert: "--allow-read --allow-write",
  import: "--allow-read --allow-write",
  schema: "",
};

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The package as the project should import it: from wherever this module was loaded. */
function packageImports(): Record<string, string> {
  const [, version] = import.meta.url.match(/^https?:.*\/@plumbline\/plumbline\/([^/]+)\/cli\//) ??
    [];
  if (version) return { [PACKAGE]: `jsr:${PACKAGE}@^${version}` };
  return {
    [PACKAGE]: import.meta.resolve("../mod.ts"),
    [`${PACKAGE}/cli`]: import.meta.resolve("./main.ts"),
  };
}

/** Written only where the user has none of their own. */
export const CONVENIENCES: Record<string, string> = {
  ".gitignore": "generated/\n",
  ".vscode/settings.json": json({
    "deno.enable": true,
    "yaml.schemas": { "./plumbline.schema.json": ["pipelines/**/*.yaml", "pipelines/**/*.yml"] },
  }),
};

export function scaffold(): Record<string, string> {
  const tasks = Object.entries(PERMISSIONS)
    .map((
      [command, flags],
    ) => [command, ["deno run", flags, `${PACKAGE}/cli`, command].filter(Boolean).join(" ")]);
  return {
    "deno.json": json({ imports: packageImports(), tasks: Object.fromEntries(tasks) }),
    "plumbline.schema.json": json(jsonSchema()),
    "substitutions/dev.yaml": "dev:\n  catalog: dev\n",
    "substitutions/prod.yaml": "prod:\n  catalog: prod\n",

    "pipelines/orders.yaml": `# yaml-language-server: $schema=../plumbline.schema.json
pipeline: data_quality
flowgroup: orders
actions:
  - name: order_id_is_unique
    type: test
    test_type: uniqueness
    source: \${catalog}.silver.orders
    columns: [order_id]

  # data/orders.csv breaks this one on purpose.
  - name: orders_have_a_customer
    type: test
    test_type: referential_integrity
    source: \${catalog}.silver.orders
    reference: \${catalog}.silver.customers
    source_columns: [customer_id]
    reference_columns: [customer_id]
    on_violation: warn
`,

    "pipelines/customers.ts": `import {
  completeness,
  flowgroup,
  table,
  uniqueness,
} from "${PACKAGE}";

const customers = table<{ customer_id: number; email: string }>(
  "\${catalog}.silver.customers",
);

export default flowgroup({
  pipeline: "data_quality",
  flowgroup: "customers",
  actions: [
    uniqueness({ source: customers, columns: ["customer_id"] }),
    completeness({ source: customers, requiredColumns: ["email"] })
      .onViolation("warn"),
  ],
});
`,

    "data/customers.csv": "customer_id,email\n1,one@example.com\n2,two@example.com\n",
    "data/orders.csv": "order_id,customer_id,amount\n101,1,19.90\n102,2,5.00\n103,9,42.50\n",

    "databricks.yml":
      `# deno task generate --include-tests --env dev && databricks bundle deploy --target dev
bundle:
  name: data_tests

sync:
  include:
    - generated/\${bundle.target}/**

resources:
  pipelines:
    data_quality:
      name: data_quality_\${bundle.target}
      catalog: \${bundle.target}
      schema: data_quality
      serverless: true
      root_path: ./generated/\${bundle.target}/data_quality
      libraries:
        - glob:
            include: ./generated/\${bundle.target}/data_quality/**

targets:
  dev:
    default: true
  prod: {}
`,
  };
}
