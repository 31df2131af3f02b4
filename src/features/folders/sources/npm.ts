import { dirname, join } from "node:path";
import { asRecord } from "#lib/record.ts";
import { statOf } from "../workspace.ts";
import { parseManifest } from "./json.ts";
import { anyArguments, type Source } from "./source.ts";

type Manager = "npm" | "pnpm" | "bun" | "yarn" | "yarn-classic";

const lockFiles: Array<[string, Manager]> = [
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["pnpm-lock.yaml", "pnpm"],
  [".yarnrc.yml", "yarn"],
  ["yarn.lock", "yarn-classic"],
  ["package-lock.json", "npm"],
  ["npm-shrinkwrap.json", "npm"],
];

export const npm: Source<{ cwd: string; packageManager: unknown }> = {
  prefix: "npm",
  files: ["package.json"],
  read(file, reader) {
    const { fields, scripts } = parseManifest(file, reader.text(file));
    const descriptions = asRecord(fields["scripts-info"]);
    const call = { cwd: reader.cwd, packageManager: fields.packageManager };
    return scripts
      .filter(({ name, body }) => typeof body === "string" && !name.startsWith("//"))
      .map(({ name, body, line }) => ({
        id: name,
        description: String(typeof descriptions[name] === "string" ? descriptions[name] : body),
        file,
        line,
        aliases: [],
        parameters: anyArguments,
        call,
      }));
  },
  command: (name, { cwd, packageManager }, { values }) =>
    runScript(managerOf(cwd, packageManager), name, values),
};

/** The nearest lock file decides, as a monorepo keeps one at its top; without one, `packageManager`. */
function managerOf(cwd: string, declared: unknown): Manager {
  for (let dir = cwd; ; dir = dirname(dir)) {
    const found = lockFiles.find(([name]) => statOf(join(dir, name)));
    if (found) return found[1];
    const [, name, major] = /^(npm|pnpm|yarn|bun)@(\d+)/.exec(String(declared)) ?? [];
    if (name) return name === "yarn" && major === "1" ? "yarn-classic" : (name as Manager);
    if (dir === dirname(dir) || statOf(join(dir, ".git"))) return "npm";
  }
}

function runScript(manager: Manager, script: string, args: readonly string[]): string[] {
  // These two look for their own options up to a `--`. The others stop at the script, and would pass it on.
  const needsFence = args.length > 0 && (manager === "npm" || manager === "yarn-classic");
  return [manager.replace("-classic", ""), "run", script, ...(needsFence ? ["--"] : []), ...args];
}
