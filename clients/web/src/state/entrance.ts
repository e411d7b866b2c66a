import type { Schemas } from "agentteam-client";
import { clientFor, deviceKey } from "./session.js";

const FLOW_KEY = "agentteam:sso";
const INVITATION_KEY = "agentteam:invitation";
const LINK_KINDS = ["sign-in", "invite", "set-up", "token"] as const;

export interface Link {
  kind: (typeof LINK_KINDS)[number];
  code: string;
}

/** Takes a link's code out of the address. The history may keep it, so it is never a token. */
export function takeLink(): Link | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const kind = LINK_KINDS.find((name) => fields.has(name));
  if (!kind) return undefined;
  history.replaceState(null, "", location.pathname);
  return { kind, code: fields.get(kind) ?? "" };
}

/** The ways in. Each gives a token. */
export class Entrance {
  readonly #auth = clientFor().auth;
  methods: Schemas["SignInMethods"] = { password: true, sso: false };
  setUpCode = "";
  invitation: (Schemas["InvitationPreview"] & { code: string }) | undefined;

  async loadMethods(): Promise<void> {
    this.methods = await this.#auth.methods();
  }

  async openInvitation(code: string): Promise<void> {
    this.invitation = { ...(await this.#auth.previewInvitation(code)), code };
  }

  async byPassword(login: string, password: string): Promise<string> {
    return kept(await this.#auth.signIn({ login, password, deviceKey: deviceKey.get() }));
  }

  async byCode(code: string): Promise<string> {
    return kept(await this.#auth.signIn({ code }));
  }

  async setUp(account: Omit<Schemas["SetUp"], "code">): Promise<string> {
    const token = kept(await this.#auth.setUp({ ...account, code: this.setUpCode }));
    this.setUpCode = "";
    return token;
  }

  async byInvitation(account: Omit<Schemas["AcceptInvitation"], "code">): Promise<string> {
    const code = this.invitation?.code ?? "";
    const token = kept(await this.#auth.acceptInvitation({ ...account, code }));
    this.invitation = undefined;
    return token;
  }

  async leaveForProvider(): Promise<void> {
    const { url, flow } = await this.#auth.startSso();
    sessionStorage.setItem(FLOW_KEY, flow);
    sessionStorage.setItem(INVITATION_KEY, this.invitation?.code ?? "");
    location.assign(url);
  }

  /** Nothing unless the provider has just sent the browser back. */
  async fromProvider(): Promise<{ token: string; invitationCode: string | null } | undefined> {
    const answer = new URLSearchParams(location.search);
    const [code, state] = [answer.get("code"), answer.get("state")];
    if (state === null && !answer.has("error")) return undefined;
    history.replaceState(null, "", location.pathname);
    const flow = sessionStorage.getItem(FLOW_KEY);
    const invitationCode = sessionStorage.getItem(INVITATION_KEY);
    sessionStorage.removeItem(FLOW_KEY);
    sessionStorage.removeItem(INVITATION_KEY);
    if (!flow) return undefined;
    if (!code || !state) {
      throw new Error(`the identity provider did not sign you in (${answer.get("error")})`);
    }
    return { token: kept(await this.#auth.finishSso({ flow, code, state })), invitationCode };
  }
}

function kept(answer: { token?: string | null; deviceKey?: string | null }): string {
  deviceKey.keep(answer.deviceKey);
  return answer.token ?? "";
}
