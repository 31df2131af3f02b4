import { outputOf } from "#agents/cli-process.ts";
import { drivers } from "#agents/drivers.ts";
import { type CliType, cliTypes, type Launch } from "#agents/types.ts";
import { log } from "#lib/log.ts";
import { minute } from "#lib/time.ts";
import { cliSchema, type OfferedCli } from "../protocol.ts";

export interface InstalledCli {
  executable: string;
  offer: OfferedCli;
}

/** OpenCode's first start has taken over half a minute on a busy machine. */
const patience = 2 * minute;

/** The agent CLIs on `PATH`, each with its version and, where it tells them, its models. */
export async function findClis(env: Launch["env"], cwd: string): Promise<InstalledCli[]> {
  const found = await Promise.all(cliTypes.map((type) => findCli(type, env, cwd)));
  return found.filter((cli) => cli !== undefined);
}

async function findCli(type: CliType, env: Launch["env"], cwd: string): Promise<InstalledCli | undefined> {
  const driver = drivers[type];
  const executable = driver.programs.map((name) => Bun.which(name, { PATH: env.PATH })).find(Boolean);
  if (!executable) return undefined;

  const launch = { executable, cwd, env };
  const signal = AbortSignal.timeout(patience);
  const warn = (error: Error): undefined => void log.warn(`${type}: ${error.message}`);
  const [printed, models] = await Promise.all([
    outputOf(launch, ["--version"], signal).catch(warn),
    driver.listModels(launch, signal).catch(warn),
  ]);
  const version = /\d+\.\d+[\w.-]{0,50}/.exec(printed ?? "")?.[0] ?? "unknown";
  const cliModels = cliSchema().shape.cliModels.safeParse(models).data;
  return { executable, offer: { type, version, provider: driver.provider, cliModels } };
}
