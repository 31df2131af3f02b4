import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { isolated } from "#tests/support/agents/isolated.ts";
import { startModel, steps } from "#tests/support/agents/model.ts";
import { cleanEnv, cli, startBinary } from "#tests/support/binary.ts";
import { repository } from "#tests/support/git.ts";
import { tool } from "#tests/support/tools.ts";

const launches = {
  claude: ["-p", "--allowedTools", "mcp__task"],
  codex: ["exec", "-"],
  opencode: ["run"],
} as const;

/** A project with a skill and a saved prompt, and a checkout that only `init mcp` has configured. */
async function setUp(server, model, client: keyof typeof launches) {
  const agent = server.user("agent", { role: "admin", mcp: true });
  const { projectId } = await server.admin.call("create_project", { name: "Shop", key: "SHOP" });
  const skill = { name: "deploy", description: "Ships the shop", content: "Ship on Tuesdays." };
  await agent.call("create_skill", { projectId, ...skill });
  await agent.call("create_prompt", { projectId, key: "review", content: "Read the diff twice." });

  const cwd = repository();
  // Without tool search, Claude Code hands the model every schema.
  const env = cleanEnv({ ...model.env, TASK_UI_TOKEN: agent.token, ENABLE_TOOL_SEARCH: "false" });
  expect((await cli(["init", "mcp", "--cli", client, "--url", server.url], { cwd, env })).code).toBe(0);
  // What Codex stores when its user answers that they trust the directory.
  appendFileSync(join(env.CODEX_HOME, "config.toml"), `\n[projects."${cwd}"]\ntrust_level = "trusted"\n`);

  const { tools } = await (await agent.mcp()).client.listTools();
  async function ask(prompt: string) {
    const argv = [tool(client), ...launches[client]];
    const child = Bun.spawn(argv, { env, cwd, stdin: new Blob([prompt]), stderr: "pipe" });
    const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text()]);
    expect(await child.exited, stderr).toBe(0);
    return stdout;
  }
  return { ask, toolNames: tools.map(({ name }) => name) };
}

isolated(import.meta.path, ["claude", "codex", "opencode"], () => {
  test.each(Object.keys(launches))(
    "%s accepts every tool and loads a skill",
    async (client) => {
      await using server = await startBinary();
      await using model = startModel(
        steps(
          { tool: "mcp__task__load_skill", input: { name: "deploy" } },
          ({ results }) => `Loaded ${results[0]}`,
        ),
      );
      const { ask, toolNames } = await setUp(server, model, client);
      expect(await ask("Deploy the shop")).toMatch(/Loaded .*"skillMd":"Ship on Tuesdays\."/s);

      const { tools, body } = model.requests.at(-1);
      const offered = tools.flatMap((name) => /^(?:mcp__task__|task_)(.+)/.exec(name)?.[1] ?? []);
      expect(offered.sort()).toEqual(toolNames.sort());
      expect(JSON.stringify(body.tools)).toContain("- deploy: Ships the shop");
    },
    120_000,
  );

  test("a saved prompt is a slash command in Claude Code", async () => {
    await using server = await startBinary();
    await using model = startModel(() => "Done");
    await (await setUp(server, model, "claude")).ask("/mcp__task__review");
    expect(model.requests.at(-1)?.history).toContain("Read the diff twice.");
  });
});
