// Unity Catalog's views of a small shop, as sample files.

const csv = (text) => text.trim().replace(/^ +/gm, "") + "\n";

export const CATALOG_FILES = {
  "data/views.columns.csv": csv(`
    table_schema,table_name,column_name,ordinal_position,full_data_type,is_nullable
    sales,lines,order_id,0,bigint,NO
    sales,lines,No.,1,int,NO
    sales,lines,amount,10,"decimal(12,2)",YES
    sales,lines,sku,2,varchar(8),NO
    sales,orders,id,0,bigint,NO
    sales,orders,ship-to,1,"struct<zip:string,floors:array<int>>",YES
    sales,orders,\${x},2,string,YES
    sales,orders,owner,3,bigint,YES
    sales,returns,line,0,int,YES
    sales,returns,order,1,bigint,YES
    sales,__materialization_1,id,0,int,YES
    stock,products,sku,0,string,NO`),
  "data/views.table_constraints.csv": csv(`
    constraint_schema,constraint_name,constraint_type
    sales,lines_pk,PRIMARY KEY
    sales,lines_order,FOREIGN KEY
    sales,lines_sku,FOREIGN KEY
    sales,pk,PRIMARY KEY
    sales,orders_owner,FOREIGN KEY
    sales,returns_line,FOREIGN KEY
    sales,returns_once,UNIQUE
    stock,pk,PRIMARY KEY`),
  "data/views.key_column_usage.csv": csv(`
    constraint_schema,constraint_name,table_schema,table_name,column_name,ordinal_position,position_in_unique_constraint
    sales,lines_pk,sales,lines,No.,2,
    sales,lines_pk,sales,lines,order_id,1,
    sales,lines_order,sales,lines,order_id,1,1
    sales,lines_sku,sales,lines,sku,1,1
    sales,pk,sales,orders,id,1,
    sales,orders_owner,sales,orders,owner,1,1
    sales,returns_line,sales,returns,line,1,2
    sales,returns_line,sales,returns,order,2,1
    sales,returns_once,sales,returns,order,1,
    stock,pk,stock,products,sku,1,`),
  "data/views.referential_constraints.csv": csv(`
    constraint_schema,constraint_name,unique_constraint_catalog,unique_constraint_schema,unique_constraint_name
    sales,lines_order,dev-lake,sales,pk
    sales,lines_sku,dev-lake,stock,pk
    sales,orders_owner,private,people,pk
    sales,returns_line,dev-lake,sales,lines_pk`),
};

/** A query for those files, in the place of the catalog `dev-lake`. */
export function onCatalogFiles(sql) {
  return sql.replaceAll("`dev-lake`.information_schema.", "views.");
}

export const SALES_TABLES = [
  {
    name: "`dev-lake`.sales.orders",
    key: ["id"],
    columns: {
      "id": { type: "bigint" },
      "ship-to": { type: "struct<zip:string,floors:array<int>>" },
      "owner": { type: "bigint" },
    },
  },
  {
    name: "`dev-lake`.sales.lines",
    key: ["order_id", "`No.`"],
    columns: {
      "order_id": { type: "bigint", references: "`dev-lake`.sales.orders.id" },
      "`No.`": { type: "int" },
      "sku": { type: "string", required: true, references: "`dev-lake`.stock.products.sku" },
      "amount": { type: "decimal(12,2)" },
    },
  },
  {
    name: "`dev-lake`.sales.returns",
    columns: { line: { type: "int" }, order: { type: "bigint", unique: true } },
    tests: [{
      test_type: "referential_integrity",
      reference: "`dev-lake`.sales.lines",
      source_columns: ["line", "order"],
      reference_columns: ["`No.`", "order_id"],
    }],
  },
];
