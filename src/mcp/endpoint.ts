import { readJson } from "#core/body.ts";
import { type AppError, forbidden, invalid } from "#core/errors.ts";
import { type Toolset, toolsets } from "#core/operation.ts";
import { once } from "#lib/once.ts";
import type { Services } from "../services.ts";
import { plainCallOf } from "./plain-call.ts";
import { type Connection, callTool, offeredTool } from "./tools.ts";

const codes = { unreadable: -32700, invalid: -32600, internal: -32603, unauthorized: -32001 };

/** The SDK is the largest part of the program, so start-up leaves it until a client comes. */
const sdkServer = once(() => import("./server.ts"));

function rpcError(status: number, code: number, message: string, headers?: Record<string, string>): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status, headers });
}

/** How the endpoint says no before a message reaches the protocol. */
export function mcpRefusal({ status, message }: AppError): Response {
  if (status === 401) return rpcError(status, codes.unauthorized, message, { "www-authenticate": "Bearer" });
  return rpcError(status, status >= 500 ? codes.internal : codes.invalid, message);
}

type Endpoint = (
  visit: Pick<Connection, "caller" | "trace" | "end">,
  toolsets: string | undefined,
) => Promise<Response>;

/** Streamable HTTP without sessions: no request depends on another, so a restart loses nothing. */
export function createMcpEndpoint(services: Services): Endpoint {
  return async ({ caller, trace, end }, wanted) => {
    const { actor, request } = caller;
    if (!actor.mcp) throw forbidden("MCP is off for this user");
    if (request.method !== "POST") {
      return rpcError(405, codes.invalid, "this endpoint takes POST", { allow: "POST" });
    }

    const connection = { services, caller, trace, toolsets: parseToolsets(wanted), end };
    let parsedBody: unknown;
    try {
      parsedBody = (await readJson(request)) ?? null;
    } catch (error) {
      if ((error as AppError).code !== "invalid") throw error;
      return rpcError(400, codes.unreadable, (error as AppError).message);
    }

    // Clients give up on a silent JSON answer, so a call that waits gets a stream with progress.
    const streams = waits(parsedBody);
    const call = streams ? undefined : plainCallOf(request, parsedBody);
    const tool = call && offeredTool(connection, call.name);
    if (!tool) return (await sdkServer()).answer(connection, parsedBody, streams);
    return Response.json({
      result: await callTool(connection, tool, call.given),
      jsonrpc: "2.0",
      id: call.id,
    });
  };
}

function parseToolsets(list: string | undefined): readonly Toolset[] {
  if (!list) return toolsets;
  return list.split(",").map((name) => {
    const toolset = toolsets.find((known) => known === name.trim().toLowerCase());
    if (!toolset) throw invalid(`there is no toolset "${name}"; choose from ${toolsets.join(", ")}`);
    return toolset;
  });
}

function waits(body: unknown): boolean {
  type Message = { params?: { arguments?: { wait?: unknown } } } | null;
  return ([body].flat() as Message[]).some((message) => Number(message?.params?.arguments?.wait) > 0);
}
