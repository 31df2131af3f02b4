import { afterAll, beforeAll, setDefaultTimeout } from "bun:test";
import { homedir } from "node:os";
import { join } from "node:path";
import { LogLevels } from "consola";
import * as fc from "fast-check";
import { log } from "#lib/log.ts";
import { toolPath } from "../../scripts/tools.ts";
import { closeBrowser } from "./chromium.ts";
import { removeTempDirs, tempDir } from "./files.ts";

process.env.PATH = toolPath;
// Tests find the installed tools, and nothing else of the home directory.
process.env.XDG_CACHE_HOME ||= join(homedir(), ".cache");
function leaveHome() {
  process.env.HOME = tempDir();
}
leaveHome();
// A worker runs these hooks around each of its files, so the last file's has been removed.
beforeAll(leaveHome);
log.level = LogLevels.warn;
// This holds for one file; with several, pass --timeout as scripts/test.ts does.
setDefaultTimeout(180_000);
fc.configureGlobal({ seed: 20270102 });
afterAll(closeBrowser);
afterAll(removeTempDirs);
