// The Solver's forms. They talk to the JSON API and show a refusal in place, so what was typed stays.

import { ask, complain, sleep } from "./app.js";

const TYPING = 300; // milliseconds
const CARD = /(10|[2-9tjqka])\s*[cdhs♣♦♥♠]/gi;
// Messages name an argument as Python does.
const FIELDS = { min_bet: "“Smallest bet”", all_in_above: "“All-in above”", add_all_in_below: "“Add all-in below”" };

const plain = (error) => error.message.replace(/`(\w+)`/g, (_, name) => FIELDS[name] ?? name);
const inBytes = (count) => (count >= 1e9 ? `${(count / 1e9).toFixed(1)} GB` : `${Math.ceil(count / 1e6)} MB`);
const open = (solve, line) => location.assign(`/solver/${solve.id}${line ? `?${new URLSearchParams({ line })}` : ""}`);

async function post(address, body, signal) {
  const headers = { "content-type": "application/json" };
  return (await ask(address, { method: "POST", body: JSON.stringify(body), headers, signal })).json();
}

/** A part of the page that handles its own events of one type, one at a time, and says why it failed. */
class Handler extends HTMLElement {
  handle(type, act) {
    this.addEventListener(type, async (event) => {
      event.preventDefault();
      event.stopPropagation();
      if (this.ariaBusy) return;
      this.ariaBusy = "true";
      await act(event).catch((error) => this.refuse(plain(error)));
      this.ariaBusy = null;
    });
  }

  refuse(message) {
    Object.assign(this.querySelector("[role=alert]"), { textContent: message, hidden: false });
  }
}

class SolverForm extends Handler {
  connectedCallback() {
    this.form = this.querySelector("form");
    this.handle("submit", async ({ submitter }) => {
      if (submitter?.value !== "flops") return open(await post("/api/solves", this.read()), this.dataset.line);
      location.assign((await post("/api/flops", { ...this.read(), flops: Number(this.querySelector("#flop-count").value) })).page);
    });
    this.addEventListener("input", () => this.check(TYPING));
    this.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && this.form.requestSubmit());
    this.form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
    addEventListener("pageshow", () => this.check(0)); // by then the browser has put back what was typed
  }

  read() {
    const spot = { sizes: {}, quick: this.form.quick.value === "true" };
    for (const field of this.form.querySelectorAll("[name]:enabled:not([type=radio])")) {
      const { name, value, dataset } = field;
      if (name.endsWith("leads") && !value.trim()) continue; // they are then as the bets
      if ("sizes" in dataset) spot.sizes[name] = value;
      else if (field.type !== "number") spot[name] = value;
      else if (value) spot[name] = "percent" in dataset ? Number(`${field.valueAsNumber.toFixed(10)}e-2`) : field.valueAsNumber;
    }
    return spot;
  }

  refuse(message) {
    Object.assign(this.querySelector("#need"), { textContent: message, className: "notice" });
  }

  /** Draw the ranges, and say how much memory the tree needs or what is wrong with it. */
  async check(delay) {
    this.checking?.abort();
    const { signal } = (this.checking = new AbortController());
    const absent = this.form.players.value === "2";
    Object.assign(this.querySelector("[data-player=mid]"), { hidden: absent, disabled: absent });
    const cards = this.form.board.value.match(CARD)?.length ?? 0;
    for (const part of this.querySelectorAll("[data-cards]")) part.hidden = cards > part.dataset.cards && cards <= 5;
    for (const lead of this.querySelectorAll("[name$=leads]")) lead.hidden = cards === Number(lead.closest("tr").dataset.cards); // nobody has called yet
    await sleep(delay);
    try {
      await Promise.all([...this.querySelectorAll("[data-player]:enabled")].map((side) => this.draw(side, signal)));
      const blank = this.form.querySelector(":required:invalid");
      if (blank) return this.refuse(`Fill in “${blank.ariaLabel ?? blank.labels[0].textContent}”.`);
      const need = await post("/api/solver/memory", this.read(), signal);
      const sampled = cards === 3 && this.read().quick ? " A quick solve is approximate." : "";
      const textContent = `This tree needs ${inBytes(need.memory)} of memory; ${inBytes(need.free)} are free.${sampled}`;
      Object.assign(this.querySelector("#need"), { textContent, className: "muted" });
    } catch (error) {
      if (!signal.aborted) this.refuse(plain(error));
    }
  }

  async draw(side, signal) {
    const fields = { text: side.querySelector("textarea").value, board: this.form.board.value };
    const picture = await post("/api/solver/range", fields, signal).catch(() => null); // the check says why
    if (signal.aborted) return;
    side.querySelector("[data-count]").textContent = picture ? `${Number(picture.combos.toFixed(1))} combos` : "";
    side.querySelector(".range").ariaLabel = "The range as a grid";
    side.querySelectorAll(".range i").forEach((cell, index) => {
      const weight = picture?.grid.flat()[index] ?? 0;
      cell.style.setProperty("--w", weight);
      cell.classList.toggle("full", weight > 0.6);
      cell.title = `${cell.textContent}: ${Math.round(100 * weight)}%`;
    });
  }
}

class SolutionOpener extends Handler {
  connectedCallback() {
    this.handle("change", async ({ target }) => {
      const [body] = target.files;
      target.value = "";
      if (body) open(await (await ask("/api/solves/open", { method: "POST", body })).json());
    });
  }
}

class LockForm extends Handler {
  connectedCallback() {
    const { hands, frequency, hold } = this.querySelector("form");
    const { address, line } = this.dataset;
    this.handle("submit", async ({ submitter }) => {
      const frequencies = submitter?.value === "unlock" ? null : [...frequency].map((field) => field.value / 100);
      open(await post(address, { line, frequencies, hands: hands.value, hold: Boolean(hold?.checked) }), line);
    });
    hands.addEventListener("input", () => {
      const known = [...hands.list.options].find((option) => option.value === hands.value.trim().toLowerCase());
      if (known) JSON.parse(known.dataset.strategy).forEach((chance, index) => (frequency[index].value = Number((100 * chance).toFixed(1))));
    });
  }
}

class SolveProgress extends HTMLElement {
  connectedCallback() {
    this.follow().catch(complain);
  }

  async follow() {
    for (; this.isConnected; await sleep(250)) {
      const solve = await (await ask(`/api/solves/${this.dataset.id}`)).json();
      if (!["waiting", "running"].includes(solve.state)) return location.reload();
      const measured = solve.exploitability === null ? "" : `, exploitability ${(100 * solve.exploitability).toFixed(2)}%`;
      const starting = solve.state === "waiting" ? "Waiting for an earlier solve" : "Starting. The first time after installing, this can take a minute.";
      this.querySelector("[data-stage]").textContent = solve.iterations ? `Iteration ${solve.iterations}${measured}, after ${Math.round(solve.seconds)} s` : starting;
      if (solve.progress !== null) this.querySelector("progress").value = solve.progress;
    }
  }
}

class TreeLine extends HTMLElement {
  connectedCallback() {
    this.scrollLeft = this.scrollWidth;
  }
}

addEventListener("click", ({ target }) => {
  if (!target.dataset.close) return;
  ask(`/api/solves/${target.dataset.close}`, { method: "DELETE" }).then(() => target.closest("tr").remove(), complain);
});

const parts = { "solver-form": SolverForm, "solution-opener": SolutionOpener, "lock-form": LockForm, "solve-progress": SolveProgress, "tree-line": TreeLine };
for (const [name, part] of Object.entries(parts)) customElements.define(name, part);
