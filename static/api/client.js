/** Requests to the server. Typed arrays in answers arrive decoded, flat, last index fastest. */
import { Signal } from "../lib/signal.js";
import { sleep } from "../lib/timing.js";
import { fromBase64, unpacked } from "./arrays.js";

/** The most seconds by which a retry is put off, besides those that the server asks for. */
const LONGEST_SPREAD = 4;

/** How many requests a full server has told to come back later. */
export const serverBusy = new Signal(0);

/** The server answered, and said no. */
export class Refused extends Error {
  /** @param {Api.Problem[]} problems */
  constructor(problems) {
    super(problems.map((problem) => problem.msg).join(" "));
    this.problems = problems;
  }
}

/** The server did not answer, or broke off. */
export class Unreachable extends Error {}

/** @param {Api.Setting} node */
function decode(node) {
  if (node === null || typeof node !== "object" || typeof (node[0]?.[0] ?? node[0]) === "number") return node;
  if (typeof node.bdata === "string") return fromBase64(node);
  if (typeof node.digits === "string" && "dtype" in node) return unpacked(node);
  for (const key of Object.keys(node)) node[key] = decode(node[key]);
  return node;
}

/**
 * Tells a network failure from an abort, and lets nothing through once aborted.
 * @template T
 * @param {Promise<T>} transfer
 * @param {AbortSignal} [signal]
 */
async function overNetwork(transfer, signal) {
  try {
    const result = await transfer;
    signal?.throwIfAborted();
    return result;
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Unreachable("The server does not answer.", { cause });
  }
}

/**
 * Asks again for as long as the server says that it is full.
 * @param {() => Promise<Response>} attempt
 * @param {AbortSignal} [signal]
 */
async function untilAdmitted(attempt, signal) {
  let response = await attempt();
  const wait = () => Number(response.headers.get("retry-after"));
  if (!wait()) return response;
  serverBusy.set(serverBusy.value + 1);
  try {
    for (let spread = 1; wait(); spread = Math.min(2 * spread, LONGEST_SPREAD)) {
      // At random, or a whole hall would come back at once; and less often, the longer the server stays full.
      await sleep(1000 * (wait() + spread * Math.random()), signal);
      response = await attempt();
    }
    return response;
  } finally {
    serverBusy.set(serverBusy.value - 1);
  }
}

/**
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
async function send(path, body, signal) {
  const json = { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const post = { method: "POST", ...(body instanceof Blob ? { body } : json) };
  const attempt = () => overNetwork(fetch(`api/${path}`, { ...(body && post), signal }), signal);
  const response = await untilAdmitted(attempt, signal);
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  signal?.throwIfAborted();
  if (Array.isArray(answer?.detail)) throw new Refused(answer.detail);
  // A proxy answers with these when the server behind it is gone.
  if ([502, 503, 504].includes(response.status)) throw new Unreachable("The server does not answer.");
  throw new Refused([{ loc: [], msg: `The server failed, with status ${response.status}.` }]);
}

/**
 * One answer: a POST if there is a body, else a GET. A file is sent as it is.
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
export async function ask(path, body, signal) {
  const response = await send(path, body, signal);
  return decode(await overNetwork(response.json(), signal));
}

/**
 * The frames of `path`/stream, in batches as they arrive.
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Api.Setting[]>}
 */
export async function* stream(path, body, signal) {
  const response = await send(`${path}/stream`, body, signal);
  const reader = /** @type {ReadableStream} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unfinished = "";
  let status = "running";
  while (true) {
    const { done, value } = await overNetwork(reader.read(), signal);
    if (done) break;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    const frames = lines.filter(Boolean).map((line) => decode(JSON.parse(line)));
    status = frames.at(-1)?.status ?? status;
    const failure = status === "error" ? frames.pop() : null;
    if (frames.length) yield frames;
    if (failure) throw new Refused(failure.detail);
  }
  if (status === "running") throw new Unreachable("The server broke off.");
}
