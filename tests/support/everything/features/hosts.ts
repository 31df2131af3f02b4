import { once } from "#lib/once.ts";
import type { Part } from "../part.ts";

/** Where the seeded hosts are, so that a scan ends at once and meets nobody else. */
const hangsUp = once(() => {
  const listener = Bun.listen({
    hostname: "127.0.0.1",
    port: 0,
    socket: { open: (socket) => void socket.end(), data() {} },
  });
  listener.unref();
  return listener;
});

export default {
  samples: {
    address: "127.0.0.1",
    fingerprint: "SHA256:sample",
    "import_hosts.text": "Host sample\n  HostName 127.0.0.1\n  User sample\n",
  },
  alsoNeeded: { create_host: ["key"], import_hosts: ["key"] },
  async seedFolder(owner, refs, marker) {
    const key = refs["keys.id"];
    const place = { address: "127.0.0.1", port: hangsUp().port };
    const host = await owner.call("create_host", {
      name: marker,
      ...place,
      user: marker,
      key,
      tags: [marker],
    });
    return { "hosts.host": host.id, "hosts.key": key, "hosts.tag": marker, "hosts.id": refs.run };
  },
} satisfies Part;
