import { expect, test } from "bun:test";
import { chmodSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { binaryPath, cleanEnv, cli, startBinary } from "#tests/support/binary.ts";

test("doctor passes a sound instance, and names what is wrong with another", async () => {
  await using server = await startBinary({ files: { "app/justfile": "build:\n", "web/package.json": "{" } });
  async function doctor(env: Record<string, string>) {
    const { code, stdout } = await cli(["doctor", server.workspace, "--json"], {
      env: { ...server.env, ...env },
    });
    return {
      code,
      lines: JSON.parse(stdout).findings.map(({ level, subject, text }) => `${level} ${subject}: ${text}`),
    };
  }

  await server.admin.call("set_secret", { name: "TOKEN", value: "sesame-7c31" });
  await server.admin.call("create_key", { name: "deploy" });
  const sound = await doctor({ TASK_UI_URL: server.url });
  expect(sound.code).toBe(0);
  expect(sound.lines).toContain("ok secrets: 2 stored, and all can be decrypted");
  expect(sound.lines).toContain(`ok base link: ${server.url} reaches the server`);
  expect(sound.lines).toContainEqual(expect.stringContaining("warn tools: web: package.json:1:"));

  chmodSync(join(server.dataDir, ".htpasswd"), 0o644);
  rmSync(join(server.dataDir, "secrets.key"));
  const sick = await doctor({ TASK_UI_URL: `${server.url}/ops`, PATH: "/nowhere" });
  expect(sick.code).toBe(1);
  expect(sick.lines).toContain(
    `fail permissions: other users can open ${server.dataDir}/.htpasswd; chmod go-rwx it`,
  );
  expect(sick.lines).toContainEqual(
    expect.stringMatching(/^fail secrets: the secret TOKEN .* restore the secrets.key .* 1 more$/),
  );
  expect(sick.lines).toContain("warn tools: just is not on PATH; the jobs in app need it");
  expect(sick.lines).toContain(`fail base link: ${server.url}/ops answers 200, and not as task-ui`);
});

test.each([
  ["task-ui ba", "backup"],
  ["task-ui serve --li", "--listen"],
  ["task-ui run app build --to", "--token-file"],
])("bash completes `%s`", async (line, expected) => {
  const script = `eval "$(task-ui completions bash)"; COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _task_ui; echo "\${COMPREPLY[@]}"`;
  const env = cleanEnv({ PATH: `${dirname(await binaryPath())}:/usr/bin:/bin` });
  expect(await Bun.$`bash -c ${script}`.env(env).text()).toBe(`${expected}\n`);
});
