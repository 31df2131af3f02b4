import { lineSplitter } from "#lib/lines.ts";
import { second } from "#lib/time.ts";
import type { Line, Session } from "./line.ts";

/** Sets what the shell says apart from whatever a login prints. */
const tag = "task-ui:";
const pingInterval = 10 * second;
const silenceLimit = 60 * second;

/** A shell that stays open on the far side beside the run. It is sent commands, and answers with `say WORD TEXT`. */
export class Keeper {
  /** Rejects, with the reason, once the shell has gone or stopped answering. */
  readonly lost: Promise<never>;
  /** What the shell has printed on stderr. */
  complaints = "";
  private readonly session: Session;
  private readonly waiting = new Map<string, (text: string) => void>();
  private lastHeard = performance.now();

  constructor(line: Line) {
    const { promise, reject } = Promise.withResolvers<never>();
    this.lost = promise;
    promise.catch(() => {});
    this.session = line.open("exec sh -s", {
      stdout: lineSplitter((text) => this.hear(text)),
      stderr: (bytes) => {
        this.complaints = (this.complaints + Buffer.from(bytes)).slice(-1000);
      },
    });
    this.session.exited.then(
      () => reject(new Error(`the far shell ended: ${this.complaints.trim() || "it gave no reason"}`)),
      reject,
    );
    this.tell(`say() { printf '\\n${tag}%s\\n' "$1"; }`);
    setInterval(() => {
      this.tell("say ping");
      if (performance.now() - this.lastHeard > silenceLimit)
        reject(new Error(`the far machine has not answered for ${silenceLimit / second} seconds`));
    }, pingInterval);
  }

  tell(script: string): void {
    this.session.write(Buffer.from(`${script}\n`));
  }

  /** What the shell says next after this word. */
  expect(word: string): Promise<string> {
    return Promise.race([new Promise<string>((resolve) => this.waiting.set(word, resolve)), this.lost]);
  }

  ask(script: string, word: string): Promise<string> {
    this.tell(script);
    return this.expect(word);
  }

  /** Waits a moment for the shell to clean up. */
  async close(): Promise<void> {
    this.session.endInput();
    await Promise.race([this.lost.catch(() => {}), Bun.sleep(2 * second)]);
    this.session.close();
  }

  private hear(text: string): void {
    if (!text.startsWith(tag)) return;
    this.lastHeard = performance.now();
    const [word = "", ...rest] = text.slice(tag.length).split(" ");
    this.waiting.get(word)?.(rest.join(" "));
  }
}
