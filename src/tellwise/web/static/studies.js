// Reports across flops and game plans, whose results appear while they are worked out.
//   data-start  call the API; then go to the page that it names or, with none or data-stay, redraw the part
//   data-part   the address of the part of the page that this element is

import { ask, complain, sleep } from "./app.js";

const ASKING = 700; // milliseconds
const REDRAWING = 2000;

async function redraw(part) {
  const html = await (await ask(part.dataset.part)).text();
  const focused = document.activeElement.id;
  if (!part.isConnected) return;
  part.outerHTML = html;
  document.getElementById(focused)?.focus({ preventScroll: true });
}

class StudyProgress extends HTMLElement {
  connectedCallback() {
    this.follow().catch(complain);
  }

  async follow() {
    for (const start = Date.now(); this.isConnected; await sleep(ASKING)) {
      const state = await (await ask(this.dataset.state)).json();
      const share = state.progress ?? state.done / state.total;
      if (share) this.querySelector("progress").value = share;
      const changed = `${state.done} ${state.waiting}` !== this.dataset.seen;
      if (this.isConnected && (!state.active || (changed && Date.now() - start > REDRAWING))) return redraw(this.closest("[data-part]"));
    }
  }
}

async function start(control) {
  control.inert = true;
  try {
    const response = await ask(control.dataset.start, { method: control.dataset.method ?? "POST" });
    const { page } = response.status === 204 ? {} : await response.json();
    if (page && !("stay" in control.dataset)) location.assign(page);
    else await redraw(control.closest("[data-part]"));
  } finally {
    control.inert = false;
  }
}

addEventListener("click", ({ target }) => {
  const control = target.closest("[data-start]");
  if (control) start(control).catch(complain);
});

customElements.define("study-progress", StudyProgress);
