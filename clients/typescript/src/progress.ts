interface Upload {
  method?: string;
  body?: Blob;
  headers: Record<string, string>;
  signal?: AbortSignal;
}

/** A browser's `fetch` does not tell how much of a body has left. */
export function fetchWithProgress(
  url: URL,
  { method = "GET", body, headers, signal }: Upload,
  onProgress: (share: number) => void,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    request.open(method, url);
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.onloadend = () => {
      signal?.removeEventListener("abort", abort);
      const { status, responseText } = request;
      if (!status) return reject(new Error("the upload was cut off"));
      const answered = ["content-type", "retry-after"].map((name): [string, string] => [
        name,
        request.getResponseHeader(name) ?? "",
      ]);
      resolve(new Response(responseText || null, { status, headers: answered }));
    };
    signal?.addEventListener("abort", abort);
    request.send(body);
  });
}
