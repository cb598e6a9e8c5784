export type { Sample } from "./measure.ts";
export type { Session as Engine } from "./session.ts";
