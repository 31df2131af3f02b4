import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/build.ts";
import { startBinary } from "./binary.ts";
import { type Files, tempDir } from "./files.ts";
import { freePort } from "./ports.ts";
import { tool } from "./tools.ts";
import { until } from "./until.ts";

/** The binary at `/ops` of a real nginx, set up with the manual's own lines and otherwise its defaults. */
export async function startBehindNginx(files: Files, prefix: "kept" | "stripped") {
  const port = freePort();
  const link = `http://127.0.0.1:${port}/ops`;
  const server = await startBinary({ files, url: link });

  const [, location] = /```nginx\n(.*?)```/s.exec(readFileSync(join(root, "docs/install.md"), "utf8"));
  const upstream = prefix === "kept" ? server.url : `${server.url}/`;
  const dir = tempDir();
  const tempPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${dir}/${use};`,
  );
  writeFileSync(
    join(dir, "nginx.conf"),
    `daemon off; master_process off; pid ${dir}/pid; events {}
     http {
       access_log ${dir}/access.log; ${tempPaths.join(" ")}
       server { listen 127.0.0.1:${port}; ${location.replace("http://127.0.0.1:3000", upstream)} }
     }`,
  );

  async function start() {
    const child = Bun.spawn([
      tool("nginx"),
      "-p",
      dir,
      "-c",
      join(dir, "nginx.conf"),
      "-e",
      join(dir, "error.log"),
    ]);
    await until(async () => (await fetch(`${link}/healthz`)).ok);
    return child;
  }
  let nginx = await start();
  async function stop() {
    nginx.kill("SIGKILL");
    await nginx.exited;
  }

  return {
    server,
    link,
    /** The path of every request so far. */
    paths: () => readFileSync(join(dir, "access.log"), "utf8").match(/(?<="[A-Z]+ )\S+/g),
    /** Cuts every connection, does `meanwhile`, and serves again. */
    async drop(meanwhile: () => unknown) {
      await stop();
      await meanwhile();
      nginx = await start();
    },
    async [Symbol.asyncDispose]() {
      await stop();
      await server[Symbol.asyncDispose]();
    },
  };
}
