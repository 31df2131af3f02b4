import type { Hello, Report, TurnOrder } from "#features/machines/protocol.ts";
import { Caller, type Json } from "../caller.ts";
import { until } from "../until.ts";

/** The test's own end of a machine's link, for tests of the server that need no agent CLI. */
export async function connectMachine(owner: Caller, projectId: string, said: Partial<Hello> = {}) {
  const hello: Hello = {
    type: "hello",
    name: "laptop",
    hostname: "laptop.test",
    appVersion: "1.2.3",
    processId: "process",
    journalId: "journal",
    turns: [],
    maxMode: "auto",
    slots: 100,
    clis: [
      { type: "claude-code", version: "2.1", cliModels: [{ model: "sonnet", efforts: ["low", "high"] }] },
      ...(["codex", "opencode", "cursor"] as const).map((type) => ({ type, version: "1.0" })),
    ],
    paths: [{ path: "/src/app", branch: "main" }],
    ...said,
  };
  const seqs = new Map<string, number>();
  let link: Awaited<ReturnType<Caller["socket"]>>;
  let taken = 0;

  const frames = (type: string): Json[] => link.messages.filter((frame) => frame.type === type);
  const send = (frame: object) => link.ws.send(JSON.stringify(frame));
  const profile = async () => {
    const { profiles } = await owner.call("list_cli_profiles", { projectId });
    return profiles.find(({ name }: Json) => name === hello.name);
  };

  async function connect(changes: Partial<Hello> = {}) {
    link = await owner.socket("connect_machine", { projectId });
    taken = 0;
    send({ ...hello, ...changes });
    const refused = link.closed.then(({ reason }) => Promise.reject(new Error(reason)));
    await Promise.race([
      until(() => frames("welcome").length > 0 || link.ws.readyState > WebSocket.OPEN),
      refused,
    ]);
  }

  /** Resolves once the server has stored the reports. */
  async function report(turnId: string, ...reports: Report[]) {
    let seq = seqs.get(turnId) ?? 0;
    for (const report of reports) send({ type: "report", turnId, seq: ++seq, report });
    seqs.set(turnId, seq);
    await until(() => frames("ack").some((ack) => ack.turnId === turnId && ack.seq >= seq));
  }

  /** Waits for the next turn that the server sends, and says that it has started. */
  async function take() {
    const order: TurnOrder = (await until(() => frames("start")[taken])).order;
    taken++;
    await report(order.turnId, { type: "started" });
    const end = (ending: Partial<Extract<Report, { type: "end" }>>) =>
      ({ type: "end", state: "done", reply: "", ...ending }) as const;
    return {
      ...order,
      /** Acts with the turn's token. */
      agent: Caller.bearer(owner.url, order.token),
      report: (...reports: Report[]) => report(order.turnId, ...reports),
      end: (ending: Parameters<typeof end>[0] = {}) => report(order.turnId, end(ending)),
      /** Says the text, and ends the turn with it. */
      reply: (text: string, costUsd?: number) =>
        report(
          order.turnId,
          { type: "session", sessionId: "session" },
          { type: "text", text },
          end({ reply: text, costUsd }),
        ),
    };
  }

  await connect();
  const { profileId, paths } = await profile();
  return {
    /** Spread this into `create_thread`. */
    target: { profileId: profileId as string, pathId: paths[0].pathId as string, cliType: "claude-code" },
    take,
    frames,
    send,
    profile,
    connect,
    closed: () => link.closed,
    async disconnect() {
      link.ws.close();
      await until(async () => !(await profile()).isOnline);
    },
  };
}
