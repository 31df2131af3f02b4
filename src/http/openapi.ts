import { z } from "zod";
import { version } from "#config/version.ts";
import { type Operation, pathFieldsOf } from "#core/operation.ts";
import type { PublicRoute } from "#core/public-route.ts";
import { catalog } from "../catalog.ts";
import { publicRoutes } from "../public-routes.ts";
import { takesBody } from "./rest.ts";

const errorResponse = {
  description: "A refusal: 400, 401, 403, 404, 409, 413 or 429",
  content: {
    "application/json": {
      schema: {
        type: "object",
        properties: { error: { type: "string" }, code: { type: "string" } },
        required: ["error", "code"],
      },
    },
  },
};

export function openApiDocument(baseUrl: string): object {
  const paths: Record<string, Record<string, object>> = {};
  function add(route: string, description: object): void {
    const [method = "", path = ""] = route.replace(/:(\w+)/g, "{$1}").split(" ");
    paths[path] = { ...paths[path], [method.toLowerCase()]: description };
  }
  for (const [feature, declared] of Object.entries<readonly Operation[]>(catalog)) {
    for (const operation of declared) add(operation.route, describe(operation, feature));
  }
  for (const [feature, declared] of Object.entries(publicRoutes)) {
    for (const route of declared) add(route.route, describePublic(route, feature));
  }
  return {
    openapi: "3.1.0",
    info: { title: "task-ui", version },
    servers: [{ url: baseUrl }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      responses: { error: errorResponse },
    },
  };
}

function describe(operation: Operation, feature: string): object {
  const { properties = {}, required = [] } = z.toJSONSchema(operation.schema(), {
    io: "input",
    unrepresentable: "any",
  });
  const inPath = (name: string): boolean => operation.pathFields.includes(name);
  const inBody = (name: string): boolean => takesBody(operation) && !inPath(name);
  const fields = Object.entries(properties);
  const bodyFields = fields.filter(([name]) => inBody(name));
  const schema = {
    type: "object",
    properties: Object.fromEntries(bodyFields),
    required: required.filter(inBody),
  };

  return {
    operationId: operation.name,
    tags: [feature],
    description: operation.description,
    "x-permission": operation.permission,
    "x-credential": operation.credential,
    parameters: fields
      .filter(([name]) => !inBody(name))
      .map(([name, schema]) => ({
        name,
        in: inPath(name) ? "path" : "query",
        required: required.includes(name),
        schema,
      })),
    ...(bodyFields.length > 0 && { requestBody: { content: { "application/json": { schema } } } }),
    ...(operation.upload && { requestBody: { content: { "application/octet-stream": {} } } }),
    responses: {
      [operation.effect === "create" ? 201 : 200]: { description: "Done" },
      default: { $ref: "#/components/responses/error" },
    },
  };
}

function describePublic({ name, description, route }: PublicRoute, feature: string): object {
  return {
    operationId: name,
    tags: [feature],
    description,
    security: [],
    parameters: pathFieldsOf(route).map((field) => ({
      name: field,
      in: "path",
      required: true,
      schema: { type: "string" },
    })),
    responses: { "2XX": { description: "Done" }, default: { $ref: "#/components/responses/error" } },
  };
}
