/** Files on their way into a draft. They go on while another conversation is shown. */
import { effect, signal } from "@preact/signals";
import type { WorkspaceClient } from "agentteam-client";
import { t } from "../words/index.js";
import type { Target } from "./chat.js";
import { changeDraft, draftFor, keyOf } from "./drafts.js";
import { explain, notify } from "./notices.js";
import { TOKEN_KEY } from "./storage.js";

const MAX_FILES = 10;

const uploads = signal<Upload[]>([]);

export class Upload {
  readonly share = signal(0);
  readonly failure = signal("");
  readonly #stop = new AbortController();

  constructor(
    readonly api: WorkspaceClient,
    readonly target: Target,
    readonly file: File,
  ) {}

  async run(): Promise<void> {
    const { api, target, file, share, failure } = this;
    [share.value, failure.value] = [0, ""];
    const onProgress = (sent: number) => {
      share.value = sent;
    };
    try {
      const options = { signal: this.#stop.signal, onProgress };
      const stored = await api.upload(target.scopeId, file, file.name, options);
      changeDraft(target, { files: [...draftFor(target).files, stored] });
      this.remove();
    } catch (error) {
      failure.value = explain(error);
    }
  }

  remove(): void {
    this.#stop.abort();
    uploads.value = uploads.value.filter((other) => other !== this);
  }
}

export function uploadsFor(target: Target): Upload[] {
  return uploads.value.filter((upload) => keyOf(upload.target) === keyOf(target));
}

/** Those for a workspace or a conversation. */
export function cancelUploads(id: string): void {
  for (const upload of uploads.peek()) {
    if ([upload.target.workspaceId, upload.target.scopeId].includes(id)) upload.remove();
  }
}

export function attach(api: WorkspaceClient, target: Target, files: File[]): void {
  const room = Math.max(0, MAX_FILES - draftFor(target).files.length - uploadsFor(target).length);
  if (files.length > room) notify(t("A message can carry {count} files.", { count: MAX_FILES }));
  const added = files.slice(0, room).map((file) => new Upload(api, target, file));
  uploads.value = [...uploads.value, ...added];
  // One after another, so that they keep their order.
  void (async () => {
    for (const upload of added) await upload.run();
  })();
}

export function detach(api: WorkspaceClient, target: Target, fileId: string): void {
  changeDraft(target, { files: draftFor(target).files.filter((file) => file.fileId !== fileId) });
  api.discardFile(fileId).catch(() => {}); // It expires in any case.
}

// An upload, unlike the rest of a draft, does not outlast its tab. Signing out is never held up.
effect(() => {
  if (!uploads.value.length) return;
  const warn = (event: Event) => localStorage.getItem(TOKEN_KEY) && event.preventDefault();
  addEventListener("beforeunload", warn);
  return () => removeEventListener("beforeunload", warn);
});
