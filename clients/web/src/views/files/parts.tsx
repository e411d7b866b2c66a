import { useSignal } from "@preact/signals";
import type { Schemas } from "agentteam-client";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { language } from "../../words/index.js";
import { useChat } from "../context.js";

export type StoredFile = Schemas["File"];

const UNITS = ["byte", "kilobyte", "megabyte", "gigabyte"];

function sizeOf(bytes: number): string {
  const step = Math.min(Math.floor(Math.log10(bytes || 1) / 3), UNITS.length - 1);
  return (bytes / 1000 ** step).toLocaleString(language, {
    style: "unit",
    unit: UNITS[step],
    unitDisplay: step ? "short" : "long",
    maximumFractionDigits: 1,
  });
}

interface FileNameProps {
  file: Pick<StoredFile, "name" | "size">;
  children?: ComponentChildren;
}

export function FileName({ file, children }: FileNameProps) {
  return (
    <div class="file-name">
      <bdi title={file.name}>{file.name}</bdi>
      <span class="quiet">{sizeOf(file.size)}</span>
      {children}
    </div>
  );
}

/** An address for bytes that only the token can fetch, for as long as the view is shown. */
export function useObjectUrl(load: (signal: AbortSignal) => Promise<Blob>, isWanted = true) {
  const url = useSignal<string | undefined>(undefined);
  useEffect(() => {
    if (!isWanted) return;
    const loading = new AbortController();
    load(loading.signal).then(
      (blob) => {
        if (!loading.signal.aborted) url.value = URL.createObjectURL(blob);
      },
      () => {}, // The picture's name stays in its place, and a download says why.
    );
    return () => {
      loading.abort();
      URL.revokeObjectURL(url.peek() ?? "");
    };
  }, [isWanted]);
  return url.value;
}

/** It has its size at once, so that nothing moves, and is fetched once it is on screen. */
export function Thumbnail({ file, alt = file.name }: { file: StoredFile; alt?: string }) {
  const { api } = useChat();
  const [element, isSeen] = [useRef<HTMLImageElement>(null), useSignal(false)];
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) isSeen.value = true;
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  const url = useObjectUrl(
    (signal) => api.thumbnail(file.fileId, { signal, retryForMs: Number.POSITIVE_INFINITY }),
    isSeen.value,
  );
  const { width = 1, height = 1 } = file.image ?? {};
  const scale = Math.min(1, 360 / width, 240 / height);
  const [wide, high] = [width, height].map((side) => Math.max(32, Math.round(side * scale)));
  return <img ref={element} class="thumbnail" src={url} alt={alt} width={wide} height={high} />;
}
