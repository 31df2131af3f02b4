import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import type { Caller } from "./caller.ts";
import { tempDir } from "./files.ts";
import { freePort } from "./ports.ts";
import { tool } from "./tools.ts";
import { until } from "./until.ts";

/** The processes of sshd itself below this one: those that serve its connections. */
function connectionsOf(pid: number): number[] {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
    return children
      .filter((child) => readFileSync(`/proc/${child}/comm`, "utf8").startsWith("sshd"))
      .flatMap((child) => [Number(child), ...connectionsOf(Number(child))]);
  } catch {
    return []; // It ended during the search.
  }
}

/** The system's sshd on loopback, for this account, with keys and a HOME of its own. Use it with `await using`. */
export async function startSshd() {
  const [dir, home, port] = [tempDir(), tempDir(), freePort()];
  const [config, hostKey] = [join(dir, "config"), join(dir, "key")];
  const [authorized, logFile] = [join(dir, "authorized"), join(dir, "log")];
  writeFileSync(authorized, "");
  writeFileSync(
    config,
    `ListenAddress 127.0.0.1:${port}
     HostKey ${hostKey}
     AuthorizedKeysFile ${authorized}
     SetEnv HOME=${home} TMPDIR=${home}
     PidFile none
     StrictModes no
     PermitUserRC no
     PasswordAuthentication no
     KbdInteractiveAuthentication no
     MaxStartups 100`,
  );
  // As root it insists on this empty directory, which its service would make.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });

  async function makeHostKey(type: string) {
    for (const path of [hostKey, `${hostKey}.pub`]) rmSync(path, { force: true });
    await $`ssh-keygen -q -t ${type} -N "" -f ${hostKey}`;
    return (await $`ssh-keygen -l -f ${hostKey}.pub`.text()).split(" ")[1];
  }
  const log = () => readFileSync(logFile, "utf8");
  async function listen() {
    writeFileSync(logFile, "");
    const child = Bun.spawn([tool("sshd"), "-D", "-f", config, "-E", logFile], { env: {} });
    await until(() => log().includes("Server listening") || child.exitCode !== null);
    if (child.exitCode !== null) throw new Error(`sshd ended: ${log()}`);
    return child;
  }
  let fingerprint = await makeHostKey("ed25519");
  let child = await listen();

  function drop() {
    for (const pid of connectionsOf(child.pid)) Bun.spawnSync(["sh", "-c", `kill -KILL ${pid}`]);
  }
  async function stop() {
    if (child.killed) return;
    drop();
    child.kill();
    await child.exited;
  }

  return {
    address: "127.0.0.1",
    port,
    user: userInfo().username,
    /** A session's HOME and TMPDIR. */
    home,
    fingerprint: () => fingerprint,
    logins: () => log().match(/^Accepted publickey/gm)?.length ?? 0,
    authorize: (publicKey: string) => appendFileSync(authorized, `${publicKey}\n`),
    /** Cuts every connection, and goes on listening. */
    drop,
    stop,
    /** Comes back as another machine at the same address. */
    async reinstall(keyType = "ed25519") {
      await stop();
      fingerprint = await makeHostKey(keyType);
      child = await listen();
    },
    [Symbol.asyncDispose]: stop,
  };
}

export type Sshd = Awaited<ReturnType<typeof startSshd>>;

/**
 * Adds the sshd to the inventory with its host key confirmed, so that `@ssh` with `[name, ...command]` works.
 * `fields` are those of `create_host`. A key that does not exist yet is made for all folders.
 */
export async function addHost(
  admin: Caller,
  sshd: Sshd,
  name: string,
  { key = "login", ...fields }: { key?: string; tags?: string[]; secrets?: string[] } = {},
) {
  const known = (await admin.call("list_keys")).keys.find((other: { name: string }) => other.name === key);
  sshd.authorize((known ?? (await admin.call("create_key", { name: key, allFolders: true }))).publicKey);
  const { address, port, user } = sshd;
  await admin.call("create_host", { name, address, port, user, key, ...fields });
  return admin.call("confirm_host_key", { host: name, fingerprint: sshd.fingerprint() });
}

/** Starts `@ssh` in the root folder. */
export function startSsh(caller: Caller, args: string[], more: object = {}) {
  return caller.call("start_run", { folder: "_", job: "@ssh", args, ...more });
}
