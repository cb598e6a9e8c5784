import { table } from "@plumbline/plumbline";

export const customers = table<{
  customer_id: number;
  email: string;
  country: "DE" | "FR" | "GB";
}>("${silver}.customers");

export const products = table<{ sku: string; title: string; price: number }>("${silver}.products");

export const orders = table<{
  order_id: number;
  customer_id: number;
  sku: string;
  quantity: number;
  amount: number;
  ordered_on: Date;
  shipped_on: Date | null;
}>("${silver}.orders");
