export { rlike } from "./functions/patterns.ts";
