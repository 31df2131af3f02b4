import { defineCommand } from "citty";
import { startApp } from "#app.ts";
import { readLogFormat, readServeOptions, type ServeFlags } from "#config/config.ts";
import { ensureDataDir } from "#config/data-dir.ts";
import { log, logAsJson, logsJson } from "#lib/log.ts";
import { requireLinux, serveArgs } from "../serve-args.ts";

export default defineCommand({
  meta: { name: "serve", description: "Serve the web app, the API and the MCP tools" },
  args: {
    ...serveArgs,
    log: { type: "string", valueHint: "text|json", description: "JSON also logs each request (TASK_UI_LOG)" },
  },
  async run({ args }): Promise<void> {
    requireLinux();
    if (readLogFormat(args.log) === "json") logAsJson();
    await serve({ ...args, workspace: args.dir }).catch((error) => {
      if (!logsJson()) throw error;
      log.error(error);
      process.exitCode = 1;
    });
  },
});

async function serve(flags: ServeFlags): Promise<void> {
  const options = readServeOptions(flags);
  if (ensureDataDir(options.dataDir)) log.info(`created the data directory ${options.dataDir}`);

  const { config, stop } = await startApp(options);
  // One failed background task must not take every viewer and agent down with it.
  process.on("unhandledRejection", (error) => log.error(error));
  process.on("uncaughtException", (error) => log.error(error));
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => stop().finally(() => process.exit()));
  }
  const link = config.url === config.localUrl ? "" : ` as ${config.url}`;
  log.info(`serving ${config.workspace} on ${config.localUrl}${link}`);
}
