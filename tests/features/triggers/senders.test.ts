import { afterAll, expect, test } from "bun:test";
import * as fc from "fast-check";
import { matches } from "#features/triggers/filter.ts";
import { webhookSignature } from "#lib/standard-webhooks.ts";
import { startServer } from "#tests/support/server.ts";
import {
  deliver,
  deliveriesOf,
  type Hook,
  hexSignature,
  post,
  push,
  signed,
  standardHeaders,
} from "#tests/support/webhooks.ts";
import { tracedJobs } from "#tests/support/workflows.ts";

const server = await startServer({ files: tracedJobs });
afterAll(() => server[Symbol.asyncDispose]());

/** Paused, so that what passes its filters is `skipped` and no process starts. */
const create = (sender: string, more: object = {}): Promise<Hook> =>
  server.admin.call("create_trigger", { sender, folder: "app", job: "note", paused: true, ...more });
const lastEvent = async (hook: Hook) => (await deliveriesOf(server.admin, hook))[0].event;
const gitlabProject = { path_with_namespace: "team/app", default_branch: "main" };

test("the published test values of GitHub and Standard Webhooks hold", async () => {
  const hook = await create("generic", { secret: "It's a Secret to Everybody" });
  const signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
  const answer = await post(hook, { body: "Hello, World!", headers: { "X-Hub-Signature-256": signature } });
  expect(answer).toMatchObject({ status: 200, state: "skipped" });

  const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  expect(webhookSignature(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", '{"test": 2432232314}')).toBe(
    "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
  );
});

test.each([
  ["github", "X-Hub-Signature-256", "X-Hub-Signature-256"],
  ["forgejo", "X-Forgejo-Signature", "X-Forgejo-Signature or X-Gitea-Signature"],
  ["gitlab", "X-Gitlab-Token", "webhook-signature or X-Gitlab-Token"],
  ["generic", "webhook-signature", "webhook-signature or X-Hub-Signature-256"],
])("a bad signature from %s is refused by name, and stores nothing", async (sender, header, either) => {
  const hook = await create(sender);
  expect(await post(hook, { body: "{}", headers: {} })).toMatchObject({
    status: 401,
    error: `bad signature: the request has no ${either}; give the sender the trigger's secret`,
  });
  const error = `bad signature: ${header} does not match the trigger's secret`;
  expect(await deliver({ ...hook, secret: "whsec_b3RoZXI=" }, push())).toMatchObject({ status: 401, error });
  expect(await server.admin.call("get_trigger", { id: hook.id })).toMatchObject({
    lastDelivery: null,
    refusals: { count: 2, lastReason: error },
  });

  expect((await deliver(hook, push())).status).toBe(200);
  expect((await server.admin.call("get_trigger", { id: hook.id })).refusals).toBeNull();
});

test("a signature covers the body, and a standard one its ID and time too", async () => {
  for (const sender of ["github", "forgejo", "generic"]) {
    const hook = await create(sender);
    const sent = signed(hook, push());
    expect((await post(hook, { ...sent, body: `${sent.body} ` })).status).toBe(401);
  }
  const hook = await create("gitlab");
  const at = (time?: number) => standardHeaders(hook.secret, "{}", "one", time);
  expect((await post(hook, { body: "{}", headers: { ...at(), "webhook-id": "two" } })).status).toBe(401);
  expect((await post(hook, { body: "{}", headers: at(Date.now() - 360_000) })).error).toBe(
    "bad signature: webhook-timestamp is more than five minutes from the server's clock",
  );
  const headers = at();
  headers["webhook-signature"] = `v1,b2xk ${headers["webhook-signature"]}`;
  expect((await post(hook, { body: "{}", headers })).status).toBe(200);
});

test("a secret is shown when it is set and never again, and the old one stops working", async () => {
  const hook = await create("github");
  const renewed = await server.admin.call("replace_trigger_secret", { id: hook.id });
  expect((await deliver(hook, push())).status).toBe(401);
  expect((await deliver(renewed, push())).status).toBe(200);

  const reads = [await server.admin.call("list_triggers"), await server.admin.call("list_audit_entries")];
  const kept = JSON.stringify(reads) + server.services.db.$client.serialize().toString("latin1");
  for (const { secret } of [hook, renewed]) expect(kept).not.toContain(secret);
  expect(await server.admin.refusal("replace_trigger_secret", { id: hook.id, secret: "short" })).toContain(
    "at least 24 characters",
  );
});

test("a filter that could match nothing is refused, as is a secret that would make an empty key", async () => {
  const refusal = (more: object) =>
    server.admin.refusal("create_trigger", { sender: "generic", folder: "app", job: "note", ...more });
  expect(await refusal({ events: ["push, tag"] })).toContain("an entry of its own");
  expect(await refusal({ secret: `whsec_${"!".repeat(24)}` })).toContain("has to be base64");
});

test("a payload may come as a form, or with a BOM", async () => {
  const hook = await create("github");
  await deliver(hook, new URLSearchParams({ payload: JSON.stringify(push("refs/heads/a b+c")) }).toString());
  expect((await lastEvent(hook)).branch).toBe("a b+c");
  await deliver(hook, `\ufeff${JSON.stringify(push("refs/heads/café"))}\r\n`);
  expect((await lastEvent(hook)).branch).toBe("café");
  expect(await deliver(hook, "[1")).toMatchObject({ status: 400, error: "the payload is not a JSON object" });
});

test("GitHub's events are filtered by name, branch, tag and fork", async () => {
  const request = (action: string, from: string) => ({
    ...push(),
    action,
    pull_request: {
      number: 7,
      base: { ref: "main" },
      head: { sha: "b".repeat(40), repo: { full_name: from } },
    },
  });
  const passes = "the trigger was paused";
  const cases: Array<[settings: object, event: string, payload: object, reason: string]> = [
    [{}, "push", push(), passes],
    [{}, "ping", { zen: "Keep it simple." }, "a ping: the link and the secret are right"],
    [{}, "push", push("refs/heads/draft"), "the branch draft is not the repository's default one"],
    [{}, "push", push("refs/tags/v1"), "the event tag is not among the trigger's events"],
    [
      {},
      "push",
      push("refs/heads/main", "0".repeat(40)),
      "the event deletion is not among the trigger's events",
    ],
    [{ branches: ["refs/heads/release/*"] }, "push", push("refs/heads/release/1/2"), passes],
    [{ branches: ["release/*"] }, "push", push(), "the branch main is not among the trigger's branches"],
    [{ events: ["Tag Push Hook"], tags: ["v*"] }, "push", push("refs/tags/v1"), passes],
    [
      { events: ["tag"], tags: ["v*"] },
      "push",
      push("refs/tags/rc"),
      "the tag rc is not among the trigger's tags",
    ],
    [{ events: ["pull_request"] }, "pull_request", request("opened", "team/app"), passes],
    [{ events: ["*"] }, "pull_request", request("opened", "stranger/app"), "it comes from a fork"],
    [{ events: ["*"], forks: true }, "pull_request", request("opened", "stranger/app"), passes],
    [
      { events: ["pull_request.opened"] },
      "pull_request",
      request("closed", "team/app"),
      "the event pull_request.closed is not among the trigger's events",
    ],
  ];
  for (const [settings, event, payload, reason] of cases)
    expect((await deliver(await create("github", settings), payload, event)).reason).toBe(reason);
});

test("a generic sender's events keep their names, and a forge does not inherit its taking all", async () => {
  const named = await create("generic", { events: ["Build finished", "merge_request"] });
  for (const type of ["build Finished", "merge_request"])
    expect((await deliver(named, { type })).state).toBe("skipped");

  const toGitHub = ({ id }: Hook) => server.admin.call("update_trigger", { id, sender: "github" });
  expect((await toGitHub(await create("generic"))).events).toEqual(["push"]);
  expect((await toGitHub(await create("generic", { events: ["release"] }))).events).toEqual(["release"]);
});

test("GitLab's events are read into the same words", async () => {
  const hook = await create("gitlab", { events: ["*"] });
  const commit = "c".repeat(40);
  await deliver(hook, {
    object_kind: "tag_push",
    ref: "refs/tags/v1",
    after: "d".repeat(40),
    checkout_sha: commit,
    user_username: "kit",
    project: gitlabProject,
    commits: [{ id: commit, message: "Release\n" }],
  });
  expect(await lastEvent(hook)).toEqual({
    name: "tag",
    tag: "v1",
    commit,
    title: "Release",
    repository: "team/app",
    defaultBranch: "main",
    sender: "kit",
  });

  const request = {
    iid: 3,
    action: "open",
    target_branch: "main",
    source_project_id: 2,
    target_project_id: 1,
  };
  const payload = { object_kind: "merge_request", project: gitlabProject, object_attributes: request };
  expect((await deliver(hook, payload)).reason).toBe("it comes from a fork");
  expect(await lastEvent(hook)).toMatchObject({ name: "pull_request", action: "open", number: "3" });
});

test("a redelivery is known by its ID, and by its payload where the ID proves nothing", async () => {
  for (const [sender, withNewId] of [
    ["github", "duplicate"],
    ["forgejo", "duplicate"],
    ["gitlab", "skipped"],
    ["generic", "skipped"],
  ] as const) {
    const hook = await create(sender);
    const payload = { ...push(), object_kind: "push", project: gitlabProject };
    const sent = signed(hook, payload);
    const { deliveryId } = await post(hook, sent);
    expect(await post(hook, sent)).toMatchObject({ status: 200, state: "duplicate", deliveryId });
    expect((await deliveriesOf(server.admin, hook))[0].repeats).toBe(1);
    expect([sender, (await deliver(hook, payload)).state]).toEqual([sender, withNewId]);
  }
});

test("what was ignored is taken when it comes again and the filters have been mended", async () => {
  const hook = await create("github");
  const sent = signed(hook, push("refs/heads/draft"));
  expect((await post(hook, sent)).state).toBe("ignored");
  expect((await post(hook, sent)).state).toBe("duplicate");
  await server.admin.call("update_trigger", { id: hook.id, branches: ["*"] });
  expect((await post(hook, sent)).state).toBe("skipped");
  expect((await post(hook, sent)).state).toBe("duplicate");
});

test("size, nesting and rate are limited, and the log is bounded", async () => {
  const hook = await create("generic", { events: ["wanted"] });
  expect(await deliver(hook, "x".repeat(5 * 2 ** 20 + 1))).toMatchObject({
    status: 413,
    error: expect.stringContaining("over the limit of 5"),
  });
  expect((await deliver(hook, "[".repeat(200_000))).error).toBe("the JSON has over 100000 values");

  const wanted = signed(hook, { type: "wanted" });
  await post(hook, wanted);
  const first = signed(hook, {});
  let answer = await post(hook, first);
  let count = 0;
  for (; answer.status === 200 && count < 5000; count++) answer = await deliver(hook, {});
  expect(answer).toMatchObject({ status: 429, error: "a trigger takes 600 deliveries a minute" });
  expect(count).toBeGreaterThan(590);

  const kept = "SELECT state, count(*) FROM trigger_deliveries WHERE trigger_id = ? GROUP BY state";
  expect(server.services.db.$client.query(kept).values(hook.id)).toEqual([
    ["ignored", 200],
    ["skipped", 1],
  ]);
  expect((await post(hook, first)).state).toBe("duplicate");
});

test("refused requests do not shut out the real sender", async () => {
  const hook = await create("github");
  const large = "x".repeat(300_000);
  const wrong = { body: large, headers: { "X-Hub-Signature-256": `sha256=${hexSignature("other", large)}` } };
  let answer = await post(hook, wrong);
  for (let count = 0; answer.status === 401 && count < 500; count++) answer = await post(hook, wrong);
  expect(answer.status).toBe(429);
  expect((await deliver(hook, push())).status).toBe(200);
});

test("a pattern matches what the same regular expression does", async () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  await fc.assert(
    fc.property(text("a", "b", "*"), text("a", "b", "/"), (pattern, name) => {
      expect(matches(pattern, name)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name));
    }),
    { numRuns: 2000 },
  );
});
