// The only module that loads dax.
export { default as $ } from "npm:dax@0.50.2";
