import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { isRefName } from "#lib/ref-name.ts";
import { connectMachine } from "#tests/support/agents/machine.ts";
import { startTeam } from "../threads/team.ts";

test("a profile is its owner's alone, and keeps its IDs from one connection to the next", async () => {
  await using team = await startTeam();
  const { machine, projectId } = team;
  const { profileId, pathId } = machine.target;
  expect(await machine.profile()).toMatchObject({
    name: "laptop",
    hostname: "laptop.test",
    isOnline: true,
    appVersion: "1.2.3",
    availableClis: [
      { type: "claude-code", version: "2.1", cliModels: [{ model: "sonnet", efforts: ["low", "high"] }] },
      {},
      {},
      {},
    ],
    paths: [{ pathId, path: "/src/app", label: "app", kind: "repo", branch: "main" }],
  });
  for (const other of [team.mate, team.server.admin]) {
    expect(await other.call("list_cli_profiles", { projectId })).toEqual({ profiles: [], cursor: null });
    expect(await other.refusal("remove_machine", { profileId })).toStartWith("404 ");
  }

  await machine.disconnect();
  expect(await machine.profile()).toMatchObject({ isOnline: false, appVersion: null });
  await machine.connect({ paths: [{ path: "/src/other" }] });
  expect(await team.owner.refusal("create_thread", { ...machine.target, content: "hi" })).toContain(
    "offers no path",
  );
  await machine.connect();
  expect(await machine.profile()).toMatchObject({ profileId, paths: [{ pathId }] });
});

test("a second process of the same name, nonsense and a former member are turned away", async () => {
  await using team = await startTeam();
  const { owner, mate, machine, projectId, server } = team;
  await expect(connectMachine(owner, projectId, { processId: "second" })).rejects.toThrow(
    "already connected",
  );
  await expect(connectMachine(mate, projectId, { slots: 0 })).rejects.toThrow("slots");
  expect((await machine.profile()).isOnline).toBe(true);

  await server.admin.call("set_project_member", { id: projectId, user: "owner", role: "viewer" });
  expect(await owner.refusal("create_thread", { ...machine.target, content: "hi" })).toStartWith("403 ");
  machine.send({ type: "heartbeat" });
  expect((await machine.closed()).code).toBe(4403);
});

test("removing a machine fails its waiting messages and keeps its threads", async () => {
  await using team = await startTeam();
  const { owner, machine } = team;
  const { profileId } = machine.target;
  expect(await owner.refusal("remove_machine", { profileId })).toContain("is online");
  await machine.disconnect();
  const threadId = await team.start();
  await owner.call("remove_machine", { profileId });
  expect(await owner.call("list_machines")).toEqual({ profiles: [] });
  expect(await team.messages(threadId)).toMatchObject([{ errorMessage: "laptop was removed" }]);
  expect(await owner.refusal("send_thread_message", { threadId, content: "hi" })).toContain("was removed");
});

test("ref names are judged as git judges them", async () => {
  const part = fc.constantFrom(
    "a",
    "é",
    "-",
    ".",
    "/",
    "@",
    "{",
    ".lock",
    " ",
    "~",
    "\\",
    "*",
    "\x7f",
    "fix",
  );
  await fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 4 }), (parts) => {
      const name = parts.join("");
      const gitTakes = Bun.spawnSync(["git", "check-ref-format", `refs/heads/${name}`]).success;
      expect(isRefName(name)).toBe(gitTakes && !name.startsWith("-") && name !== "@");
    }),
    { numRuns: 150 },
  );
});

test("managing users is no way onto their machines", async () => {
  await using team = await startTeam();
  const manager = team.server.user("mate", { policy: { "user/edit": true } });
  team.server.user("plain");
  await team.server.admin.call("set_project_member", { id: team.projectId, user: "plain", role: "member" });
  await manager.call("create_token", { user: "plain", name: "borrowed" });
  expect(await manager.refusal("create_token", { user: "owner", name: "borrowed" })).toContain("a machine");
});

test("profiles with many models come in pages", async () => {
  await using team = await startTeam();
  const { owner, projectId } = team;
  const cliModels = Array.from({ length: 500 }, (_, index) => ({
    model: `provider/a-model-with-a-long-name-${index}`,
  }));
  for (const name of ["b", "a"])
    await connectMachine(owner, projectId, { name, clis: [{ type: "opencode", version: "1", cliModels }] });
  const first = await owner.call("list_cli_profiles", { projectId });
  expect(JSON.stringify(first).length).toBeLessThan(45_000);
  const rest = await owner.call("list_cli_profiles", { projectId, cursor: first.cursor });
  expect([...first.profiles, ...rest.profiles].map(({ name }) => name)).toEqual(["a", "b", "laptop"]);
});
