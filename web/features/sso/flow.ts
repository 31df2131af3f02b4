import { useQuery } from "@tanstack/react-query";
import type { SsoOffer } from "#features/sso/routes.ts";
import { basePath, request } from "#web/api/client.ts";
import { post } from "../account/session.ts";

/** The provider's name. Null if there is none or the server does not say; undefined until that is known. */
export function useSsoLabel(): string | null | undefined {
  const { data, isFetched } = useQuery({
    queryKey: ["sso"],
    queryFn: () => request<SsoOffer>(`${basePath}/api/sso`, {}),
    retry: false,
  });
  return isFetched ? (data?.label ?? null) : undefined;
}

interface Departure {
  /** The page to come back to; this one, unless given. */
  returnTo?: string;
  link?: { name: string; password: string };
  otherName?: boolean;
}

export async function goToProvider(departure: Departure = {}): Promise<void> {
  const here = location.pathname.slice(basePath.length) + location.search + location.hash;
  const { url } = await post<{ url: string }>("/api/sso/begin", { returnTo: here, ...departure });
  location.assign(url);
}
