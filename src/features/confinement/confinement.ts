import { isAbsolute, join, resolve } from "node:path";
import { type Actor, can, isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { forbidden } from "#core/errors.ts";
import { isWithin, rootFolder } from "#core/folder-scope.ts";
import { defineSetting, type Setting } from "#core/settings.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { JobIdentity } from "#features/folders/types.ts";
import type { RunServices } from "#features/runs/index.ts";
import { branchCheck, type Launch, type RunEnding, type RunExtension } from "#features/runs/types.ts";
import { once } from "#lib/once.ts";
import { landlockSince, landlockVersion } from "#supervisor/confinement/landlock.ts";
import type { Policy } from "#supervisor/confinement/policy.ts";
import { adminGrants, strangerGrants, takesNewFiles, userGrants, writableFolder } from "./grants.ts";
import { Homes } from "./homes.ts";
import { realOrSame, surveyMachine } from "./machine.ts";
import { type ConfinementSettings, defaultSettings } from "./settings.ts";

type Deps = Base & FolderServices & RunServices;
type Target = Pick<JobIdentity, "path" | "job">;

const denial = /permission denied|operation not permitted|EACCES|EPERM|no new privileges|cross-device link/i;

function hasFullReach(actor: Actor): boolean {
  return isAdmin(actor) && !actor.folders;
}

function isClaude({ job }: Target): boolean {
  return job === "@claude-prompt" || job === "@claude-note";
}

/** Keeps runs away from the instance's data, from each other, and from what their user may not see. */
export class Confinement implements RunExtension {
  readonly settings: Setting<ConfinementSettings>;
  /** The version of the kernel's Landlock. */
  readonly version = once(landlockVersion);
  private readonly machine = once(() => surveyMachine(this.deps.config));
  private readonly homes = once(() => new Homes(this.machine().dataDir, this.machine().home));

  constructor(private readonly deps: Deps) {
    this.settings = defineSetting(deps.db, "confinement", defaultSettings);
  }

  get isAvailable(): boolean {
    return this.version() >= landlockSince.moves;
  }

  /** Without Landlock, a free-form command would have the server's own powers. */
  admit(actor: Actor, target: Target, isUnreviewed = false): void {
    const isFreeForm = isUnreviewed || target.job === "@script" || (isClaude(target) && can(actor, "shell"));
    if (!isFreeForm || hasFullReach(actor) || this.isAvailable || this.isExempt(target)) return;
    throw forbidden(
      "this server's kernel has no Landlock to confine a free-form command, so only admins run one; " +
        "an admin can mark the folder unconfined under Settings, Confinement",
    );
  }

  async prepare(launch: Launch): Promise<void> {
    const { run, actor, env, far, withSecrets } = launch;
    // It starts nothing on this machine.
    if (far) return;
    this.admit(actor, run, !withSecrets);
    if (!this.isAvailable || (withSecrets && this.isExempt(run))) return;

    if (!withSecrets) launch.confinement = this.strangerPolicy(launch);
    else launch.confinement = hasFullReach(actor) ? this.adminPolicy(launch) : await this.userPolicy(launch);
    if (!takesNewFiles(launch.confinement.grants, realOrSame(env.TMPDIR ?? "/tmp"))) {
      env.TMPDIR = this.deps.runPaths.makeScratch(run.id, "tmp");
    }
  }

  async finish({ run, isFar, notice }: RunEnding): Promise<void> {
    const isBranch = run.origin?.kind === branchCheck;
    if (run.state !== "failed" || isFar || !this.isAvailable || (!isBranch && this.isExempt(run))) return;
    const { output } = await this.deps.runOutput.tail(run.id, 50);
    if (!denial.test(output)) return;
    const wayOn = isBranch
      ? "A branch's run writes only to its worktree, its HOME and temporary files, and reads nothing of the workspace."
      : "Under Settings, Confinement an admin can list a path or socket as writable, or mark the folder unconfined, as sudo needs.";
    notice(`This run was confined, which may be why it was denied something. ${wayOn}`);
  }

  private isExempt({ path, job }: Target): boolean {
    const { unconfinedFolders } = this.settings.get();
    return (
      this.deps.runAccess.builtIns.get(job)?.isTerminal ||
      unconfinedFolders.some((folder) => isWithin(path, folder))
    );
  }

  private adminPolicy({ run, env }: Launch): Policy {
    const home = this.homes().ofAdmins();
    if (home) env.HOME = home.path;
    const own = [this.scratchOf(run.id), ...(home ? [home.path] : [])];
    const grants = adminGrants(this.machine(), { own, listed: this.settings.get().writablePaths });
    return { grants, closesAbstractSockets: false, links: home?.links ?? [] };
  }

  /** The same for everyone, admins too. A HOME that lasted would let one branch decide how the next one's checks go. */
  private strangerPolicy({ run, env }: Launch): Policy {
    const machine = this.machine();
    const home = this.homes().ofStranger(realOrSame(this.deps.runPaths.makeScratch(run.id, "home")));
    env.HOME = home.path;
    const onPath = (env.PATH ?? "").split(":").filter((dir) => isAbsolute(dir));
    // This program runs pipelines.
    const programs = [...home.shown, ...onPath, process.execPath]
      .map(realOrSame)
      .filter((path) => isWithin(path, machine.home) && path !== machine.home);
    const grants = strangerGrants(machine, this.scratchOf(run.id), programs);
    return { grants, closesAbstractSockets: true, links: home.links };
  }

  private async userPolicy({ run, actor, env }: Launch): Promise<Policy> {
    const machine = this.machine();
    const folder = writableFolder(actor, run.path);
    // Claude has a home apart, or a job could leave a .bashrc there that reads Claude's login.
    const home = this.homes().ofFolder(isClaude(run) ? "claude" : "job", folder);
    env.HOME = home.path;

    const own = [this.scratchOf(run.id), home.path];
    const links = [...home.links];
    const claudeDir = realOrSame(resolve(process.env.CLAUDE_CONFIG_DIR || join(machine.home, ".claude")));
    const hidden = [
      claudeDir,
      ...[".claude.json", ".claude.json.backup"].map((name) => join(machine.home, name)),
    ];
    if (isClaude(run)) {
      // The login is shared. Sessions are not, nor are the settings that an admin's Claude obeys.
      const login = join(claudeDir, ".credentials.json");
      const config = this.homes().ofClaude((actor.limitedBy ?? actor).userId, login);
      env.CLAUDE_CONFIG_DIR = config.path;
      own.push(config.path, realOrSame(login));
      links.push(...config.links);
    }

    const listed = this.settings.get().writablePaths;
    const allFolders = actor.folders?.includes(rootFolder) ? await this.allFolders(actor) : [];
    const grants = userGrants(machine, { actor, folder, allFolders, own, listed, hidden });
    return { grants, closesAbstractSockets: true, links };
  }

  private async allFolders(actor: Actor): Promise<string[]> {
    await this.deps.folders.ready();
    return this.deps.folders.visibleIds({ ...actor, folders: null });
  }

  private scratchOf(runId: string): string {
    return realOrSame(this.deps.runPaths.makeScratch(runId, ""));
  }
}
