import { addHost, startSshd } from "#tests/support/sshd.ts";
import { fresh, type Prepare, perWalk, serial } from "../inputs.ts";
import { quiet } from "./main.ts";

const sshdOf = perWalk(startSshd);

const liveHost: Prepare = async (walk) => {
  const { id, hostKey } = await addHost(walk.owner, await sshdOf(walk), `live${serial()}`);
  return { host: id, fingerprint: hostKey.fingerprint };
};

const anyLiveHost: Prepare = async (walk, input) => {
  const { host } = (await liveHost(walk, input)) as { host: string };
  return { host };
};

export default {
  create_host: ({ refs }) => ({ key: refs["hosts.key"] }),
  import_hosts: ({ refs }) => ({ key: refs["hosts.key"], text: `Host imported${serial()}\nUser sample` }),
  delete_host: fresh("create_host", { host: "id" }),
  scan_host: anyLiveHost,
  confirm_host_key: liveHost,
  check_host: anyLiveHost,
  summarize_inventory: quiet,
} satisfies Record<string, Prepare>;
