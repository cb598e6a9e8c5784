// One run of a watched command.
import { dispatch, loadCommand } from "./dispatch.ts";

const scope = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
scope.onmessage = async ({ data }: MessageEvent<string[]>): Promise<void> =>
  scope.postMessage(await dispatch(data));
loadCommand(self.name);
