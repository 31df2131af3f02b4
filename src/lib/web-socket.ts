/** Opens a WebSocket to an http(s) URL with request headers and TLS settings, options of Bun's that the DOM's types lack. */
export function openWebSocket(url: string, headers: Record<string, string>, tls?: Bun.TLSOptions): WebSocket {
  return new WebSocket(url.replace(/^http/, "ws"), { headers, tls } as unknown as string[]);
}
