import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { settled, startConnect } from "#tests/support/agents/connect.ts";
import { isolated } from "#tests/support/agents/isolated.ts";
import { type Script, startModel, steps, type TestModel } from "#tests/support/agents/model.ts";
import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import type { Json } from "#tests/support/caller.ts";
import { git } from "#tests/support/git.ts";
import { until } from "#tests/support/until.ts";

const texts = (messages: Json[]) => messages.map(({ text, errorMessage }) => errorMessage ?? text);

isolated(import.meta.path, ["claude", "codex", "opencode"], () => {
  let server: TestBinary;
  let model: TestModel;
  let machine: Awaited<ReturnType<typeof startConnect>>;
  const stack = new AsyncDisposableStack();
  afterAll(() => stack.disposeAsync());
  beforeAll(async () => {
    server = stack.use(await startBinary());
    model = stack.use(startModel(() => "unset"));
    const { projectId } = await server.admin.call("create_project", { name: "App", key: "APP" });
    machine = stack.use(
      await startConnect(server.admin, projectId, { clis: ["claude", "codex", "opencode"], env: model.env }),
    );
  }, 400_000);

  test("the machine advertises each CLI with its version, models and efforts", async () => {
    const { availableClis } = await machine.profile();
    expect(availableClis.map(({ type, version }) => `${type} ${version}`)).toEqual([
      "claude-code 2.1.361",
      "codex 0.183.0",
      "opencode 1.19.6",
    ]);
    for (const { cliModels } of availableClis)
      expect(cliModels.flatMap(({ efforts }) => efforts)).toContain("high");
  });

  test.each(["claude-code", "codex", "opencode"])(
    "%s holds a two-turn thread as a Project agent, and finds itself through the tools",
    async (cliType) => {
      const { admin } = server;
      const agent = {
        projectId: "APP",
        name: cliType,
        appearance: { color: "#123" },
        prompt: "You love plums.",
      };
      const { projectAgentId } = await admin.call("create_project_agent", agent);
      model.script = steps(
        ({ system, prompt }) => {
          const threadId = /task-ui thread (\w{26})/.exec(system + prompt)?.[1];
          return { tool: "mcp__task__get_thread", input: { threadId } };
        },
        ({ results }) => `I am ${/"cliType":"([\w-]+)"/.exec(results[0] ?? "")?.[1] ?? results}`,
      );
      const { threadId } = await admin.call("create_thread", {
        ...machine.target,
        cliType,
        projectAgentId,
        content: "who are you?",
      });
      expect(texts(await settled(admin, threadId, 2))).toEqual(["who are you?", `I am ${cliType}`]);

      model.script = ({ system, history }) =>
        `${history.includes("who are you?")} ${(system + history).includes("You love plums.")}`;
      await admin.call("send_thread_message", { threadId, content: "remember?" });
      expect(texts(await settled(admin, threadId, 4)).slice(2)).toEqual(["remember?", "true true"]);
    },
    400_000,
  );

  test("an agent spawns another in a worktree, which reports back and wakes it, across kill -9 of the server", async () => {
    const { admin } = server;
    const { pathId } = machine.target;
    const midTurn = Promise.withResolvers<void>();
    const serverIsDown = Promise.withResolvers<void>();
    const saidWhileDown = Promise.withResolvers<void>();
    const serverIsBack = Promise.withResolvers<void>();

    async function* acrossTheCrash() {
      yield "before,";
      midTurn.resolve();
      await serverIsDown.promise;
      yield " during,";
      saidWhileDown.resolve();
      await serverIsBack.promise;
      yield " after";
    }
    const lead = steps(
      { tool: "Bash", input: { command: "printenv TASK_UI_THREAD_ID" } },
      ({ results: [id = ""] }) => ({
        tool: "mcp__task__create_thread",
        input: {
          sourceThreadId: id.trim(),
          cliType: "codex",
          cliMode: "auto",
          content: `do the work for ${id.trim()}`,
          worktree: { parentPathId: pathId, branch: "fix/it" },
        },
      }),
      () => ({ stream: acrossTheCrash() }),
    );
    const worker = steps(
      async () => {
        await serverIsBack.promise;
        return { tool: "exec_command", input: { cmd: "echo $TASK_UI_THREAD_ID > made.txt" } };
      },
      ({ prompt }) => ({
        tool: "mcp__task__send_thread_message",
        input: { threadId: prompt.match(/for (\w{26})/)?.[1], content: "it is done" },
      }),
      "reported",
    );
    const scripts: Record<string, Script> = {
      "hand it over": lead,
      "do the work": worker,
      "it is done": () => "thank you",
    };
    model.requests.length = 0;
    model.script = (request) =>
      Object.entries(scripts).find(([cue]) => request.prompt.includes(cue))?.[1](request) ?? "lost";

    const { threadId } = await admin.call("create_thread", {
      ...machine.target,
      cliMode: "auto",
      content: "hand it over",
    });
    await midTurn.promise;
    await until(() => model.requests.some(({ prompt }) => prompt.includes("do the work")));
    await server.crash(async () => {
      serverIsDown.resolve();
      await saidWhileDown.promise;
    });
    serverIsBack.resolve();

    const messages = await settled(admin, threadId, 4);
    expect(texts(messages)).toEqual(["hand it over", "before, during, after", "it is done", "thank you"]);
    const childId = messages[2].sentBy.threadId;
    expect(texts(await settled(admin, childId, 2))).toEqual([`do the work for ${threadId}`, "reported"]);
    expect(model.requests.filter(({ results }) => results.length === 0)).toHaveLength(3);

    const child = await admin.call("get_thread", { threadId: childId });
    expect(child).toMatchObject({ spawnedByThreadId: threadId, cliType: "codex" });
    expect(git(child.path, "branch", "--show-current")).toBe("fix/it");
    expect(existsSync(join(machine.checkout, "made.txt"))).toBe(false);
    expect((await admin.call("get_thread_diff", { threadId: childId })).diff).toContain(`+${childId}`);
    const group = await admin.call("get_thread", { threadId: child.parentThreadId });
    expect(group).toMatchObject({ childCount: 2, aggregateStatus: "idle" });
    expect(group.costUsd).toBeGreaterThan(0);
  }, 400_000);
});
