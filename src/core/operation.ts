import { z } from "zod";
import { once } from "#lib/once.ts";
import type { Actor, Credential } from "./actor.ts";
import { type JsonSchema, portableSchema } from "./json-schema.ts";
import type { Permission } from "./permissions.ts";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Such as `GET /api/runs/:id`. A path parameter is the input field of the same name. */
export type Route = `${Method} /api/${string}`;

export const toolsets = ["jobs", "tasks", "skills", "threads"] as const;
export type Toolset = (typeof toolsets)[number];

/** What a handler gets beside its input and the services. */
export interface Call {
  actor: Actor;
  /** The HTTP request, for headers and for the body of an upload. */
  request: Request;
  /** The `?project=` of an MCP connection. */
  project: string | undefined;
  /** Set when the call came over MCP. */
  isTool?: true;
  /** For a response that stays open: aborts when the caller leaves or their rights change. */
  watch(): AbortSignal;
  /**
   * Holds the call until `until` resolves or the seconds pass; its signal aborts when the wait is
   * over. Throws if the caller's rights changed meanwhile.
   */
  wait(seconds: number, until: (signal: AbortSignal) => Promise<unknown>): Promise<void>;
}

export interface ToolOptions<Services> {
  toolset: Toolset;
  /** For a tool that returns whole content: the most characters that clients should expect. */
  maxResultSize?: number;
  /** Text added to the description for one connection. */
  describe?(context: Services & Pick<Call, "actor" | "project">): string;
}

type Input<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

interface Declaration<Services, R extends Route, Shape extends z.ZodRawShape, Result> {
  /** In snake case; also the name of the MCP tool. */
  name: string;
  description: string;
  route: R;
  /** `create` is a write that answers 201. All but reads go to the audit log. */
  effect: "read" | "write" | "create" | "destructive";
  /** What every caller needs. Rules that depend on the input belong to the handler's service. */
  permission: Permission | "admin" | "signed-in";
  /** The weakest credential that the operation takes. */
  credential: Credential;
  /** Takes a token narrowed to projects, as the handler keeps to `actor.projects` and `actor.folders`. */
  narrowable?: true;
  tool?: ToolOptions<Services>;
  /** The body is a file, left unread in `request.body`; the input comes from the path and the query. */
  upload?: true;
  /** Input fields that the audit log keeps beside the path's. It keeps no others, so none can leak. */
  audit?: ReadonlyArray<keyof NoInfer<Shape> & string>;
  /** A function, so that start-up builds no schemas. */
  input?(): Shape;
  /** Arguments that are refused with their own message. */
  refusedArguments?: Record<string, string>;
  /** Returns JSON data, a `Response` for bytes and streams, or a `Socket`. */
  handler(input: Input<Shape>, context: Services & Call): Result;
}

/** Anything that a caller can do, declared once for REST, MCP, OpenAPI and the web client. */
export interface Operation<
  Services = never,
  R extends Route = Route,
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Result = unknown,
> extends Omit<Declaration<Services, R, Shape, Result>, "input" | "audit"> {
  method: Method;
  path: string;
  pathFields: readonly string[];
  audit?: readonly string[];
  schema(): z.ZodObject<Shape>;
  jsonSchema(): JsonSchema;
}

type Declare<Services> = <R extends Route, Result, Shape extends z.ZodRawShape = Record<never, never>>(
  declaration: Declaration<Services, R, Shape, Result>,
) => Operation<Services, R, Shape, Result>;

export function pathFieldsOf(route: string): string[] {
  return Array.from(route.matchAll(/(?<=\/:)\w+/g), ([field]) => field);
}

/** Gives a feature its `operation` function, typed with the services that its handlers use. */
export function operationsOn<Services>(): Declare<Services> {
  return <R extends Route, Result, Shape extends z.ZodRawShape>(
    declaration: Declaration<Services, R, Shape, Result>,
  ) => {
    const [method, path] = declaration.route.split(" ") as [Method, string];
    const schema = once(() => z.object(declaration.input?.() ?? {}) as z.ZodObject<Shape>);
    return {
      ...declaration,
      method,
      path,
      pathFields: pathFieldsOf(path),
      schema,
      jsonSchema: once(() => portableSchema(schema())),
    };
  };
}
