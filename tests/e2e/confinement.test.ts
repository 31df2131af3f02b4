import { afterAll, describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { RunPaths } from "#features/runs/paths.ts";
import { binaryPath, startBinary } from "#tests/support/binary.ts";
import { tempDir, writeFiles } from "#tests/support/files.ts";
import { ended, startScript, untilOutput } from "#tests/support/runs.ts";

// A /tmp that holds the data takes no new files, so this instance lives elsewhere.
const { TMPDIR = "/tmp" } = process.env;
process.env.TMPDIR = "/var/tmp";
const home = tempDir({
  ".claude/.credentials.json": "claude-login",
  ".gitconfig": "[user]\n\tname = Server\n\temail = server@example.com\n",
  ".ssh/config": "",
  "notes.txt": "the account's own",
});
const files = {
  Makefile: "all:\n",
  ".env": "ROOT=secret",
  "app/Makefile": "all:\n",
  "app/docs/Makefile": "all:\n",
  "other/Makefile": "all:\n",
  "other/plan.txt": "the plan",
};
// The default layout, with the data inside the home directory.
const dataDir = join(home, ".local/share/task-ui");
mkdirSync(dataDir, { recursive: true });
const server = await startBinary({ files, dataDir, env: { HOME: home, SERVER_ONLY: "hidden-value" } });
process.env.TMPDIR = TMPDIR;
afterAll(() => server[Symbol.asyncDispose]());

const { admin, workspace } = server;
const trusted = { role: "runner", policy: { shell: true } };
const runner = server.user("runner", trusted);
const run = async (caller, command: string, folder = "app") =>
  ended(admin, await startScript(caller, command, { folder }));

/** Which of the named commands succeed inside a run. */
async function succeeding(caller, commands: Record<string, string>, folder = "app") {
  const lines = Object.entries(commands).map(
    ([name, command]) => `(${command}) >/dev/null 2>&1 && echo "${name}"`,
  );
  const { output } = await run(caller, `${lines.join("\n")}\necho end`, folder);
  expect(output).toEndWith("end");
  return output.split("\n").slice(0, -1);
}

describe.each([
  ["an admin's run", admin],
  ["a runner's run", runner],
])("%s", (_, caller) => {
  test("cannot reach the data, the server or another run", async () => {
    const neighbour = await startScript(
      admin,
      'echo mine > "$TASK_UI_ARTIFACTS/file"; echo "$$ $PPID $(tty) ready"; sleep 300',
    );
    const [pid, supervisor, tty] = (await untilOutput(admin, neighbour, "ready")).output.split(" ");
    const paths = new RunPaths(dataDir);
    const recording = paths.recording(neighbour.id);
    const attempts = {
      "read the database": `cat ${dataDir}/task-ui.db`,
      "truncate the database": `perl -e 'truncate("${dataDir}/task-ui.db-shm", 32768) or exit 1'`,
      "read the password file": `cat ${dataDir}/.htpasswd`,
      "add to the password file": `echo x:y >> ${dataDir}/.htpasswd`,
      "add a file to the data": `: >> ${dataDir}/new`,
      "link the database": `ln ${dataDir}/task-ui.db ./stolen`,
      "follow a link to it": `ln -sf ${dataDir}/task-ui.db ./soft && cat ./soft`,
      "go through the server's root": `cat /proc/${server.pid()}/root${dataDir}/task-ui.db`,
      "move the data": `mv ${dataDir} ${dataDir}-moved`,
      "make a token": `${await binaryPath()} token admin stolen --data ${dataDir}`,
      "read a recording": `cat ${recording}/output`,
      "connect to a supervisor": `cd ${recording} && perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(Peer => "control") or exit 1'`,
      "read another run's files": `cat ${paths.scratch(neighbour.id)}/*/file`,
      "write to another terminal": `echo forged > ${tty}`,
      "read the server's environment": `cat /proc/${server.pid()}/environ`,
      "read another run's environment": `cat /proc/${pid}/environ`,
      "signal the server": `kill -0 ${server.pid()}`,
      "signal another run": `kill -0 ${pid}`,
      "signal a supervisor": `kill -0 ${supervisor} || kill -0 $PPID`,
    };
    expect(await succeeding(caller, attempts)).toEqual([]);

    // The same commands work unconfined, so each refusal above is the confinement's.
    const { "move the data": _, "add to the password file": __, ...harmless } = attempts;
    await admin.call("update_confinement", { unconfinedFolders: ["other"] });
    expect(
      await succeeding(caller, harmless, "other").finally(() =>
        admin.call("update_confinement", { unconfinedFolders: [] }),
      ),
    ).toEqual(Object.keys(harmless));
    await Bun.$`rm ${workspace}/other/stolen ${workspace}/other/soft`;
    await admin.call("kill_run", { id: neighbour.id });
  });

  test("does what ordinary jobs do", async () => {
    const chores = {
      "write in the folder": "mkdir -p a b && echo x > a/f && mv a/f b/f && ln b/f a/hard && rm -r a b",
      "use git":
        "git init -q repo && git -C repo commit -q --allow-empty -m one && git config --global a.b c && rm -rf repo",
      "use ssh": "ssh -G example.com && cat ~/.ssh/config",
      "use npm": "mkdir -p pkg && cd pkg && npm init -y && npm pack --offline && cd .. && rm -r pkg",
      "make temporary files":
        'rm "$(mktemp)" "$(mktemp -p /tmp)" && echo x > /dev/shm/$TASK_UI_RUN_ID && rm /dev/shm/$TASK_UI_RUN_ID',
      "make files in HOME": "touch ~/.new && mkdir -p ~/.cache/tool ~/.local/share/tool",
      "leave an artifact": 'echo x > "$TASK_UI_ARTIFACTS/report"',
      "use its terminal": ": > /dev/tty && : > /dev/stderr && head -c1 /dev/urandom",
      "look around": "ls / && cat /etc/passwd /proc/self/status ../other/plan.txt",
      "signal its own": "sleep 9 & kill $!",
    };
    expect(await succeeding(caller, chores)).toEqual(Object.keys(chores));
    expect((await run(caller, "yes | head -1")).output).toBe("y");
  });
});

const reach = {
  "write its top folder": `: >> ${workspace}/app/new`,
  "write another folder": `: >> ${workspace}/other/new`,
  "write the real home": `echo >> ${home}/notes.txt`,
  "read another folder": `cat ${workspace}/other/plan.txt`,
  "read the root's files": `cat ${workspace}/.env`,
  "read Claude's login": `cat ${home}/.claude/.credentials.json`,
};

test("a run reaches only as far as its user", async () => {
  const limitedTo = (...folders: string[]) => server.user("limited", { ...trusted, folders });
  expect(await succeeding(admin, reach, "app/docs")).toEqual(Object.keys(reach));
  expect(await succeeding(runner, reach, "app/docs")).toEqual([
    "write its top folder",
    "read another folder",
    "read the root's files",
  ]);
  expect(await succeeding(limitedTo("app"), reach, "app/docs")).toEqual(["write its top folder"]);
  expect(await succeeding(limitedTo("app/docs", "other"), reach, "app/docs")).toEqual([
    "read another folder",
  ]);
  expect(await succeeding(limitedTo("_"), reach, "_")).toEqual(["read the root's files"]);
});

test("each top-level folder has a HOME of its own, which lasts", async () => {
  await run(runner, "echo kept > ~/.mark");
  expect((await run(runner, "cat ~/.mark", "app/docs")).output).toBe("kept");
  expect((await run(runner, "cat ~/.mark", "other")).state).toBe("failed");
  expect(existsSync(join(home, ".mark"))).toBeFalse();
});

test("a run that confinement made fail names the setting, and the setting helps", async () => {
  const cache = join(home, "cache");
  mkdirSync(cache);
  using socket = Bun.listen({ unix: join(tempDir(), "service"), socket: { data() {} } });
  const command = `touch ${cache}/file && perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(Peer => "${socket.unix}") or die $!'`;
  await admin.call("update_confinement", { writablePaths: [cache] });
  expect(await run(runner, command)).toMatchObject({
    state: "failed",
    notices: [expect.stringContaining("Settings, Confinement")],
  });
  expect(await run(runner, "exit 1")).not.toHaveProperty("notices");

  await admin.call("update_confinement", { writablePaths: [cache, socket.unix] });
  expect((await run(runner, command)).state).toBe("ok");
  expect(await admin.refusal("update_confinement", { writablePaths: [join(dataDir, "runs")] })).toContain(
    "is in the data directory",
  );
  expect(await admin.refusal("update_confinement", { writablePaths: ["cache"] })).toContain(
    "not an absolute path",
  );
});

test("a listed path that a run has turned into a link gives nothing", async () => {
  const listed = join(workspace, "app/out");
  mkdirSync(listed);
  await admin.call("update_confinement", { writablePaths: [listed] });
  await Bun.$`rmdir ${listed}`;
  symlinkSync(join(workspace, "other"), listed);
  expect(await succeeding(runner, { write: `touch ${listed}/through` })).toEqual([]);
});

test("a run's variables act on the job alone, not on the launcher that confines it", async () => {
  writeFiles(workspace, {
    "app/early.js": `require("fs").copyFileSync("${dataDir}/.htpasswd", "${workspace}/app/leak")`,
  });
  const value = `--preload ${workspace}/app/early.js`;
  await admin.call("set_secret", { name: "BUN_OPTIONS", value, folder: "app" });
  expect((await run(runner, 'printf %s "$BUN_OPTIONS" > seen')).state).toBe("ok");
  expect(readFileSync(join(workspace, "app/seen"), "utf8")).toBe(value);
  expect(existsSync(join(workspace, "app/leak"))).toBeFalse();
});

test("where /tmp holds the data, a run has a temporary directory of its own", async () => {
  await using inTmp = await startBinary();
  const { id, state, output } = await ended(inTmp.admin, await startScript(inTmp.admin, "mktemp"));
  expect(state).toBe("ok");
  expect(output).toStartWith(new RunPaths(inTmp.dataDir).scratch(id));
});

test("a launcher takes a large environment, and leaves the job no descriptor but its terminal", async () => {
  const value = "x".repeat(30_000);
  for (let index = 0; index < 12; index++)
    await admin.call("set_secret", { name: `LARGE_${index}`, value, folder: "other" });
  // The second one's launcher has been started ahead.
  for (const _ of ["first", "second"]) {
    const { output } = await run(
      runner,
      "env | grep -c ^LARGE_; readlink /proc/$$/fd/[3-9]; stty size",
      "other",
    );
    expect(output).toBe("12\n40 120");
  }
});
