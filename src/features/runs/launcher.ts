import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { forbidden } from "#core/errors.ts";
import { explain } from "#core/explain.ts";
import type { Setting } from "#core/settings.ts";
import type { Authenticator } from "#features/auth/authenticator.ts";
import type { Folders } from "#features/folders/types.ts";
import { type Assignment, defaultSize } from "#supervisor/protocol.ts";
import type { RunAccess } from "./access.ts";
import { baseEnvironment } from "./environment.ts";
import type { RunPaths } from "./paths.ts";
import type { RunSettings } from "./settings.ts";
import type { LiveRow, RunRow } from "./tables.ts";
import type { Launch, RunExtension, RunSite } from "./types.ts";

interface Deps {
  auth: Authenticator;
  access: RunAccess;
  folders: Folders;
  runPaths: RunPaths;
  runSettings: Setting<RunSettings>;
}

/** What happens around a run's process: its command and environment before, collecting and cleaning after. */
export class Launcher {
  readonly extensions: RunExtension[] = [];
  site: RunSite | undefined;

  constructor(private readonly deps: Deps) {}

  /** A run may have waited long, so its user's rights and its job are looked at again. */
  async prepare(run: RunRow, live: LiveRow): Promise<Assignment> {
    const { auth, access, folders, runSettings } = this.deps;
    await folders.settle({ folder: run.path });
    const actor = auth.actorFor(live.delegation, run.via);
    if (!actor) throw forbidden("the run's user no longer exists");
    const target = access.resolve(
      actor,
      { folder: run.path, job: run.job, args: run.args },
      run.data ?? undefined,
    );

    const { passEnv, recordingCap } = runSettings.get();
    const env = baseEnvironment(run, actor, passEnv);
    const { command, cwd } = target;
    const launch: Launch = {
      run,
      actor,
      target,
      command,
      cwd,
      env,
      secrets: [],
      files: {},
      withSecrets: true,
      stopSignal: "SIGTERM",
    };
    for (const extension of this.extensions) await extension.locate?.(launch);
    await (live.elsewhere ? this.site : access.builtIns.get(run.job))?.prepare(launch);
    for (const extension of this.extensions) await extension.prepare?.(launch);
    await this.placeFiles(launch);

    return {
      command: launch.command,
      cwd: launch.cwd,
      env: launch.env,
      secrets: launch.secrets,
      stopSignal: launch.stopSignal,
      confinement: launch.confinement,
      far: launch.far,
      cap: recordingCap,
      timeoutSeconds: live.timeout ?? undefined,
      dir: this.deps.runPaths.recording(run.id),
      key: live.key,
      size: live.size ?? defaultSize,
    };
  }

  private async placeFiles({ run, env, files, far }: Launch): Promise<void> {
    if (far) far.files = files;
    else
      for (const [name, text] of Object.entries(files)) {
        const path = join(this.deps.runPaths.makeScratch(run.id, "files"), name);
        await writeFile(path, text, { mode: 0o600 });
        env[name] = path;
      }
  }

  /** Returns what the run should say beside its result. Nothing here keeps a run from ending. */
  async finish(run: RunRow, live: LiveRow): Promise<string[]> {
    const notices: string[] = [];
    const notice = (text: string): void => void notices.push(text);
    const actor = this.deps.auth.actorFor(live.delegation, run.via);
    const isFar = live.elsewhere || this.deps.access.builtIns.get(run.job)?.isFar === true;
    for (const extension of [live.elsewhere ? this.site : undefined, ...this.extensions]) {
      try {
        await extension?.finish?.({ run, actor, isFar, notice });
      } catch (error) {
        notice(explain(error).message);
      }
    }
    return notices;
  }

  /** Comes after the end is stored, so that a crash before then can still collect what the job left. */
  cleanUp(runId: string): Promise<void> {
    return rm(this.deps.runPaths.scratch(runId), { recursive: true, force: true });
  }
}
