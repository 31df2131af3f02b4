import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";

/** A way to a local HTTP server on which the answers to requests that hold `word` arrive late. */
export async function startSlowRelay(url: string, word: string, delay: number) {
  const relay = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    let isSlow = false;
    const pass = (step: () => void) => (isSlow ? setTimeout(step, delay) : step());
    near.on("data", (bytes) => {
      isSlow ||= bytes.includes(word);
      far.write(bytes);
    });
    far.on("data", (bytes) => pass(() => near.write(bytes)));
    far.on("close", () => pass(() => near.end()));
    near.on("close", () => far.end());
    for (const socket of [near, far]) socket.on("error", () => {});
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => void relay.close(),
  };
}
