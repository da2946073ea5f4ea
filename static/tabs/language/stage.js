/** The prompt, how surprised the model is by each of its tokens, and the probabilities of the next. */
import { online } from "../../api/connection.js";
import { el, fill, newId, setText } from "../../lib/dom.js";
import { fixed, measured, percent } from "../../lib/format.js";
import { mean } from "../../lib/numbers.js";
import { effect } from "../../lib/signal.js";
import { action, linkButton } from "../../ui/buttons.js";
import { addExportTable } from "../../ui/export-tables.js";
import { remark, say } from "../../ui/panel-parts.js";
import { inWords, problemLine } from "../../ui/problems.js";
import { textBox } from "./editors.js";
import { quoted, shown } from "./tokens.js";

/** @import { LanguageState, Reading } from "./state.js" */

/** The surprise that gets the deepest colour, in nats. */
const DEEPEST = 6;
const LISTED = 9;

/** @param {LanguageState} state */
function promptBox(state) {
  const { prompt, player, reading, reader } = state;
  const [box, problem] = [textBox({ id: newId(), rows: 2 }), problemLine()];
  // A half-typed word is no fault worth interrupting a screen reader for.
  problem.role = "status";
  box.addEventListener("input", () => state.type(box.value));

  /** Presses that came before the answer to the prompt as it now is. */
  let owed = 0;
  const drawOwed = () => {
    if (reader.problems.value.length) owed = 0;
    if (!owed || reader.busy.value || !reading.value) return;
    owed--;
    state.append(reading.value.drawn);
  };
  const draw = action("Draw the next token", () => {
    owed++;
    drawOwed();
  });
  const back = linkButton("Remove the last", () => {
    const last = player.frame.value?.separator ? /\s*\S+\s*$/u : /(<unk>|.)$/su;
    state.type(state.promptText.replace(last, ""));
  });
  const example = linkButton("Example", () => state.type(null));

  effect([reader.busy], drawOwed);
  effect([prompt, player.frame], () => {
    if (box.value === state.promptText) return;
    box.value = state.promptText;
    box.scrollTop = box.scrollHeight;
  });
  effect([reader.problems], () => setText(problem, inWords(reader.problems.value)));
  const label = el("label", { for: box.id }, "Prompt");
  return el(
    "div",
    { class: "prompt instruction", "data-path": "prompt" },
    el("h3", {}, label, " ", el("span", {}, "type, or choose a token below")),
    box,
    el("div", { class: "toolbar" }, draw, back, example),
    problem,
  );
}

/** @param {Reading} reading */
function aboutSurprise({ surprise, impossible, prompt }) {
  if (impossible !== null) return `The source could never write ${quoted(prompt[impossible])} there.`;
  const scored = surprise.filter((value) => value !== null);
  if (!scored.length) return "The first token is given, so it has no surprise.";
  return `Mean surprise ${fixed(mean(scored), 2)} nats, so the prompt's perplexity is ${measured(Math.exp(mean(scored)))}.`;
}

/** @param {LanguageState} state */
function surprises({ reading, token, options }) {
  const [line, words] = [el("div", { class: "token-line" }), remark()];
  /** @param {number} place */
  const chip = (place) => {
    const onclick = () => {
      token.set(place);
      if (reading.value?.attention.length) options.panel.set("attention");
    };
    return el("button", { type: "button", onclick }, el("span"), el("small"));
  };
  effect([reading, token], () => {
    if (!reading.value) return;
    const { prompt, surprise, impossible } = reading.value;
    const grew = line.children.length < prompt.length;
    while (line.children.length > prompt.length) line.lastChild?.remove();
    while (line.children.length < prompt.length) line.append(chip(line.children.length));
    for (const [i, button] of [...line.querySelectorAll("button")].entries()) {
      const nats = surprise[i];
      setText(button.children[0], shown(prompt[i]));
      setText(button.children[1], nats === null ? "given" : fixed(nats, 1));
      button.style.setProperty("--depth", String(Math.min((nats ?? 0) / DEEPEST, 1)));
      button.title = nats === null ? "" : `The model gave it a probability of ${percent(Math.exp(-nats))}`;
      button.ariaPressed = String(i === token.value);
      button.classList.toggle("impossible", i === impossible);
    }
    if (grew) line.scrollTop = line.scrollHeight;
    say(words, aboutSurprise(reading.value));
  });
  const title = el("h3", {}, "Surprise ", el("span", {}, "in nats: minus log probability"));
  const element = el("div", {}, title, line, words);
  addExportTable(element, "Surprise", () => {
    const { prompt = [], surprise, true_surprise } = reading.value ?? {};
    return prompt.map((token, i) => ({ token, surprise: surprise?.[i], true_surprise: true_surprise?.[i] }));
  });
  return element;
}

/**
 * The tokens that the model or the source finds likeliest. A known source's stay in the vocabulary's order, so
 * that the rows keep still while the model learns.
 * @param {Reading} reading
 */
function likeliest({ next, true_next, frame }) {
  /** @param {number} i */
  const weight = (i) => next[i] + (true_next?.[i] ?? 0);
  const top = [...next.keys()].sort((a, b) => weight(b) - weight(a)).slice(0, LISTED);
  return frame.metrics.true ? top.sort((a, b) => a - b) : top;
}

/** @param {LanguageState} state */
function nextTokens(state) {
  const { reading } = state;
  const [head, body, rest] = [el("tr"), el("tbody"), el("tr", { class: "rest" })];
  const rows = Array.from({ length: LISTED }, () => {
    const button = linkButton("", () => state.append(button.value));
    button.className = "token";
    const name = el("th", { scope: "row" }, button);
    return { button, name, element: el("tr", {}, name) };
  });
  body.append(...rows.map(({ element }) => element), rest);

  effect([reading], () => {
    if (!reading.value) return;
    const { next, true_next, sampled_from, sampling, frame } = reading.value;
    const reshaped = sampling.temperature !== 1 || sampling.top_k !== null;
    const columns = [
      { title: "Model", paint: "language-model", values: next },
      ...(reshaped ? [{ title: "Drawn from", paint: "class-2", values: sampled_from }] : []),
      ...(true_next ? [{ title: "True", paint: "noise", values: true_next }] : []),
    ];
    const listed = likeliest(reading.value);
    const full = Math.max(0.25, ...columns.flatMap(({ values }) => values));
    /** @param {(values: number[]) => number} shareIn */
    const cells = (shareIn) =>
      columns.map(({ values, paint }) => {
        const share = Math.max(0, shareIn(values));
        const style = `--share: ${100 * Math.min(share / full, 1)}%; --paint: var(--${paint})`;
        return el("td", { style }, percent(share));
      });

    fill(head, el("td"), ...columns.map(({ title }) => el("th", { scope: "col" }, title)));
    for (const [row, { button, name, element }] of rows.entries()) {
      element.hidden = row >= listed.length;
      if (element.hidden) continue;
      button.value = frame.tokens[listed[row]];
      button.title = `Add ${quoted(button.value)} to the prompt`;
      setText(button, shown(button.value));
      // The button stays, and keeps the focus.
      while (name.nextSibling) name.nextSibling.remove();
      name.after(...cells((values) => values[listed[row]]));
    }
    rest.hidden = listed.length === next.length;
    const others = cells((values) => listed.reduce((left, i) => left - values[i], 1));
    fill(rest, el("th", { scope: "row" }, "All others"), ...others);
  });
  const table = el(
    "table",
    { class: "next-tokens", "aria-label": "Probability of the next token" },
    el("thead", {}, head),
    body,
  );
  addExportTable(table, "Next token", () => {
    const { frame, next, true_next, sampled_from } = reading.value ?? {};
    return frame?.tokens.map((token, i) => ({
      token,
      model: next?.[i],
      drawn_from: sampled_from?.[i],
      true: true_next?.[i],
    }));
  });
  return el("div", {}, el("h3", {}, "Next token ", el("span", {}, "and its probability")), table);
}

/** @param {LanguageState} state */
export function stage(state) {
  const answers = [surprises(state), nextTokens(state)];
  effect([state.reader.problems, state.problems, state.reading, online], () => {
    const refused = state.reader.problems.value.length + state.problems.value.length > 0;
    for (const part of answers) {
      part.hidden = !state.reading.value;
      part.classList.toggle("stale", refused || !online.value);
    }
  });
  return el("div", { class: "reader" }, promptBox(state), ...answers);
}
