import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { startConnect } from "#tests/support/agents/connect.ts";
import { binaryPath, cleanEnv } from "#tests/support/binary.ts";
import { openChannel } from "#tests/support/channel.ts";
import { runDemo } from "#tests/support/demo.ts";
import { tempDir } from "#tests/support/files.ts";
import { repository } from "#tests/support/git.ts";
import { password } from "#tests/support/people.ts";
import { root } from "../../build.ts";
import { median, timeOnce } from "../measure.ts";
import { instantClaude } from "./start.ts";
import type { Step, Walk } from "./walk.ts";

/** Gives the time of one use: to the command's end or, for one that stays, until it is ready. */
type Use = (walk: Walk) => Promise<number>;

const command =
  (args: (walk: Walk) => string[], stdin = ""): Use =>
  async (walk) => {
    const { server, agent } = walk;
    const env = cleanEnv({ ...server.env, TASK_UI_URL: server.url, TASK_UI_TOKEN: agent.token });
    const [cmd, cwd] = [[await binaryPath(), ...args(walk)], tempDir()];
    return timeOnce(() => {
      const { success, stdout, stderr } = Bun.spawnSync({ cmd, cwd, env, stdin: Buffer.from(stdin) });
      if (!success) throw new Error(`${stderr}${stdout}`);
    });
  };

/** A command that opens the data directory is the same for every user. */
const adminOnly =
  (use: Use): Use =>
  (walk) =>
    walk.user === "admin" ? use(walk) : Promise.reject(new Error("it has no user"));

async function untilReady(start: () => Promise<Disposable | AsyncDisposable>): Promise<number> {
  const from = performance.now();
  await using _ = await start();
  return performance.now() - from;
}

const archiveOf = ({ server }: Walk): string => `${server.env.HOME}/backup.tar.gz`;

const uses: Record<string, Use> = {
  backup: adminOnly(
    command((walk) => {
      rmSync(archiveOf(walk), { force: true });
      return ["backup", archiveOf(walk)];
    }),
  ),
  channel: ({ server, agent }) => untilReady(() => openChannel(server.url, agent.token)),
  completions: command(() => ["completions", "bash"]),
  connect({ agent, refs }) {
    const options = { checkout: repository(), programs: { claude: instantClaude } };
    return untilReady(() => startConnect(agent, refs.projectId, options));
  },
  demo: adminOnly(() => untilReady(runDemo)),
  doctor: adminOnly(command(({ server }) => ["doctor", server.workspace])),
  init: command(() => ["init", "mcp", "--cli", "claude"]),
  passwd: adminOnly(command(() => ["passwd", "bystander"], `${password}\n`)),
  restore: adminOnly(command((walk) => ["restore", archiveOf(walk), "--data", tempDir()])),
  run: command(({ refs }) => ["run", refs.folder, "build"]),
  serve: adminOnly(async ({ server }) => {
    let down = 0;
    await server.crash(() => {
      down = performance.now();
    });
    return performance.now() - down;
  }),
  token: adminOnly(command(() => ["token", "bystander", "bench"])),
  user: adminOnly(command(() => ["user", "list"])),
};

export function commandSteps(): Step[] {
  const names = readdirSync(join(root, "cli/commands")).map((file) => basename(file, ".ts"));
  return names.sort().map((name) => ({
    kind: "command",
    name: `task-ui ${name}`,
    async measure(walk) {
      const use = uses[name];
      if (!use) throw new Error("it has no arguments in scripts/bench/walk/commands.ts");
      const times = [await use(walk)];
      while (times.length < 5 && median(times) < 500) times.push(await use(walk));
      return { time: median(times) };
    },
  }));
}
