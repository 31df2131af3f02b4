import { setImmediate as nextTurn } from "node:timers/promises";

/** How long a long job may hold the event loop at a time, in milliseconds. */
const slice = 4;

/** Await what this returns between the pieces of a long job. It gives requests their turn when one is due. */
export function pacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < slice) return undefined;
    return nextTurn().then(() => {
      since = performance.now();
    });
  };
}
