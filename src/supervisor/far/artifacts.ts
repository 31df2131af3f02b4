import { createWriteStream, linkSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { extract } from "tar-stream";
import { formatBytes, gibibyte } from "#lib/bytes.ts";
import type { Line } from "./line.ts";
import { packArtifacts } from "./scripts.ts";

const byteLimit = 10 * gibibyte;
const countLimit = 100_000;

/** Copies the far run's artifacts into `home`. The far side is not trusted: it can make plain files there, and no more. */
export async function fetchArtifacts(
  line: Line,
  dir: string,
  home: string,
  notice: (text: string) => void,
): Promise<void> {
  const archive = extract();
  let complaint = "";
  const session = line.open(packArtifacts(dir), {
    stdout: (bytes) => archive.write(Buffer.from(bytes)),
    stderr: (bytes) => {
      complaint ||= String(Buffer.from(bytes)).slice(0, 200).trim();
    },
  });
  session.endInput();
  const packed = session.exited.then(
    (code) => {
      if (code !== 0) notice(`some artifacts could not be read on the far side: ${complaint}`);
      archive.end(undefined);
    },
    (error) => archive.destroy(error),
  );

  const inside = (name: string): string => {
    if (name.split("/").includes("..")) throw new Error(`${JSON.stringify(name)} leads out of the directory`);
    return join(home, name);
  };
  let [bytes, count] = [0, 0];
  try {
    for await (const entry of archive) {
      const { name, type, size = 0, linkname } = entry.header;
      bytes += size;
      if (bytes > byteLimit || ++count > countLimit)
        throw new Error(`a far run brings back at most ${formatBytes(byteLimit)} in ${countLimit} files`);
      const path = inside(name);
      if (type === "file" || type === "link") mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      if (type === "file") await pipeline(entry, createWriteStream(path, { flags: "wx", mode: 0o600 }));
      else if (type === "link") linkSync(inside(linkname ?? ""), path);
      else if (type !== "directory")
        notice(`the artifact ${JSON.stringify(join(name))} was not kept: it is not a plain file`);
      entry.resume();
    }
    await packed;
  } catch (error) {
    notice(`not all artifacts came back: ${(error as Error).message}`);
  }
  session.close();
}
