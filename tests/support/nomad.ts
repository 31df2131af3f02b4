import { chmodSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { descendants, signalEach } from "#supervisor/process-tree.ts";
import { root } from "../../scripts/build.ts";
import { isIsolated } from "./agents/isolate.ts";
import type { Json } from "./caller.ts";
import { tempDir } from "./files.ts";
import { tool } from "./tools.ts";
import { until } from "./until.ts";

/** All that docs/nomad.md says a token needs. */
const policy = `namespace "default" { capabilities = ["submit-job", "read-job", "alloc-exec", "alloc-node-exec"] }
node { policy = "read" }`;

/** By default Nomad probes clouds' metadata addresses, Consul and Docker's socket. */
const quiet = {
  bind_addr: "127.0.0.1",
  advertise: { http: "127.0.0.1", rpc: "127.0.0.1", serf: "127.0.0.1" },
  disable_update_check: true,
  consul: { auto_advertise: false, server_auto_join: false, client_auto_join: false },
  acl: { enabled: true },
};
const clientOptions = {
  "fingerprint.denylist": "env_aws,env_gce,env_azure,env_digitalocean,consul,vault",
  "driver.allowlist": "raw_exec",
};

let nextPort = 24_600;

/** One agent, which keeps its data and ports when it is started again. */
function agent(name: string, config: object) {
  if (!isIsolated()) throw new Error("Nomad runs only in a namespace that has nothing but loopback");
  const dir = tempDir();
  chmodSync(dir, 0o755);
  const ports = { http: nextPort++, rpc: nextPort++, serf: nextPort++ };
  const [file, log] = [join(dir, "agent.json"), join(dir, "log")];
  writeFileSync(file, JSON.stringify({ ...quiet, name, ports, data_dir: join(dir, "data"), ...config }));
  const spawn = () => {
    const output = openSync(log, "a");
    const env = { PATH: `${join(root, "dist")}:${process.env.PATH}`, HOME: dir };
    // As root it mounts a tmpfs for each task, which would outlive a killed agent.
    const ownMounts = process.getuid?.() === 0 ? ["unshare", "-m"] : [];
    const cmd = [...ownMounts, tool("nomad"), "agent", "-config", file];
    return Bun.spawn(cmd, { env, stdio: ["ignore", output, output] });
  };
  let child = spawn();
  return {
    dir,
    ports,
    log: () => readFileSync(log, "utf8"),
    /** As when its machine loses power: the agent goes, and all that it started. */
    async kill() {
      if (!child.signalCode) signalEach([child.pid, ...descendants(child.pid)], "SIGKILL");
      await child.exited;
    },
    restart() {
      child = spawn();
    },
  };
}

/** An authority of Nomad's own making, and a certificate that serves both the server and its callers. */
function makeCertificates() {
  const cwd = tempDir();
  for (const step of ["ca create", "cert create -server"])
    Bun.spawnSync([tool("nomad"), "tls", ...step.split(" ")], { cwd, env: {} });
  return {
    ca_file: join(cwd, "nomad-agent-ca.pem"),
    cert_file: join(cwd, "global-server-nomad.pem"),
    key_file: join(cwd, "global-server-nomad-key.pem"),
  };
}

/** A real cluster with ACLs: one server, and a client of each name, whose class is its name too. */
export async function startNomad(names: string[], { mutualTls = false } = {}) {
  const tls = mutualTls ? makeCertificates() : undefined;
  const secured = tls && { tls: { http: true, verify_https_client: true, ...tls } };
  // It gives up on a silent client in seconds, not in half a minute.
  const impatient = { min_heartbeat_ttl: "2s", heartbeat_grace: "8s" };
  const server = agent("server", {
    server: { enabled: true, bootstrap_expect: 1, ...impatient },
    ...secured,
  });
  const address = `${tls ? "https" : "http"}://127.0.0.1:${server.ports.http}`;
  const pem = (path?: string) => path && readFileSync(path, "utf8");
  const trust = { ca: pem(tls?.ca_file), cert: pem(tls?.cert_file), key: pem(tls?.key_file) };

  let management = "";
  async function api(method: string, path: string, body?: object): Promise<Json> {
    const request = {
      method,
      body: body && JSON.stringify(body),
      headers: { "x-nomad-token": management },
      tls: trust,
    };
    const response = await fetch(`${address}/v1/${path}`, request);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}\n${server.log().slice(-2000)}`);
    return response.json().catch(() => null);
  }

  const clients: Record<string, ReturnType<typeof agent>> = {};
  const stop = () => Promise.all([server, ...Object.values(clients)].map((each) => each.kill()));
  try {
    management = (await until(() => api("POST", "acl/bootstrap"), 90)).SecretID;
    for (const name of names) {
      const servers = [`127.0.0.1:${server.ports.rpc}`];
      const room = { cpu_total_compute: 8000, memory_total_mb: 8000, network_interface: "lo" };
      clients[name] = agent(name, {
        client: { enabled: true, servers, node_class: name, options: clientOptions, ...room },
        plugin: [{ raw_exec: [{ config: [{ enabled: true }] }] }],
      });
    }
    await api("POST", "acl/policy/task-ui", { Name: "task-ui", Rules: policy });
    const { SecretID: token } = await api("POST", "acl/token", { Type: "client", Policies: ["task-ui"] });
    const isReady = (node: Json) => node.Status === "ready" && node.Drivers?.raw_exec?.Healthy;
    await until(async () => (await api("GET", "nodes")).filter(isReady).length === names.length, 90);
    return {
      address,
      token,
      trust,
      api,
      server,
      clients,
      [Symbol.asyncDispose]: async () => void (await stop()),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

export type TestNomad = Awaited<ReturnType<typeof startNomad>>;
