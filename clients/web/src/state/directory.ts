import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type Member, pages, type WorkspaceClient } from "agentteam-client";
import { distinctions } from "../namesakes.js";

const FRESH_MS = 10_000;

/** The workspace's members. No event tells of a new one, so they are fetched when needed. A view
 * that reads one is drawn again when that one changes. */
export class Directory {
  readonly #members = new Map<string, Signal<Member | undefined>>();
  readonly #additions = signal(0);
  readonly #askedFor = new Set<string>();
  readonly #distinctions = computed(() => distinctions(this.#additions.value ? this.#known() : []));
  readonly #distinctionOf = new Map<string, ReadonlySignal<string>>();
  #listedAt = 0;

  constructor(readonly api: WorkspaceClient) {}

  get(memberId: string): Member | undefined {
    const member = this.#slot(memberId).value;
    if (!member && !this.#askedFor.has(memberId)) this.#ask(memberId);
    return member;
  }

  nameOf = (memberId: string): string => this.get(memberId)?.name ?? "…";

  /** What tells a member from others of the same name. Empty if there are none. */
  distinctionOf(memberId: string): string {
    const own =
      this.#distinctionOf.get(memberId) ??
      computed(() => this.#distinctions.value.get(memberId) ?? "");
    this.#distinctionOf.set(memberId, own);
    return own.value;
  }

  /** The name, and for a namesake what tells them apart. */
  labelOf = (memberId: string): string => {
    const distinction = this.distinctionOf(memberId);
    return distinction ? `${this.nameOf(memberId)} (${distinction})` : this.nameOf(memberId);
  };

  present(): Member[] {
    void this.#additions.value;
    const members = this.#known().filter((member) => !member.removed);
    return members.sort((a, b) => a.name.localeCompare(b.name));
  }

  async listAll({ maxAgeMs = FRESH_MS } = {}): Promise<void> {
    if (Date.now() - this.#listedAt < maxAgeMs) return;
    this.#listedAt = Date.now();
    const before = this.#known();
    const listed = await this.#list((cursor) => this.api.members({ cursor, limit: 200 }));
    const present = new Set(listed.map((member) => member.memberId));
    const gone = before.filter((member) => !present.has(member.memberId));
    this.add(gone.map((member) => ({ ...member, removed: true })));
  }

  listScope(scopeId: string): Promise<Member[]> {
    return this.#list((cursor) => this.api.scopeMembers(scopeId, { cursor, limit: 200 }));
  }

  /** Read again everyone who is held, since one may have lost their name. */
  async refresh({ mayList }: { mayList: boolean }): Promise<void> {
    if (this.#known().length === 0) return;
    if (mayList) await this.listAll({ maxAgeMs: 0 });
    for (const { memberId, removed } of this.#known()) {
      if (removed || !mayList) this.#ask(memberId);
    }
  }

  /** After an outage, in which a question may have gone unanswered, or an agent's status changed. */
  askAgain(): void {
    for (const [memberId, slot] of this.#members) {
      if (!slot.peek() || slot.peek()?.status) this.#ask(memberId);
    }
  }

  setStatuses(statuses: Record<string, Member["status"]>): void {
    const changed = this.#known().filter(({ memberId, status }) => status && statuses[memberId]);
    this.add(changed.map((member) => ({ ...member, status: statuses[member.memberId] })));
  }

  add(members: Member[]): void {
    batch(() => {
      for (const member of members) {
        const slot = this.#slot(member.memberId);
        if (JSON.stringify(slot.peek()) === JSON.stringify(member)) continue;
        slot.value = member;
        this.#additions.value = this.#additions.peek() + 1;
      }
    });
  }

  #slot(memberId: string): Signal<Member | undefined> {
    const slot = this.#members.get(memberId) ?? signal();
    this.#members.set(memberId, slot);
    return slot;
  }

  #known(): Member[] {
    return [...this.#members.values()].flatMap((slot) => slot.peek() ?? []);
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
}
