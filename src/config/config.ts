import { realpathSync, statSync } from "node:fs";
import { resolveDataDir } from "./data-dir.ts";

export interface Config {
  /** The real path of the directory whose subdirectories are the folders. */
  readonly workspace: string;
  readonly dataDir: string;
  readonly host: string;
  /** The port that the server is bound to. */
  readonly port: number;
  /** The public base link, with no trailing slash. */
  readonly url: string;
  /** The base link's path, such as `/ops`; empty at the root. */
  readonly basePath: string;
  /** How a process on this machine reaches the server. */
  readonly localUrl: string;
}

export interface ServeFlags {
  workspace?: string;
  listen?: string;
  data?: string;
  url?: string;
}

/** What is known before the server has its port. */
export interface ServeOptions extends Pick<Config, "workspace" | "dataDir" | "host" | "port"> {
  readonly publicUrl: URL | undefined;
}

/** Flags win over the environment, which wins over the defaults. */
export function readServeOptions(flags: ServeFlags): ServeOptions {
  const { env } = process;
  const url = flags.url || env.TASK_UI_URL;
  return {
    workspace: parseWorkspace(flags.workspace || env.TASK_UI_WORKSPACE || "."),
    dataDir: resolveDataDir(flags.data),
    ...parseListen(flags.listen || env.TASK_UI_LISTEN || "127.0.0.1:3000"),
    publicUrl: url ? parsePublicUrl(url) : undefined,
  };
}

export function configFor({ publicUrl, ...options }: ServeOptions, port: number): Config {
  const localHost = { "0.0.0.0": "127.0.0.1", "::": "::1" }[options.host] ?? options.host;
  const localUrl = `http://${localHost.includes(":") ? `[${localHost}]` : localHost}:${port}`;
  const basePath = publicUrl?.pathname.replace(/\/+$/, "") ?? "";
  return { ...options, port, localUrl, basePath, url: publicUrl ? publicUrl.origin + basePath : localUrl };
}

function parseWorkspace(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`the workspace ${path} is not a directory`);
  }
  return realpathSync(path);
}

export function parseListen(address: string): Pick<Config, "host" | "port"> {
  const [, host, port] = /^\[?([^[\]]+?)\]?:(\d{1,5})$/.exec(address) ?? [];
  if (!host || Number(port) > 65535) {
    throw new Error(`cannot listen on "${address}": expected HOST:PORT, such as 127.0.0.1:3000`);
  }
  return { host, port: Number(port) };
}

function parsePublicUrl(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash || url.username) {
    throw new Error(
      `the base link "${text}" must look like https://task.example.com or https://example.com/ops`,
    );
  }
  return url;
}

export function readLogFormat(flag: string | undefined): "text" | "json" {
  const given = flag || process.env.TASK_UI_LOG || "text";
  const format = given.trim().toLowerCase();
  if (format !== "text" && format !== "json")
    throw new Error(`the log format "${given}" is neither text nor json`);
  return format;
}
