/**
 * Derived from the catalog: whatever operation someone calls and whatever event goes out, they learn
 * nothing of a folder, project or thread that is closed to them, and change nothing in it.
 */
import { afterAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Operation } from "#core/operation.ts";
import type { Json } from "#tests/support/caller.ts";
import { Arguments, answerOf } from "#tests/support/everything/arguments.ts";
import { parts } from "#tests/support/everything/part.ts";
import { password } from "#tests/support/people.ts";
import { root } from "../../scripts/build.ts";
import { type Kind, kinds, markers, startInstance } from "./instance.ts";

const instance = await startInstance();
afterAll(() => instance[Symbol.asyncDispose]());
const { server, owner, closed, allClosed, strangers, secretsOf, rehearse } = instance;

/** Artifacts are one tree, so a writer who guesses a hidden file's path learns that it is taken. */
const sharesItsNames = ["write_artifact", "upload_artifact"];

/** An error may repeat what the caller sent, but no more. */
function leaked(text: string, input: object, secrets: string[]) {
  const [said, sent] = [text.toLowerCase(), JSON.stringify(input).toLowerCase()];
  return secrets.filter((secret) => said.includes(secret) && !sent.includes(secret));
}

/** With each closed name or ID changed into one that nothing has. */
function disguised(text: string, secrets: string[]) {
  return text.replace(new RegExp(secrets.join("|"), "gi"), (secret) => [...secret].reverse().join(""));
}

/** Each closed value in turn: among the stranger's own things, and among the other closed ones. */
function probes(call: Arguments, closedKinds: Kind[], own: Json) {
  const inputs = closedKinds.flatMap((kind) =>
    call.fields.flatMap((field) => {
      const value = call.lookUp(field, closed[kind]);
      return value === undefined
        ? []
        : [own, allClosed].map((refs) => ({ ...call.least(refs), [field]: value }));
    }),
  );
  return [...new Map(inputs.map((input) => [JSON.stringify(input), input])).values()];
}

test("the arguments are good: with them the owner gets through to the closed things", async () => {
  const stuck = [];
  const shown = new Set();
  for (const call of Arguments.all()) {
    const { name } = call.operation;
    const input = call.least(allClosed);
    const { status, text } = await rehearse(() => answerOf(owner, call.operation, input));
    // A conflict, such as a machine that is offline, comes only after the thing has been found.
    if (status >= 400 && status !== 409) stuck.push(`${name} ${JSON.stringify(input)}: ${text}`);
    for (const marker of leaked(text, input, Object.values(markers))) shown.add(marker);
  }
  expect(stuck).toEqual([]);
  expect(shown).toEqual(new Set(Object.values(markers)));
});

for (const { title, caller, closedKinds, own, heard } of strangers) {
  describe(title, () => {
    const secrets = closedKinds.flatMap(secretsOf);

    async function faultsOf(operation: Operation, input: object, namesClosed: boolean) {
      const { status, text } = await answerOf(caller, operation, input);
      const found = leaked(text, input, secrets);
      if (found.length > 0) return `shows ${found}: ${text.slice(0, 300)}`;
      if (status >= 500) return `fails: ${text}`;
      if (!namesClosed) return undefined;
      if (operation.effect !== "read" && status < 400) return `is accepted: ${text.slice(0, 300)}`;
      if (sharesItsNames.includes(operation.name)) return undefined;
      const unknown = await answerOf(
        caller,
        operation,
        JSON.parse(disguised(JSON.stringify(input), secrets)),
      );
      if (unknown.text !== disguised(text, secrets)) return `tells that it exists: ${text} / ${unknown.text}`;
    }

    test("learns nothing and changes nothing by any operation", async () => {
      const faults = [];
      const before = instance.rowsHolding(secrets);
      for (const call of Arguments.all()) {
        const { operation } = call;
        const naming = probes(call, closedKinds, own);
        const others =
          operation.effect === "read"
            ? [own, allClosed].flatMap((refs) => call.variants(refs))
            : [call.least(own)];
        for (const input of [...naming, ...others]) {
          const note = (fault?: string) =>
            fault && faults.push(`${operation.name} ${JSON.stringify(input)} ${fault}`);
          await rehearse(
            async () => note(await faultsOf(operation, input, naming.includes(input))),
            () => instance.rowsHolding(secrets) === before || note("changes closed rows"),
          );
        }
      }
      expect(faults).toEqual([]);
    }, 180_000);

    if (heard) {
      test("hears no event", () => {
        expect(closedKinds.flatMap((kind) => heard[kind])).toEqual([]);
      });
    }
  });
}

test("the closed things made an event of every topic", () => {
  const aboutTheInstance = [
    "users",
    "tokens",
    "instance-settings",
    "retention",
    "task-types",
    ...parts().flatMap((part) => part.instanceTopics ?? []),
  ];
  const topics = [...new Bun.Glob("src/**/*.ts").scanSync({ cwd: root })].flatMap(
    (file) => readFileSync(join(root, file), "utf8").match(/(?<=topic: ")[\w-]+/g) ?? [],
  );
  const made = kinds.flatMap((kind) => instance.ownerHeard[kind].map(({ topic }: Json) => topic));
  expect(topics).toContain("runs");
  expect(new Set(topics).difference(new Set([...made, ...aboutTheInstance]))).toEqual(new Set());
});

test("an MCP connection to a closed project tells nothing of it", async () => {
  const agent = server.user("agent", { role: "runner", mcp: true, folders: ["shop"] });
  const input = { project: closed.project.projectId };
  const { client } = await agent.mcp(`?${new URLSearchParams(input)}`);
  const said = JSON.stringify([client.getInstructions(), await client.listTools()]);
  expect(said).toContain("list_tasks");
  expect(leaked(said, input, kinds.flatMap(secretsOf))).toEqual([]);
});

test("user/edit is no way into someone's threads", async () => {
  const { caller: manager } = strangers[0];
  const member = server.user("member", { folders: ["shop"], mcp: true });
  await owner.call("set_project_member", { id: closed.project.projectId, user: "member", role: "member" });
  const standIns = { set_password: { password }, create_token: { name: "way-in" }, enable_mcp: {} };
  for (const [name, input] of Object.entries(standIns))
    await manager.call(name, { user: "member", ...input });

  await instance.connect(member);
  for (const [name, input] of Object.entries({ ...standIns, rotate_mcp: {}, remove_user: {} })) {
    expect(await manager.refusal(name, { user: "member", ...input })).toContain("a machine and its threads");
  }
});
