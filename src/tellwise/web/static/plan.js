// The plan's panel: a quick answer first, then the full one, for the trust that the dial is set to.

import { ask, notice, sleep } from "./app.js";

// In milliseconds. Someone who steps through a hand should not start a solve at each step.
const BEFORE_ASKING = 200;
const BEFORE_REFINING = 700;

const chosen = { trust: null, view: "hand" }; // these last while one steps through a hand
const refined = new Set(); // the addresses whose full answer the server has ready

class PlanPanel extends HTMLElement {
  connectedCallback() {
    this.dial = this.querySelector("#trust");
    const view = this.querySelector(`#view-${chosen.view}:enabled`);
    if (view) view.checked = true;
    this.dial.addEventListener("input", () => this.showTrust((chosen.trust = this.dial.value / 100)));
    this.querySelector("#by-evidence").addEventListener("click", () => {
      chosen.trust = null;
      this.dial.focus();
      this.load(0);
    });
    this.addEventListener("change", ({ target }) => {
      if (target.name === "view") chosen.view = target.value;
      if (target.name === "view" || target === this.dial) this.load(target === this.dial ? BEFORE_ASKING : 0);
    });
    if (chosen.trust !== null) this.showTrust(chosen.trust);
    this.load(BEFORE_ASKING);
  }

  disconnectedCallback() {
    this.loading.abort();
  }

  async load(delay) {
    this.loading?.abort();
    const { signal } = (this.loading = new AbortController());
    const address = new URL(this.dataset.address, location);
    address.searchParams.delete("quick");
    address.searchParams.set("view", this.querySelector("[name=view]:checked").value);
    if (chosen.trust !== null) address.searchParams.set("trust", chosen.trust);
    const fetchAnswer = async (more = "") => this.show(await (await ask(address + more, { signal })).text());
    this.setState("stale", "");
    try {
      await sleep(delay);
      if (!refined.has(address.href)) {
        await fetchAnswer("&quick=1");
        this.setState("rough", "a first answer; refining…");
        await sleep(BEFORE_REFINING);
      }
      await fetchAnswer();
      refined.add(address.href);
    } catch (error) {
      if (signal.aborted) return;
      this.querySelector(".answer").replaceChildren(notice(error));
    }
    this.setState("done", "");
  }

  setState(state, words) {
    this.dataset.state = state;
    this.querySelector("#plan-state").textContent = words;
  }

  show(html) {
    const answer = this.querySelector(".answer");
    const [focused, open] = [answer.contains(document.activeElement) && document.activeElement.id, answer.querySelector("details")?.open];
    answer.innerHTML = html;
    if (open) answer.querySelector("details")?.setAttribute("open", "");
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    const { trust, evidence } = answer.firstElementChild.dataset;
    const mark = this.querySelector(".slide i");
    mark.style.setProperty("--at", evidence);
    mark.hidden = this.dial.disabled = false;
    this.showTrust(chosen.trust ?? trust, trust === evidence ? ", by the evidence" : ", limited by the risk");
  }

  showTrust(trust, why) {
    this.dial.value = Math.round(100 * trust);
    this.querySelector("output").textContent = `Trust ${this.dial.value}%${chosen.trust === null ? why : ""}`;
    this.querySelector("#by-evidence").hidden = chosen.trust === null;
  }
}

customElements.define("plan-panel", PlanPanel);
