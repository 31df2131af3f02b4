import { basePath, request } from "#web/api/client.ts";

/** For the routes that come before a sign-in, and so are not in the catalog. */
export function post<Answer>(path: string, body: object): Promise<Answer> {
  const headers = { "content-type": "application/json" };
  return request(basePath + path, { method: "POST", headers, body: JSON.stringify(body) });
}

export function signIn(name: string, password: string): Promise<unknown> {
  return post("/api/session", { name, password });
}
