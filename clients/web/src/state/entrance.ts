import { signal } from "@preact/signals";
import type { Schemas } from "agentteam-client";
import { t } from "../words/index.js";
import { hrefOf, navigate, parseRoute, route } from "./route.js";
import { clientFor, deviceKey, type Session } from "./session.js";

const FLOW_KEY = "agentteam:sso";
const LINK_KINDS = ["sign-in", "invite", "set-up", "token"] as const;

export interface Link {
  kind: (typeof LINK_KINDS)[number];
  code: string;
}

export type Invitation = Schemas["InvitationPreview"] & { code: string };

/** What the page must remember while the browser is at the identity provider. */
interface Trip {
  flow: string;
  place: string;
  invitationCode?: string;
}

/** Takes a link's code out of the address. The history may keep it, so it is never a token. */
export function takeLink(): Link | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const kind = LINK_KINDS.find((name) => fields.has(name));
  if (!kind) return undefined;
  const place = route.peek().workspaceId ? hrefOf(route.peek()) : "";
  history.replaceState(null, "", location.pathname + place);
  return { kind, code: fields.get(kind) ?? "" };
}

/** The ways in. Each gives a session. */
export class Entrance {
  readonly #auth = clientFor().auth;
  methods: Schemas["SignInMethods"] = { password: true, sso: false };
  readonly setUpCode = signal("");
  readonly invitation = signal<Invitation | undefined>();

  async loadMethods(): Promise<void> {
    this.methods = await this.#auth.methods();
  }

  async openInvitation(code: string): Promise<void> {
    this.invitation.value = { ...(await this.#auth.previewInvitation(code)), code };
  }

  async byPassword(login: string, password: string): Promise<Session> {
    return kept(await this.#auth.signIn({ login, password, deviceKey: deviceKey.get() }));
  }

  async byCode(code: string): Promise<Session> {
    return kept(await this.#auth.signIn({ code }));
  }

  async setUp(account: Omit<Schemas["SetUp"], "code">): Promise<Session> {
    const session = kept(await this.#auth.setUp({ ...account, code: this.setUpCode.value }));
    this.setUpCode.value = "";
    return session;
  }

  async byInvitation(account: Omit<Schemas["AcceptInvitation"], "code">): Promise<Session> {
    const code = this.invitation.value?.code ?? "";
    const session = kept(await this.#auth.acceptInvitation({ ...account, code }));
    this.invitation.value = undefined;
    return session;
  }

  async leaveForProvider(): Promise<void> {
    const { url, flow } = await this.#auth.startSso();
    const trip: Trip = { flow, place: location.hash, invitationCode: this.invitation.value?.code };
    sessionStorage.setItem(FLOW_KEY, JSON.stringify(trip));
    location.assign(url);
  }

  /** Nothing unless the provider has just sent the browser back. */
  async fromProvider(): Promise<{ session: Session; invitationCode?: string } | undefined> {
    const answer = new URLSearchParams(location.search);
    const [code, state] = [answer.get("code"), answer.get("state")];
    if (state === null && !answer.has("error")) return undefined;
    history.replaceState(null, "", location.pathname);
    const trip: Trip | null = JSON.parse(sessionStorage.getItem(FLOW_KEY) ?? "null");
    sessionStorage.removeItem(FLOW_KEY);
    if (!trip) return undefined;
    const { flow, place, invitationCode } = trip;
    if (place) navigate(parseRoute(place), { replace: true });
    if (!code || !state) {
      const reason = answer.get("error") ?? "";
      throw new Error(t("The identity provider did not sign you in ({reason}).", { reason }));
    }
    return { session: kept(await this.#auth.finishSso({ flow, code, state })), invitationCode };
  }
}

function kept(answer: Partial<Record<keyof Session | "deviceKey", string | null>>): Session {
  deviceKey.keep(answer.deviceKey);
  return { token: answer.token ?? "", expiresAt: answer.expiresAt };
}
