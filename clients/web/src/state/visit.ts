import { signal } from "@preact/signals";
import { ApiError } from "agentteam-client";
import { t } from "../words/index.js";
import { Account } from "./account.js";
import { Entrance, type Link, takeLink } from "./entrance.js";
import { explain, report } from "./notices.js";
import {
  clientFor,
  dropSession,
  hasExpired,
  keepSession,
  keptSession,
  revoke,
  type Session,
  switchSession,
  takeFarewell,
} from "./session.js";
import { forgetLeftovers } from "./storage.js";
import { resumeWriting } from "./writing.js";

/** Anyone can send a link, so it never silently changes who is signed in, or what they are in. */
export interface Question {
  title: string;
  text: string;
  verb: string;
  isDestructive?: boolean;
  accept(): Promise<void>;
  /** Called however the question ends. */
  done?(): unknown;
}

/** The page from its loading until someone is signed in, and the links that it is given. */
export class Visit {
  readonly entrance = new Entrance();
  readonly account = signal<Account | undefined>();
  readonly isLoading = signal(true);
  /** Why nobody is signed in. */
  readonly refusal = signal(takeFarewell());

  constructor(readonly ask: (question: Question) => void) {}

  async start(): Promise<void> {
    const link = takeLink();
    addEventListener("hashchange", () => this.#follow(takeLink()));
    await this.#explaining(() => this.#resume());
    if (!keptSession() && !hasExpired()) await forgetLeftovers();
    await this.#follow(link);
    if (!this.account.value) await this.#explaining(() => this.entrance.loadMethods());
    this.isLoading.value = false;
  }

  async enter(session: Session, retryForMs = 0): Promise<void> {
    const client = clientFor(session.token);
    try {
      const me = await client.request("get", "/api/v1/me", {}, { retryForMs });
      const workspaces = await client.workspaces();
      await keepSession(me.userId, session);
      const account = new Account(client, me, workspaces);
      resumeWriting(account);
      this.account.value = account;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 403)) throw error;
      throw new Error(
        t("That token is not a user's. An operator's or an agent's cannot sign in here."),
      );
    }
    this.#offerInvitation();
  }

  async #resume(): Promise<void> {
    const returned = await this.#explaining(() => this.entrance.fromProvider());
    const session = returned?.session ?? keptSession();
    try {
      if (session) await this.enter(session, Number.POSITIVE_INFINITY);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 401)) throw error;
      this.refusal.value = await dropSession(session?.token);
    }
    if (returned?.invitationCode) await this.account.value?.join(returned.invitationCode);
  }

  async #follow(link: Link | undefined): Promise<void> {
    if (!link) return;
    const { kind, code } = link;
    const current = this.account.value;
    await this.#explaining(async () => {
      if (kind === "token") {
        throw new Error(
          t("Links no longer carry tokens. Ask for a sign-in link, and revoke that token."),
        );
      }
      if (kind === "invite") {
        await this.entrance.openInvitation(code);
        this.#offerInvitation();
      } else if (kind === "set-up") {
        if (current) throw new Error(t("Sign out, then open the set-up link again."));
        this.entrance.setUpCode.value = code;
      } else {
        // Spent even if it is then declined, or the history would keep it for the next person.
        const session = await this.entrance.byCode(code);
        await (current ? this.#offerSwitch(current, session) : this.enter(session));
      }
    });
  }

  #offerInvitation(): void {
    const [account, invitation] = [this.account.value, this.entrance.invitation.value];
    if (!account || !invitation) return;
    this.entrance.invitation.value = undefined;
    const { workspaceName, invitedBy, memberName, code } = invitation;
    this.ask({
      title: t("Join {name}?", { name: workspaceName }),
      text: t(
        memberName
          ? "{invitedBy} has invited you to take over the history of {name}."
          : "{invitedBy} has invited you. You will join as {name}.",
        { invitedBy, name: memberName ?? account.me.name },
      ),
      verb: t("Join"),
      accept: () => account.join(code),
    });
  }

  async #offerSwitch({ me, client }: Account, session: Session): Promise<void> {
    const offered = clientFor(session.token);
    const { userId, name } = await offered.me();
    if (userId === me.userId) {
      await keepSession(userId, session);
      return location.reload();
    }
    let isTaken = false;
    this.ask({
      title: t("Sign in as {name}?", { name }),
      text: t(
        "This link is for {name}. Using it signs {current} out of this browser. Either way, it will not work again.",
        { name, current: me.name },
      ),
      verb: t("Switch user"),
      isDestructive: true,
      accept() {
        isTaken = true;
        return switchSession(client, userId, session);
      },
      done: () => isTaken || revoke(offered),
    });
  }

  async #explaining<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      if (this.account.value) report(error);
      else this.refusal.value = explain(error);
    }
  }
}
