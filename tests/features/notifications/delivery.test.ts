import { expect, spyOn, test } from "bun:test";
import * as fc from "fast-check";
import { requestFor } from "#features/notifications/formats.ts";
import { testMessage } from "#features/notifications/messages.ts";
import { newNotification, Outbox } from "#features/notifications/outbox.ts";
import { log } from "#lib/log.ts";
import type { Json } from "#tests/support/caller.ts";
import { answering, startListener } from "#tests/support/listener.ts";
import { ended } from "#tests/support/runs.ts";
import { startServer, type TestServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import { standardHeaders } from "#tests/support/webhooks.ts";
import { tracedJobs } from "#tests/support/workflows.ts";

const events = ["failure", "recovery", "mention"];
const add = ({ admin }: TestServer, address: string, more: object = {}) =>
  admin.call("create_receiver", { name: "team", kind: "webhook", address, events, quotes: true, ...more });
const logOf = async ({ admin }: TestServer, { id }: { id: string }): Promise<Json[]> =>
  (await admin.call("list_notifications", { id })).notifications;
const newest = (server: TestServer, receiver: { id: string }, wanted: (entry: Json) => boolean) =>
  until(async () => (await logOf(server, receiver)).slice(0, 1).find(wanted));
const mention = (server: TestServer, text = "hello") =>
  server.user("kit", { role: "runner" }).call("post_note", { body: `@admin ${text}` });

test("a webhook gets its token and a standard signature, or the password in its address", async () => {
  await using server = await startServer();
  using listener = startListener();
  const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  const { id } = await add(server, ` ${listener.url}/in?key=1\n`, { token: "tk_1", secret });
  const sent = await server.admin.call("test_receiver", { id });
  expect(sent).toMatchObject({ state: "delivered", event: "test", attempts: 1 });
  const [{ path, headers, body }] = listener.heard as Json;
  expect(path).toBe("/in?key=1");
  expect(headers.toJSON()).toMatchObject({
    authorization: "Bearer tk_1",
    ...standardHeaders(secret, body, sent.id, headers.get("webhook-timestamp") * 1000),
  });

  await server.admin.call("replace_receiver_address", {
    id,
    address: listener.url.replace("//", "//kit:p%40ss@"),
  });
  await server.admin.call("test_receiver", { id });
  expect(listener.heard[1]?.headers.get("authorization")).toBe(`Basic ${btoa("kit:p@ss")}`);
  expect(listener.heard[1]?.headers.has("webhook-signature")).toBe(false);
});

test("users' text stays text for Slack, and reaches no header", async () => {
  const markup = fc.constantFrom("<!channel>", "<http://a|b>", "&amp;", "*", "\r\nX-Priority: 5", "😀", '"');
  await fc.assert(
    fc.property(fc.string({ unit: markup, minLength: 1 }), (text) => {
      const row = newNotification("r", null, { ...testMessage("kit"), title: text, text });
      const request = (kind: "slack" | "ntfy") =>
        requestFor(kind, { address: "http://a/b/topic" }, row, "http://c");
      const slack = JSON.parse(request("slack").body);
      expect(slack.text).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)/);
      expect(slack.blocks[0].elements[0].elements.slice(2)).toMatchObject([
        { type: "link", text, url: "http://c/settings/notifications" },
        { type: "text", text: `\n${text}` },
      ]);
      const ntfy = request("ntfy");
      expect(ntfy.url.href).toBe("http://a/b/");
      expect(Object.keys(ntfy.headers)).toEqual(["content-type", "user-agent"]);
    }),
  );
});

test("a retry survives a restart under the same ID, and a recovery waits for its failure", async () => {
  await using server = await startServer({ files: tracedJobs });
  using listener = startListener(answering(503));
  const receiver = await add(server, listener.url);
  for (const _ of [1, 2])
    await ended(
      server.admin,
      await server.admin.call("start_run", { folder: "app", job: "flaky", args: ["2"] }),
    );
  await until(async () => (await logOf(server, receiver))[1].attempts > 0);
  expect(await logOf(server, receiver)).toMatchObject([
    { event: "recovery", state: "waiting", attempts: 0 },
    { event: "failure", state: "waiting", error: "it answered 503" },
  ]);

  await server.restart(() => {
    listener.answer = answering(204);
  });
  await newest(server, receiver, ({ state }) => state === "delivered");
  const ids = listener.heard.map(({ headers }) => headers.get("webhook-id"));
  const [recovery, failure] = await logOf(server, receiver);
  expect(failure).toMatchObject({ state: "delivered", error: null });
  expect(ids).toEqual([...Array(ids.length - 1).fill(failure.id), recovery.id]);
});

test("Retry-After is obeyed, and the last retry gives up", async () => {
  await using server = await startServer();
  using listener = startListener(answering(429, "rate_limited", { "retry-after": "600" }));
  const receiver = await add(server, listener.url, { kind: "slack" });
  await mention(server);
  const { nextAt, error } = await newest(server, receiver, ({ attempts }) => attempts === 1);
  expect(error).toBe("it answered 429: rate_limited");
  expect(Date.parse(nextAt) - Date.now()).toBeGreaterThan(500_000);
  await mention(server);
  expect((await logOf(server, receiver))[0].attempts).toBe(0);

  server.services.db.$client.run("UPDATE notifications SET attempts = 30");
  listener.answer = answering(500);
  await server.admin.call("replace_receiver_address", { id: receiver.id, address: listener.url });
  expect(await newest(server, receiver, ({ state }) => state === "failed")).toMatchObject({ attempts: 31 });
});

test("a refusal or a redirect fails at once, and an admin can send it again", async () => {
  await using server = await startServer();
  using elsewhere = startListener();
  using listener = startListener(answering(307, "", { location: elsewhere.url }));
  const receiver = await add(server, listener.url);
  await mention(server);
  const failed = await newest(server, receiver, ({ state }) => state === "failed");
  expect(failed).toMatchObject({ attempts: 1, error: expect.stringContaining("redirects are not followed") });
  expect(elsewhere.heard).toEqual([]);

  listener.answer = answering(200);
  const again = { id: receiver.id, notificationId: failed.id };
  await server.admin.call("retry_notification", again);
  await newest(server, receiver, ({ state }) => state === "delivered");
  expect(await server.admin.refusal("retry_notification", again)).toContain("this one is delivered");
});

test("a receiver that never answers delays no other, nor the server's stop", async () => {
  await using server = await startServer();
  using silent = startListener(() => new Promise(() => {}));
  using listener = startListener();
  const stuck = await add(server, silent.url);
  await add(server, listener.url);
  for (const text of ["one", "two", "three"]) await mention(server, text);
  const texts = (await listener.until(3)).map(({ json }) => json.data.text);
  expect(texts).toEqual(["@admin one", "@admin two", "@admin three"]);
  expect(await silent.until(1)).toHaveLength(1);

  await server.restart();
  expect((await silent.until(2))[1]?.body).toBe(silent.heard[0]?.body as string);
  await server.admin.call("update_receiver", { id: stuck.id, paused: true });
  expect((await logOf(server, stuck)).map(({ error }) => error)).toEqual(
    Array(3).fill("the receiver was paused"),
  );
  await server.admin.call("delete_receiver", { id: stuck.id });
});

test("an address or a token is in no answer, log or stored page, whatever goes wrong", async () => {
  await using server = await startServer();
  const { admin } = server;
  using logged = spyOn(log, "error");
  using echo = startListener(
    ({ path, headers }) =>
      new Response(`Cannot POST ${path} ${headers.get("authorization")}`, { status: 404 }),
  );
  using broken = Bun.listen({
    hostname: "127.0.0.1",
    port: 0,
    socket: { data: (socket) => void socket.end() },
  });
  const said = [];
  for (const origin of [echo.url, `http://127.0.0.1:${broken.port}`]) {
    const receiver = await add(server, `${origin}/hush1`, { token: "hush2", secret: "hush3".repeat(5) });
    said.push(
      receiver,
      await admin.call("test_receiver", { id: receiver.id }),
      await logOf(server, receiver),
    );
  }
  expect([said[1].error, said[4].error]).toEqual(["it answered 404", "it could not be reached (ECONNRESET)"]);

  const refusal = (fields: object) =>
    admin.refusal("create_receiver", { name: "a", kind: "ntfy", ...fields });
  const refusals = [
    await refusal({ address: "hush.example/topic" }),
    await refusal({ address: "file:///hush" }),
    await refusal({ address: `${echo.url}/?hush` }),
    await refusal({ address: `${echo.url}/topic`, token: "hush\r\nX: 1" }),
  ];
  expect(refusals).toEqual([
    "400 address: give a link that starts with https:// or http://",
    "400 address: give a link that starts with https:// or http://",
    "400 address: end it with the topic, as in https://ntfy.sh/TOPIC",
    "400 token: give the token alone, with no spaces or accents",
  ]);
  said.push(await admin.call("list_receivers"), await admin.call("list_audit_entries"), logged.mock.calls);
  expect(JSON.stringify(said) + server.services.db.$client.serialize().toString("latin1")).not.toContain(
    "hush",
  );
});

test("the log and the line each keep the newest thousand", async () => {
  await using server = await startServer();
  using listener = startListener();
  const { id } = await add(server, listener.url, { paused: true });
  const { db } = server.services;
  const outbox = new Outbox(server.services);
  const rows = Array.from({ length: 2005 }, () => newNotification(id, "one subject", testMessage("kit")));
  db.atomically(() => {
    for (const row of rows) outbox.add(row);
  });
  expect(
    db.$client.query("SELECT state, count(*), min(id) FROM notifications GROUP BY state").values(),
  ).toEqual([
    ["failed", 1000, rows[5]?.id as string],
    ["waiting", 1000, rows[1005]?.id as string],
  ]);
  expect(outbox.next(id)?.id).toBe(rows[1005]?.id as string);
});
