import { invalid } from "#core/errors.ts";
import { webhookSignature } from "#lib/standard-webhooks.ts";
import { second } from "#lib/time.ts";
import type { Message, NotificationRow, ReceiverKind } from "./tables.ts";

export interface Endpoint {
  address: string;
  token?: string;
  /** Signs a webhook's requests. */
  secret?: string;
}

export interface Outgoing {
  url: URL;
  headers: Record<string, string>;
  body: string;
}

type Linked = Omit<Message, "page"> & { url: string };

/** The formats put users' text only into JSON strings that the receiver shows as they are. */
type Format = (address: URL, message: Linked, createdAt: string) => { url: URL; payload: object };

const emoji: Record<Message["event"], string> = {
  failure: "x",
  recovery: "white_check_mark",
  approval: "raised_hand",
  mention: "speech_balloon",
  test: "bell",
};

const slack: Format = (url, { event, title, text, url: link }) => {
  const elements = [
    { type: "emoji", name: emoji[event] },
    { type: "text", text: " " },
    { type: "link", url: link, text: title, style: { bold: true } },
    ...(text ? [{ type: "text", text: `\n${text}` }] : []),
  ];
  // Rich text has no markup. `text` is for push messages, and there `<!channel>` would call everyone.
  const escaped = title.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const blocks = [{ type: "rich_text", elements: [{ type: "rich_text_section", elements }] }];
  return { url, payload: { text: escaped, mrkdwn: false, unfurl_links: false, blocks } };
};

const topicOf = (address: URL): string | undefined => /\/([\w-]{1,64})\/?$/.exec(address.pathname)?.[1];

/** ntfy decodes a title as if it were a mail's subject, even in JSON. */
const asNtfyTitle = (title: string): string =>
  title.includes("=?") ? `=?UTF-8?B?${Buffer.from(title).toBase64()}?=` : title;

/** ntfy takes JSON at its root, and knows the same names for emoji. */
const ntfy: Format = (address, { event, title, text, url: click }) => {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/[^/]+\/?$/, "");
  const priority = event === "failure" || event === "approval" ? 4 : 3;
  // With no message, it would say "triggered".
  const words = text ? { title: asNtfyTitle(title), message: text } : { message: title };
  return { url, payload: { topic: topicOf(address), ...words, click, priority, tags: [emoji[event]] } };
};

const webhook: Format = (url, { event, details, ...words }, timestamp) => ({
  url,
  payload: { type: event, timestamp, data: { ...words, ...details } },
});

const formats: Record<ReceiverKind, Format> = { slack, ntfy, webhook };

/** No message of this repeats what it was given. */
export function checkEndpoint(kind: ReceiverKind, { address, token, secret }: Endpoint): void {
  const url = URL.parse(address);
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw invalid("address: give a link that starts with https:// or http://");
  if (kind === "ntfy" && !topicOf(url))
    throw invalid("address: end it with the topic, as in https://ntfy.sh/TOPIC");
  if (token && (url.username || url.password))
    throw invalid("give a token, or a name and password in the address, not both");
  if (token && kind === "slack") throw invalid("token: Slack's address is all that it takes");
  if (secret && kind !== "webhook") throw invalid("secret: only a webhook's requests are signed");
}

export function requestFor(
  kind: ReceiverKind,
  { address, token, secret }: Endpoint,
  { id, createdAt, message: { page, ...message } }: NotificationRow,
  baseLink: string,
): Outgoing {
  const { url, payload } = formats[kind](new URL(address), { ...message, url: baseLink + page }, createdAt);
  const body = JSON.stringify(payload);
  const headers: Outgoing["headers"] = { "content-type": "application/json", "user-agent": "task-ui" };
  if (token) headers.authorization = `Bearer ${token}`;
  if (kind === "webhook") {
    const timestamp = String(Math.floor(Date.now() / second));
    Object.assign(headers, { "webhook-id": id, "webhook-timestamp": timestamp });
    if (secret) headers["webhook-signature"] = webhookSignature(secret, id, timestamp, body);
  }
  return { url, headers, body };
}
