// One run of a watched command.
import { dispatch, loadCommand } from "./dispatch.ts";
import { importUnseen } from "./unseen.ts";

const scope = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
scope.onmessage = async ({ data }: MessageEvent<string[]>): Promise<void> =>
  scope.postMessage(await dispatch(data));

// What can be loaded before the change comes.
loadCommand(self.name);
if (self.name === "run") {
  importUnseen("../runner/samples/sample_tables.ts");
  importUnseen("../runner/duckdb/session.ts");
}
