import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";

/** Programs that tests and benchmarks drive: taken from PATH, or else installed. */
interface Tool {
  from: "debian" | "conda" | "npm";
  package: string;
  /** Where it is not the tool's name. */
  program?: string;
}

const tools = {
  // The full browser spends more on its own window than on the page in it.
  chromium: { from: "debian", package: "chromium-headless-shell", program: "chromium-headless-shell" },
  nginx: { from: "debian", package: "nginx-light" },
  make: { from: "debian", package: "make" },
  ip: { from: "debian", package: "iproute2" },
  htpasswd: { from: "debian", package: "apache2-utils" },
  "ssh-agent": { from: "debian", package: "openssh-client" },
  sshd: { from: "debian", package: "openssh-server" },
  faketime: { from: "debian", package: "faketime" },
  wrk: { from: "debian", package: "wrk" },
  task: { from: "conda", package: "go-task" },
  just: { from: "conda", package: "just" },
  nomad: { from: "conda", package: "nomad" },
  ntfy: { from: "conda", package: "ntfy" },
  ttyd: { from: "conda", package: "ttyd" },
  claude: { from: "npm", package: "@anthropic-ai/claude-code@2.1.361" },
  codex: { from: "npm", package: "@openai/codex@0.183.0" },
  opencode: { from: "npm", package: "opencode-ai@1.19.6" },
  backlog: { from: "npm", package: "backlog.md@1.52" },
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof tools;

const benchmarkOnly: ToolName[] = ["wrk", "ttyd", "backlog"];
export const testTools = (Object.keys(tools) as ToolName[]).filter((name) => !benchmarkOnly.includes(name));

const cacheDir = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "task-ui-tools");
const condaDir = join(cacheDir, "conda");
const npmDir = join(cacheDir, "npm");
const npmBin = join(npmDir, "node_modules/.bin");

/** PATH with the installed tools on it. The pinned agent CLIs come first, as tests depend on their versions. */
export const toolPath = [npmBin, process.env.PATH, "/usr/sbin", join(condaDir, "bin")].join(":");

export function findTool(name: ToolName): string | null {
  const { from, program = name }: Tool = tools[name];
  return Bun.which(program, { PATH: from === "npm" ? npmBin : toolPath });
}

const installers: Record<Tool["from"], (packages: string[]) => Promise<unknown>> = {
  async debian(packages) {
    const sudo = process.getuid?.() === 0 ? [] : ["sudo"];
    await $`${sudo} apt-get update -qq`;
    await $`${sudo} env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ${packages}`;
  },
  conda: (packages) =>
    $`micromamba ${existsSync(condaDir) ? "install" : "create"} -y -q -p ${condaDir} -c conda-forge ${packages}`,
  async npm(packages) {
    mkdirSync(npmDir, { recursive: true });
    if (!existsSync(join(npmDir, "package.json"))) await Bun.write(join(npmDir, "package.json"), "{}");
    await $`${process.execPath} add --exact --trust ${packages}`.cwd(npmDir);
  },
};

/** Installs what is missing, and returns the names that could not be had. */
export async function installTools(names: readonly ToolName[]): Promise<ToolName[]> {
  const missing = (): ToolName[] => names.filter((name) => !findTool(name));
  const installing = Array.from(
    Map.groupBy(missing(), (name) => tools[name].from),
    ([from, group]) => {
      console.error(`installing ${group.join(", ")} (${from})`);
      return installers[from](group.map((name) => tools[name].package)).catch((error: Error) =>
        console.error(error.message),
      );
    },
  );
  await Promise.all(installing);
  return missing();
}
