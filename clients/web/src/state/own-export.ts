/** What a person wrote in a workspace, as a zip with the contents of `agentteam export-mine`. */
import type { WorkspaceClient } from "agentteam-client";
import { unlessMissing } from "./missing.js";

export interface Exported {
  messages: number;
  files: number;
  /** Files that were lost, or deleted meanwhile. */
  missing: number;
}

const NAME_CHARACTERS = 48;

/** One that any file system takes. Its end is kept, for the extension. */
function safeName(name: string): string {
  const plain = name.normalize().replace(/[^\p{L}\p{M}\p{N}\p{So}._-]+/gu, "-");
  return [...plain.replace(/\.+$/, "")].slice(-NAME_CHARACTERS).join("");
}

/** Everything is fetched first, so that a failure names its cause and gives no partial zip. */
export async function zipOwnWriting(
  api: WorkspaceClient,
  signal: AbortSignal,
  onProgress: (soFar: Exported) => void,
): Promise<Blob> {
  const { downloadZip } = await import("client-zip");
  const { exportId } = await api.startExport({ signal });
  const lines: string[] = [];
  const files: { name: string; input: Blob }[] = [];
  let missing = 0;
  for await (const message of api.exportedMessages(exportId, { signal })) {
    lines.push(`${JSON.stringify(message)}\n`);
    for (const { fileId, name } of message.files) {
      const answer = await api.exportedFile(exportId, fileId, { signal }).catch(unlessMissing);
      if (!answer) missing++;
      else files.push({ name: `files/${fileId}-${safeName(name)}`, input: await answer.blob() });
    }
    onProgress({ messages: lines.length, files: files.length, missing });
  }
  const entries = [{ name: "messages.jsonl", input: new Blob(lines) }, ...files];
  return downloadZip(entries.map((entry) => ({ ...entry, mode: 0o600 }))).blob();
}
