import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { ClaudeRequest } from "#agents/claude.ts";
import { mcpName } from "#agents/types.ts";
import { can } from "#core/actor.ts";
import { isWithin, rootFolder } from "#core/folder-scope.ts";
import { realOrSame } from "#features/confinement/machine.ts";
import type { Launch } from "#features/runs/types.ts";

export interface Toolbox {
  options: Pick<ClaudeRequest, "mode" | "tools" | "allowedTools" | "settingSources" | "args">;
  /** Tells Claude what it has, so that it can say what is missing. */
  remark: string;
}

/** The tools of this server that a summary may call. */
const summaryTools = [
  "whoami",
  "list_jobs",
  "list_runs",
  "get_run",
  "get_workflow",
  "list_workflow_runs",
  "list_artifacts",
  "read_artifact",
  "list_notes",
  "note_comment",
];

/**
 * Settings can allow more, and their hooks run commands beside the run's token. Other users' runs
 * can write both the folder's and the account's, so no headless run loads any.
 */
const withoutSettings: Partial<Toolbox["options"]> = { settingSources: [] };

/** Claude Code leaves that file out with the settings. */
const readGuide = "Start with the directory's CLAUDE.md, if it has one.";

/** A user with `shell` could do anything in the folder already. Anyone else's Claude only reads there. */
export function toolboxFor(launch: Launch, dataDir: string, isSummary: boolean): Toolbox {
  const server = `mcp__${mcpName}`;
  if (can(launch.actor, "shell") && !isSummary) {
    return {
      options: { ...withoutSettings, mode: "auto", allowedTools: [server] },
      remark: `You may run commands and edit files. ${readGuide} The tools of task-ui are named ${server}__NAME; load those that are not listed with ToolSearch.`,
    };
  }

  const mayRead = !holdsHiddenFiles(launch, dataDir);
  const why = isSummary ? "A summary changes nothing" : "The user lacks the shell permission";
  const files = mayRead
    ? `You can read files in this directory alone. ${readGuide}`
    : "You cannot read this directory, which holds files that are hidden from the user.";
  return {
    options: {
      ...withoutSettings,
      // Nobody answers, so whatever would ask is refused. That includes reading outside the directory.
      mode: "ask",
      tools: mayRead ? ["Read", "Glob", "Grep"] : [],
      allowedTools: isSummary ? summaryTools.map((tool) => `${server}__${tool}`) : [server],
      // Skills can run commands too.
      args: ["--restricted", "--disable-slash-commands"],
    },
    remark: `${why}, so you cannot run commands or edit files. ${files}`,
  };
}

/** Whether reading below the run's directory could reach other folders, this instance's data or Claude's login. */
function holdsHiddenFiles({ actor, run, cwd, env }: Launch, dataDir: string): boolean {
  if (run.path === rootFolder && actor.folders) return true;
  const claudeDir = resolve(cwd, env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? homedir(), ".claude"));
  // `isWithin` finds nothing within "/", which holds everything.
  const overlaps = (dir: string): boolean =>
    [dir, cwd].includes("/") || isWithin(dir, cwd) || isWithin(cwd, dir);
  return [dataDir, claudeDir].map(realOrSame).some(overlaps);
}
