// Pages are rendered by the server. Attributes in them ask for the little that a link or a form cannot do:
//   data-swap   follow without reloading      data-auto, data-live   submit on a change, or on each key
//   data-key    a key that clicks it          data-load              fill in from this address
//   data-send   call the API, then redraw     data-job               follow a job, then redraw
//   data-only   the parts that a form redraws  data-then              where to go after data-send
//   data-body   the JSON to send              data-copy              copy from the API, or the page's address

import { chosen, dropped, upload } from "./upload.js";

const $ = (selector, root = document) => root.querySelector(selector);
export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const notice = (error) => Object.assign(document.createElement("p"), { className: "notice", textContent: error.message });
const textFields = () => [...document.querySelectorAll("textarea[id], input[id]:not([type=file], [type=checkbox], [type=radio])")];
const isDraft = (field) => field.form?.matches("[data-method=PUT]") && field.value !== field.defaultValue;

let page = new AbortController(); // ends whatever was started for a page that is gone
let drawing = Promise.resolve();
let presses = Promise.resolve();
let drawn = location.pathname + location.search;
let pointing = false;
let toastTimer, typingTimer;

function toast(message, milliseconds = 2000) {
  Object.assign($("#toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), milliseconds);
}

export function complain(error) {
  if (error.name !== "AbortError") toast(error.message, 8000);
}

export async function ask(address, options) {
  const response = await fetch(address, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("Tellwise does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const isJson = response.headers.get("content-type")?.includes("json");
  const problem = isJson ? (await response.json()).detail : $("#problem", parse(await response.text()))?.textContent;
  throw new Error(problem || response.statusText);
}

async function draw(address, { history: mode = "push", only = "main", focus } = {}) {
  page.abort();
  const { signal } = (page = new AbortController());
  document.body.classList.add("busy");
  const sent = new Map(textFields().map((field) => [field, field.value]));
  try {
    const response = await ask(address, { signal });
    const next = parse(await response.text());
    const focused = focus ?? document.activeElement.id;
    // Unsaved notes, and whatever was typed while this page was on its way, are carried over to it.
    const samePlace = new URL(response.url).pathname === location.pathname;
    const typed = textFields().filter((field) => samePlace && (isDraft(field) || field.value !== sent.get(field)));
    // A section that will be filled from the same address keeps its content meanwhile, so the page stays put.
    for (const filled of document.querySelectorAll("[data-from]")) {
      $(`[data-load="${CSS.escape(filled.dataset.from)}"]`, next)?.replaceChildren(...filled.childNodes);
    }
    for (const { id } of document.querySelectorAll("details[open][id]")) $(`#${id}`, next)?.setAttribute("open", "");
    for (const part of [...only.split(","), "#tabs", "#pages"]) $(part).replaceWith($(part, next));
    for (const { id, value, defaultValue } of typed) Object.assign(document.getElementById(id) ?? {}, { defaultValue, value });
    document.title = next.title;
    history[`${mode}State`](null, "", response.url);
    drawn = location.pathname + location.search;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  } catch (error) {
    if (signal.aborted || only === "main") complain(error);
    else {
      $("#results").replaceChildren(notice(error)); // the old results would seem to be those of the new search
      $("#total")?.replaceChildren("No hands");
    }
  }
  if (signal.aborted) return;
  document.body.classList.remove("busy");
  start(signal);
}

const go = (address, options) => (drawing = draw(address, options));
const redraw = () => go(location.href, { history: "replace" });

function start(signal) {
  fillIn(signal).catch(complain);
  for (const element of document.querySelectorAll("[data-job]")) follow(element, signal).catch(complain);
  if ($("#reading")) ask("/reading", { signal }).then(redraw, complain);
}

async function fillIn(signal) {
  const waiting = ["[data-load]:not([data-slow])", "[data-load][data-slow]"];
  for (const element of waiting.flatMap((selector) => [...document.querySelectorAll(selector)])) {
    try {
      element.innerHTML = await (await ask(element.dataset.load, { signal })).text();
    } catch (error) {
      if (signal.aborted) return;
      element.replaceChildren(notice(error));
    }
    element.dataset.from = element.dataset.load;
    delete element.dataset.load;
  }
}

async function follow(element, signal) {
  for (;;) {
    const job = await (await ask(`/api/jobs/${element.dataset.job}`, { signal })).json();
    if (!["waiting", "running"].includes(job.state)) return redraw();
    // Such a job has a result to show at each of its stages.
    if (![undefined, job.stage].includes(element.closest("[data-staged]")?.dataset.staged)) return redraw();
    $("[data-stage]", element).textContent = job.state === "waiting" ? "Waiting for another job" : job.stage;
    if (job.progress === null) $("progress", element).removeAttribute("value");
    else $("progress", element).value = job.progress;
    await sleep(400);
  }
}

async function send(element, fields) {
  if (element.inert) return;
  element.inert = true;
  try {
    const body = fields && { body: JSON.stringify(fields), headers: { "content-type": "application/json" } };
    await ask(element.dataset.send, { method: element.dataset.method ?? "POST", ...body });
    for (const field of textFields()) if (field.form === element) field.defaultValue = field.value;
    if (element.dataset.done) toast(element.dataset.done);
    await (element.dataset.then ? go(element.dataset.then) : redraw());
  } finally {
    element.inert = false;
  }
}

async function copy({ copy: address, field }) {
  const text = address ? (await (await ask(address)).json())[field] : location.href;
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied");
  } catch {
    prompt("Copy this:", text); // the clipboard is closed to pages on another machine
  }
}

// A name box shows "Regulars (group)" for what an address calls "group:regulars". A player of that name comes first.
function asSent(name, value) {
  const group = ["name", "player"].includes(name) && value.match(/^\s*(.+?)\s*\(group\)\s*$/i);
  if (!group || $(`#names [value="${CSS.escape(value)}"]:not([data-group])`)) return value;
  return `group:${group[1].toLowerCase()}`;
}

function submit(form, options) {
  // A blank among the seats' names stands for a stranger. Other blanks only lengthen the address.
  const fields = [...new FormData(form)].filter(([name, value]) => value || name === "player");
  go(`${form.action}?${new URLSearchParams(fields.map(([name, value]) => [name, asSent(name, value)]))}`, options);
}

async function importFiles(files) {
  const tell = (text) => $("#sending") && ($("#sending").value = text);
  tell("Gathering the files…");
  try {
    const options = { encoding: $("#field-encoding").value, limit: Number($("#drop").dataset.limit) };
    await upload(await files, { ...options, progress: (share) => tell(`Sending: ${Math.floor(100 * share)}%`) });
    await redraw();
  } finally {
    tell("");
  }
}

addEventListener("click", (event) => {
  const element = event.target.closest("a[data-swap], button[data-send], [data-copy], #theme");
  if (!element || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (element.id === "theme") {
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    const now = document.documentElement.dataset.theme ?? (dark ? "dark" : "light");
    document.documentElement.dataset.theme = localStorage.theme = now === "dark" ? "light" : "dark";
  } else if ("copy" in element.dataset) copy(element.dataset).catch(complain);
  else if (element.dataset.send) send(element, element.dataset.body && JSON.parse(element.dataset.body)).catch(complain);
  else if (!element.ariaDisabled) go(element.href, { history: element.dataset.swap || "push", focus: element.dataset.focus });
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const was = $("textarea", form)?.defaultValue; // lets the server see a change made in another tab
  if (form.dataset.send) send(form, { ...Object.fromEntries(new FormData(form)), was }).catch(complain);
  else submit(form, { only: form.dataset.only });
});

addEventListener("change", ({ target }) => {
  if (target.type === "file") importFiles(chosen(target.files)).catch(complain);
  else if (target.form?.matches("[data-auto]") && target.isConnected) target.form.requestSubmit();
});

addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-live]")) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => submit(target.form, { history: "replace", only: "#results" }), 150);
});

// A dial or a switch keeps the keys only for someone who came to it by Tab. A click leaves them to the page.
addEventListener("pointerdown", () => (pointing = true));
const wantsKeys = (element) =>
  element.matches("input, select, textarea") && !(pointing && element.matches("[type=range], [type=radio], [type=checkbox]"));

addEventListener("keydown", (event) => {
  if (event.key === "Tab") pointing = false;
  if (event.ctrlKey || event.metaKey || event.altKey || wantsKeys(event.target)) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const control = () => $(`[data-key="${CSS.escape(key)}"]`);
  if (!control()) return;
  event.preventDefault();
  // Each press acts on the page that the one before it led to. A key held down does not queue up.
  if (!(event.repeat && document.body.matches(".busy"))) {
    presses = presses.then(() => drawing).then(() => control()?.click());
  }
});

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!$("#drop")) return;
    event.preventDefault();
    $("#drop").classList.toggle("over", type === "dragover");
    if (type === "drop") importFiles(dropped(event.dataTransfer)).catch(complain);
  });
}

addEventListener("popstate", () => drawn !== location.pathname + location.search && redraw());
addEventListener("beforeunload", (event) => textFields().some(isDraft) && event.preventDefault());

start(page.signal);
