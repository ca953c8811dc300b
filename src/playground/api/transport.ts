/** Before each further try. */
const PAUSES_MS = [250, 750, 1500];
const WORTH_ANOTHER_TRY = [429, 500, 502, 503];

/** Longer than a question may take by default, and than an event stream is ever quiet. */
const LONGEST_SILENCE_MS = 20_000;

const RATE_WINDOW_MS = 1000;

let requestsAllowed = Infinity;
let recentRequests = 0;

export function pause(ms: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, ms));
}

/** Under a rate limit, waits until the page has used less than half of it. The rest is for saving. */
export async function spareAllowance(): Promise<void> {
  while (recentRequests >= requestsAllowed / 2) await pause(RATE_WINDOW_MS / 10);
}

/** Tries again when a request fails or hangs. That is safe for the page's writes too, which are all conditional. */
export async function fetchPatiently(request: Request): Promise<Response> {
  for (const ms of PAUSES_MS) {
    const response = await fetchOnce(request).catch(() => request.signal.throwIfAborted());
    if (response && !WORTH_ANOTHER_TRY.includes(response.status)) return response;
    await pause(Math.max(ms, 1000 * Number(response?.headers.get('retry-after')) || 0));
  }
  return fetchOnce(request).catch(() => {
    request.signal.throwIfAborted();
    throw new Error('The service cannot be reached. Check that it is running, and your connection.');
  });
}

/** Gives up when no byte has come for long. */
async function fetchOnce(request: Request): Promise<Response> {
  request.signal.throwIfAborted();
  const connection = new AbortController();
  request.signal.addEventListener('abort', () => connection.abort(request.signal.reason));
  let watchdog: number | undefined;
  const expectMore = (): void => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => connection.abort(new Error('The service stopped answering.')), LONGEST_SILENCE_MS);
  };
  // An upload may take minutes, and the user can cancel it.
  if (request.method !== 'PUT') expectMore();

  recentRequests++;
  setTimeout(() => recentRequests--, RATE_WINDOW_MS);
  const response = await fetch(request.clone(), { signal: connection.signal });
  requestsAllowed = Number(response.headers.get('x-ratelimit-limit') ?? requestsAllowed);
  const watched = new TransformStream({
    start: expectMore,
    transform(chunk, output) {
      expectMore();
      output.enqueue(chunk);
    },
    flush: () => clearTimeout(watchdog),
  });
  const body = response.body?.pipeThrough(watched);
  const isEndless = response.headers.get('content-type')?.startsWith('text/event-stream');
  return new Response(body && !isEndless ? await whole(body) : body, response);
}

/**
 * So that an answer which breaks off is tried again. `Response` could gather it too, but Firefox logs an error whenever
 * the page abandons one that does.
 */
async function whole(body: ReadableStream<BlobPart>): Promise<Blob> {
  const chunks: BlobPart[] = [];
  await body.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  return new Blob(chunks);
}
