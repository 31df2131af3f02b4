import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import type { ErrorCode } from "#core/errors.ts";
import { explain } from "#core/explain.ts";
import { type Caller, invoke } from "#core/invoke.ts";
import type { Operation, Toolset } from "#core/operation.ts";
import { millisecondsSince, type Trace } from "#core/trace.ts";
import { logRecord } from "#lib/log.ts";
import { operations } from "../catalog.ts";
import type { Services } from "../services.ts";

export interface Connection {
  services: Services;
  caller: Caller;
  trace: Trace;
  toolsets: readonly Toolset[];
  /** Releases what a waiting call held. */
  end(): void;
}

const tools = new Map(operations.filter(({ tool }) => tool).map((operation) => [operation.name, operation]));

function offers({ toolsets }: Connection, { tool }: Operation): boolean {
  return tool !== undefined && toolsets.includes(tool.toolset);
}

/** How a tool is advertised. On a connection with `?project=`, `projectId` is optional. */
export function toolOf(operation: Operation, hasProject = false): Tool {
  const { name, description, effect, tool } = operation;
  const { properties, required } = operation.jsonSchema();
  const needed = required?.filter((field) => !(hasProject && field === "projectId"));
  return {
    name,
    description,
    inputSchema: {
      type: "object",
      properties: properties ?? {},
      ...(needed?.length && { required: needed }),
    },
    annotations: effect === "read" ? { readOnlyHint: true } : { destructiveHint: effect === "destructive" },
    ...(tool?.maxResultSize && { _meta: { "anthropic/maxResultSizeChars": tool.maxResultSize } }),
  };
}

export function listTools(connection: Connection): Tool[] {
  const { actor, project } = connection.caller;
  return [...tools.values()]
    .filter((operation) => offers(connection, operation))
    .map((operation) => {
      const tool = toolOf(operation, project !== undefined);
      const more = operation.tool?.describe?.({ ...connection.services, actor, project });
      return more ? { ...tool, description: `${tool.description}\n\n${more}` } : tool;
    });
}

export function offeredTool(connection: Connection, name: string): Operation<Services> | undefined {
  const operation = tools.get(name);
  return operation && offers(connection, operation) ? operation : undefined;
}

export async function callTool(
  connection: Connection,
  operation: Operation<Services>,
  given: Record<string, unknown>,
): Promise<CallToolResult> {
  const { services, caller, trace } = connection;
  const start = performance.now();
  let code: ErrorCode | undefined;
  const takesProject = operation.jsonSchema().properties?.projectId !== undefined;
  const input = takesProject ? { ...given, projectId: given.projectId ?? caller.project } : given;
  try {
    const result = await invoke(operation, input, { ...caller, isTool: true }, services);
    return { content: [{ type: "text", text: JSON.stringify(result) }] };
  } catch (thrown) {
    const error = explain(thrown, trace.id);
    const { message, status } = error;
    code = error.code;
    const pointer = status === 403 ? "; call whoami to see what you can do" : "";
    return { isError: true, content: [{ type: "text", text: `${message} (${status})${pointer}` }] };
  } finally {
    connection.end();
    report(connection, operation.name, code, millisecondsSince(start));
  }
}

function report(
  { services, trace }: Connection,
  tool: string,
  code: ErrorCode | undefined,
  ms: number,
): void {
  services.metrics.countToolCall(tool, code ?? "ok", ms);
  // The request's own line tells of one call, unless that waits and so outlasts it.
  if (trace.isAnswered || trace.tool) logRecord("tool call", { requestId: trace.id, tool, code, ms });
  else Object.assign(trace, { tool, code });
}
