import { type Member, pages, type WorkspaceClient } from "agentteam-client";
import { redraw } from "./dom.js";

const FRESH_MS = 10_000;

/** The workspace's members. No event tells of a new one, so they are fetched when needed. */
export class Directory {
  readonly #members = new Map<string, Member>();
  readonly #askedFor = new Set<string>();
  #listedAt = 0;

  constructor(readonly api: WorkspaceClient) {}

  get(memberId: string): Member | undefined {
    const member = this.#members.get(memberId);
    if (!member && !this.#askedFor.has(memberId)) this.#ask(memberId);
    return member;
  }

  nameOf = (memberId: string): string => this.get(memberId)?.name ?? "…";

  present(): Member[] {
    const members = [...this.#members.values()].filter((member) => !member.removed);
    return members.sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Names in lower case that only one member has. */
  idsByName(): Map<string, string> {
    const ids = new Map<string, string>();
    for (const { name, memberId } of this.present()) {
      ids.set(name.toLowerCase(), ids.has(name.toLowerCase()) ? "" : memberId);
    }
    return new Map([...ids].filter(([, memberId]) => memberId));
  }

  async listAll(): Promise<void> {
    if (Date.now() - this.#listedAt < FRESH_MS) return;
    this.#listedAt = Date.now();
    const listed = await this.#list((cursor) => this.api.members({ cursor, limit: 200 }));
    const present = new Set(listed.map((member) => member.memberId));
    for (const member of this.#members.values()) member.removed = !present.has(member.memberId);
  }

  listScope(scopeId: string): Promise<Member[]> {
    return this.#list((cursor) => this.api.scopeMembers(scopeId, { cursor, limit: 200 }));
  }

  /** After an outage, in which a question may have gone unanswered, or an agent's status changed. */
  askAgain(): void {
    this.#askedFor.clear();
    for (const { memberId, status } of this.#members.values()) if (status) this.#ask(memberId);
  }

  setStatuses(statuses: Record<string, Member["status"]>): void {
    for (const [memberId, status] of Object.entries(statuses)) {
      const member = this.#members.get(memberId);
      if (member?.status) member.status = status;
    }
    redraw();
  }

  #ask(memberId: string): void {
    this.#askedFor.add(memberId);
    this.api.member(memberId).then(
      (found) => this.add([found]),
      () => {}, // Anyone can type a mention of an id that is nobody's.
    );
  }

  async #list(fetchPage: (cursor?: string) => ReturnType<WorkspaceClient["members"]>) {
    const all: Member[] = [];
    for await (const { members } of pages(fetchPage)) {
      this.add(members);
      all.push(...members);
    }
    return all;
  }

  add(members: Member[]): void {
    for (const member of members) this.#members.set(member.memberId, member);
    redraw();
  }
}
