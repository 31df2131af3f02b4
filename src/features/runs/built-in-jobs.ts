import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "#config/config.ts";
import { type Actor, can, hasCredential, isAdmin, requirePermission } from "#core/actor.ts";
import { forbidden, invalid } from "#core/errors.ts";
import type { RunPaths } from "./paths.ts";
import type { BuiltInJob, Launch } from "./types.ts";

/** An interactive program for admins, with `task-ui` on its PATH and pointed at this instance. */
export function terminalJob(
  id: string,
  { config, runPaths }: { config: Config; runPaths: RunPaths },
  prepare: (launch: Launch) => unknown,
): BuiltInJob {
  return {
    id,
    isTerminal: true,
    slotless: true,
    ignoresHours: true,
    authorize(actor: Actor): void {
      if (!isAdmin(actor)) throw forbidden(`${id} is for admins alone`);
      if (!hasCredential(actor, "token") || actor.projects)
        throw forbidden(`this token cannot open ${id}; terminals are left to people`);
    },
    mayEnd: isAdmin,
    // A terminal may show a fresh token, and an admin's Claude could repeat it to anyone who reads prompts.
    seenBy: (actor) => (isAdmin(actor) && !actor.projects && !actor.errand ? "all" : "none"),
    prepare(launch: Launch): unknown {
      const bin = runPaths.makeScratch(launch.run.id, "bin");
      rmSync(join(bin, "task-ui"), { force: true });
      symlinkSync(process.execPath, join(bin, "task-ui"));
      launch.env.PATH = `${bin}:${launch.env.PATH}`;
      launch.env.TASK_UI_DATA = config.dataDir;
      // An interactive shell ignores SIGTERM.
      launch.stopSignal = "SIGHUP";
      return prepare(launch);
    },
  };
}

function findShell({ env }: Launch): string {
  return Bun.which("bash", { PATH: env.PATH }) ?? "/bin/sh";
}

export function shellJob(deps: { config: Config; runPaths: RunPaths }): BuiltInJob {
  return terminalJob("@shell", deps, (launch) => {
    launch.command = [findShell(launch), "-i"];
  });
}

export const scriptJob: BuiltInJob = {
  id: "@script",
  authorize(actor, { args }): void {
    requirePermission(actor, "run");
    requirePermission(actor, "shell");
    if (args?.length !== 1 || !args[0]?.trim()) throw invalid("@script takes one argument, the command");
  },
  mayEnd: (actor) => can(actor, "run") && can(actor, "shell"),
  prepare(launch): void {
    launch.command = [findShell(launch), "-c", "--", ...launch.run.args];
  },
};
