/** The request that follows every change: the final fit, and before it an early frame if training takes a while. */
import { ask, serverBusy, stream } from "../api/client.js";
import { compiling } from "../api/connection.js";

/** A fit that takes longer is streamed instead, so that it shows its progress. */
const SLOW_MS = 1200;
/** Training that visits fewer points than this in all is over before an early frame could be drawn. */
const MANY_VISITS = 100_000;
/** What to assume of settings that do not say. */
const [ROWS, PASSES] = [500, 200];

/** @param {Api.Settings} request */
const mayTakeAWhile = ({ data, model }) =>
  (data.n ?? data.x?.length ?? ROWS) * Math.max(model.training?.epochs ?? 0, PASSES) >= MANY_VISITS;

/**
 * The server decides whether there is an early frame. Either way, it trains once.
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(frame: Api.Fit) => void} onEarly
 */
async function withEarlyFrame(request, signal, onEarly) {
  let newest = null;
  for await (const batch of stream("fit", { ...request, early: true }, signal)) {
    newest = batch.at(-1);
    if (newest.status === "running") onEarly(newest);
  }
  return newest;
}

/**
 * The fit, or null if it is slow. Waiting for a full server or its compiler is not slowness: a stream would not help.
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(frame: Api.Fit) => void} [onEarly]
 * @returns {Promise<Api.Fit | null>}
 */
export async function quickFit(request, signal, onEarly) {
  const patience = new AbortController();
  const timer = setInterval(() => serverBusy.value || compiling.value || patience.abort(), SLOW_MS);
  const either = AbortSignal.any([signal, patience.signal]);
  try {
    return await (onEarly && mayTakeAWhile(request)
      ? withEarlyFrame(request, either, onEarly)
      : ask("fit", request, either));
  } catch (error) {
    signal.throwIfAborted();
    if (patience.signal.aborted) return null;
    throw error;
  } finally {
    clearInterval(timer);
  }
}
