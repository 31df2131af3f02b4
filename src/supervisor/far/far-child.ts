import { lineSplitter } from "#lib/lines.ts";
import { second } from "#lib/time.ts";
import { type Child, Lost, type Reports, type StartChild } from "../child.ts";
import { type Assignment, type FarSide, killedCode, type Source, type TerminalSize } from "../protocol.ts";
import { Keeper } from "./keeper.ts";
import { dial, type Line, type Session } from "./line.ts";
import { checkOut, countArtifacts, offerCommand, setUp, takeCommand } from "./scripts.ts";

/** A child left in the background may hold the terminal, whose end is then awaited only while output comes. */
const linger = { quiet: 500, most: 30 * second };

export async function prepareFar(far: FarSide): Promise<StartChild> {
  const line = await dial(far.line);
  return (assignment, reports) => new FarChild(assignment, line, reports);
}

/** A command on another machine: a keeper prepares and signals it, and a second session is its terminal. */
class FarChild implements Child {
  readonly exited: Promise<number>;
  private readonly keeper: Keeper;
  private readonly calledOff = Promise.withResolvers<undefined>();
  /** Resolves once the command runs. What is typed before then waits for it. */
  private readonly running = Promise.withResolvers<Session>();
  private terminal: Session | undefined;
  private dir = "";
  private lastOutput = 0;

  constructor(
    private readonly assignment: Assignment,
    private readonly line: Line,
    private readonly reports: Reports,
  ) {
    this.keeper = new Keeper(line);
    this.exited = this.run();
  }

  type(bytes: Uint8Array): void {
    void this.running.promise.then((terminal) => terminal.write(bytes));
  }

  resize(size: TerminalSize): void {
    void this.running.promise.then((terminal) => terminal.resize(size));
  }

  async signal(signal: NodeJS.Signals | 0): Promise<boolean> {
    this.calledOff.resolve(undefined);
    if (!this.terminal) return false;
    const name = String(signal).replace("SIG", "");
    try {
      await Promise.race([this.running.promise, this.exited]);
      return (await this.keeper.ask(`signal ${name}; say "took $?"`, "took")) === "0";
    } catch {
      return false; // The line is lost, which `exited` tells.
    }
  }

  async settle(): Promise<void> {
    const { keeper, terminal, assignment, reports } = this;
    if (terminal) {
      const left = keeper.ask(`helpers=; ${countArtifacts}`, "left").catch(() => "0");
      await this.drain(terminal);
      const home = assignment.env.TASK_UI_ARTIFACTS;
      if (home && Number(await left) > 0) {
        const { fetchArtifacts } = await import("./artifacts.ts");
        const fetched = fetchArtifacts(this.line, this.dir, home, reports.notice);
        await Promise.race([fetched, keeper.lost]).catch(({ message }: Error) =>
          reports.notice(`not all artifacts came back: ${message}`),
        );
      }
      terminal.close();
    }
    await keeper.close();
  }

  private async run(): Promise<number> {
    const { keeper, assignment } = this;
    const isReady = await Promise.race([this.prepare(), this.calledOff.promise]);
    if (!isReady) return killedCode;

    const leader = keeper.ask(offerCommand(this.dir, assignment), "leader");
    const exit = keeper.expect("exit");
    const stdout = (bytes: Uint8Array): void => {
      this.lastOutput = performance.now();
      this.reports.output(bytes);
    };
    const terminal = this.line.open(takeCommand(this.dir), { size: assignment.size, stdout, stderr: stdout });
    this.terminal = terminal;
    // The keeper tells of the exit at the same moment; if it does not, only the terminal was lost.
    const hungUp = terminal.exited
      .finally(() => Bun.sleep(5 * second))
      .then(() => Promise.reject(new Error("the far terminal closed")));
    void leader.then(
      (pid) => {
        keeper.tell(`leader=${Number(pid)}`);
        this.running.resolve(terminal);
      },
      () => {},
    );
    try {
      return Number(await Promise.race([exit, hungUp]));
    } catch (error) {
      this.terminal = undefined;
      throw new Lost((error as Error).message);
    }
  }

  private async prepare(): Promise<true> {
    const { keeper, assignment } = this;
    this.dir = await keeper.ask(setUp, "dir");
    if (!this.dir) throw new Error(`the far side has no place for the run: ${keeper.complaints.trim()}`);
    if (assignment.far?.source) await Promise.race([this.send(assignment.far.source), keeper.lost]);
    return true;
  }

  /** The commit travels from here, so it need not be pushed, and the far side needs no credentials. */
  private async send(source: Source): Promise<void> {
    const { commit, git } = source;
    // Within one commit, the search for deltas takes most of the time and saves next to nothing.
    const pack = ["pack-objects", "--revs", "--window=0", "--stdout", "--quiet"];
    const packer = Bun.spawn([...git.cmd, ...pack], {
      cwd: source.root,
      env: git.env,
      stdin: Buffer.from(`--shallow ${commit}\n${commit}\n`),
      stderr: "pipe",
    });
    void this.calledOff.promise.then(() => packer.kill());
    let complaints = "";
    const session = this.line.open(checkOut(this.dir, source), {
      stdout: lineSplitter((what) => this.reports.notice(`The checkout left out the repository's ${what}.`)),
      stderr(bytes) {
        complaints += Buffer.from(bytes);
      },
    });
    const feed = async (): Promise<void> => {
      for await (const chunk of packer.stdout) await session.write(chunk);
      session.endInput();
    };
    const [code] = await Promise.all([session.exited, feed()]);
    if (code === 0) return;
    const cause = (await new Response(packer.stderr).text()) || complaints;
    throw new Error(
      `commit ${commit.slice(0, 12)} could not be checked out there: ${cause.slice(-500).trim()}`,
    );
  }

  private async drain(terminal: Session): Promise<void> {
    const closed = terminal.exited.then(
      () => true,
      () => true,
    );
    const began = performance.now();
    while (performance.now() - began < linger.most) {
      if (await Promise.race([closed, Bun.sleep(linger.quiet)])) return;
      // With no such child, silence means that the terminal's line is slower than the keeper's.
      const isQuiet = performance.now() - this.lastOutput >= linger.quiet;
      if (isQuiet && (await this.signal(0))) return;
    }
  }
}
