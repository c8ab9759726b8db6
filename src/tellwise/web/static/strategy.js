// The strategy explorer of strategy_parts.html: a 13×13 grid, perhaps one of sound play beside it,
// their filters, and the combos of one cell.

const RANKS = "AKQJT98765432";
const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const TRACE = 0.002; // of the likeliest hand's weight: below that, a hand counts as absent
const remembered = new Map(); // each explorer's view and cell outlast a redraw of the page

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const suitOrder = (name) => 4 * "shdc".indexOf(name[1]) + "shdc".indexOf(name[3]);
const percent = (share) => `${Math.round(100 * share)}%`;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** The place in the grid of a combo such as "AsKd". */
function cellOf([firstRank, firstSuit, secondRank, secondSuit]) {
  const [high, low] = [RANKS.indexOf(firstRank), RANKS.indexOf(secondRank)].sort((a, b) => a - b);
  return firstSuit === secondSuit ? 13 * high + low : 13 * low + high;
}

function cellName(cell) {
  const [row, column] = [Math.floor(cell / 13), cell % 13];
  return RANKS[Math.min(row, column)] + RANKS[Math.max(row, column)] + (row < column ? "s" : row > column ? "o" : "");
}

function mean(combos, of) {
  const known = combos.filter((combo) => of(combo) !== null);
  const weight = sum(known, (combo) => combo.shown);
  return weight ? sum(known, (combo) => combo.shown * of(combo)) / weight : null;
}

function cards(name) {
  const faces = name.match(/../g).map(([rank, suit]) => element("span", { className: `card suit-${suit}` }, rank, element("i", {}, `${SUITS[suit]}\ufe0e`)));
  return element("span", { className: "cards", role: "img", ariaLabel: name }, ...faces);
}

class StrategyExplorer extends HTMLElement {
  connectedCallback() {
    if (this.grids) return;
    const { combos, ...rest } = JSON.parse(this.querySelector("script").textContent);
    Object.assign(this, rest, { whole: this.querySelector(".whole input"), filter: {} });
    this.combos = Object.entries(combos).map(([name, combo]) => ({ ...combo, name, cell: cellOf(name) }));
    this.combos.sort((a, b) => suitOrder(a.name) - suitOrder(b.name));
    this.byCell = Array.from({ length: 169 }, (_, cell) => this.combos.filter((combo) => combo.cell === cell));
    this.heaviest = Math.max(...this.combos.map((combo) => combo.weight));
    // Each grid draws one field of the combos.
    this.grids = [...this.querySelectorAll(".cells")].map((box, index) => {
      const cells = this.byCell.map((_, cell) => element("i", { id: `${index ? box.id : this.id}-${cellName(cell)}`, role: "option" }));
      box.replaceChildren(...cells);
      if (this.mark) cells[cellOf(this.mark)].dataset.true = "";
      return { box, cells, field: index ? "sound" : "strategy" };
    });

    const before = remembered.get(this.id) ?? {};
    const radio = this.querySelector(`input[value="${before.view}"]`);
    if (radio) radio.checked = true;
    if (this.whole) this.whole.checked = before.whole;
    const held = (cell) => this.byCell[cell]?.some((combo) => combo.weight > TRACE * this.heaviest);
    this.chosen = [before.mark === this.mark && before.cell, this.mark && cellOf(this.mark), ...this.byCell.keys()].find(held) ?? 0;
    for (const grid of this.grids) this.listenTo(grid);
    this.listen();
    this.paint();
  }

  get view() {
    return this.querySelector("[type=radio]:checked")?.value ?? "strategy";
  }

  listenTo({ box, cells, field }) {
    const cellAt = ({ target }) => cells.indexOf(target.closest("i"));
    box.addEventListener("pointerover", (event) => cellAt(event) >= 0 && this.list(cellAt(event), field));
    box.addEventListener("pointerleave", () => this.list(this.chosen, this.field));
    box.addEventListener("click", (event) => cellAt(event) >= 0 && this.choose(cellAt(event), field));
    box.addEventListener("keydown", (event) => {
      if (!MOVES[event.key] || event.altKey) return;
      event.preventDefault();
      event.stopPropagation(); // elsewhere on the page, the arrows step through the hand
      const [row, column] = [Math.floor(this.chosen / 13), this.chosen % 13].map((at, axis) => Math.min(12, Math.max(0, at + MOVES[event.key][axis])));
      this.choose(13 * row + column, field);
    });
  }

  listen() {
    this.addEventListener("change", () => this.paint());
    for (const key of ["action", "kind"]) {
      const buttons = [...this.querySelectorAll(`[data-${key}]`)];
      const show = (button) => {
        this.filter[key] = (button ?? buttons.find((each) => each.ariaPressed === "true"))?.dataset[key];
        this.paint();
      };
      for (const button of buttons) {
        button.addEventListener("pointerenter", () => show(button));
        button.addEventListener("pointerleave", () => show());
        button.addEventListener("click", () => {
          for (const each of buttons) each.ariaPressed = String(each === button && each.ariaPressed === "false");
          show();
        });
      }
    }
  }

  /** What the grid writes in a cell: the value of the way the hand is played, or its equity. */
  figure(combo) {
    if (this.view === "equity") return combo.equity;
    return combo.values && (combo.values[this.filter.action] ?? sum([...combo.values.keys()], (action) => combo.values[action] * combo.strategy[action]));
  }

  amount(value, digits = this.digits) {
    return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative", useGrouping: false }).replace("-", "−");
  }

  paint() {
    for (const grid of this.grids) this.paintGrid(grid);
    this.choose(this.chosen, this.field);
  }

  /** Give each combo the weight that the filters leave of it. */
  weigh(field) {
    const { action, kind } = this.filter;
    for (const combo of this.combos) combo.shown = kind && combo.kind !== kind ? 0 : combo.weight * (combo[field][action] ?? 1);
  }

  paintGrid({ cells, field }) {
    this.weigh(field);
    // A cell is full if all its combos that the board leaves are as likely as the likeliest.
    const heights = this.byCell.map((combos, cell) => sum(combos, (combo) => combo.shown) / this.heaviest / this.room[cell] || 0);
    const heat = field === "strategy" && this.view !== "strategy";
    const figures = this.byCell.map((combos, cell) => (heat && heights[cell] > TRACE ? mean(combos, (combo) => this.figure(combo)) : null));
    const known = figures.filter((figure) => figure !== null);
    const [low, high] = this.view === "equity" ? [0, 1] : [Math.min(...known), Math.max(...known)];
    cells.forEach((cell, index) => {
      const [height, figure] = [heights[index], figures[index]];
      cell.className = height > TRACE ? "" : "absent";
      cell.style.setProperty("--w", height > TRACE ? (heat || this.whole?.checked ? 1 : Math.max(height, 0.05)) : 0);
      cell.style.setProperty("--fill", heat ? tint((figure - low) / (high - low) || 0) : this.stripes(this.byCell[index], field));
      cell.replaceChildren(cellName(index));
      if (figure === null) return;
      cell.append(element("b", {}, this.view === "equity" ? percent(figure) : this.amount(figure, Math.abs(figure) < 100 ? Math.min(1, this.digits) : 0)));
    });
  }

  stripes(combos, field) {
    if (!this.colours.length) return tint(0.7);
    let edge = 0;
    const stops = this.colours.map((colour, action) => {
      edge += this.filter.action ? Number(action === Number(this.filter.action)) : mean(combos, (combo) => combo[field][action]);
      return `${colour} 0 ${(100 * edge).toFixed(1)}%`;
    });
    return `linear-gradient(270deg, ${stops})`;
  }

  choose(cell, field = "strategy") {
    for (const { box, cells } of this.grids) {
      cells[this.chosen].ariaSelected = null;
      cells[cell].ariaSelected = "true";
      box.setAttribute("aria-activedescendant", cells[cell].id);
    }
    Object.assign(this, { chosen: cell, field });
    remembered.set(this.id, { cell, view: this.view, mark: this.mark, whole: this.whole?.checked });
    this.list(cell, field);
  }

  /** Show the combos of a cell. */
  list(cell, field) {
    this.weigh(field);
    const combos = this.byCell[cell];
    const place = this.querySelector(".combos");
    if (!combos.length) return place.replaceChildren(element("p", { className: "muted small" }, `${cellName(cell)} is not in this range.`));
    const equities = combos.some((combo) => combo.equity !== null);
    const heads = [cellName(cell) + (field === "sound" ? ", sound" : ""), "Weight", ...(equities ? ["Equity"] : []), ...this.labels];
    const rows = combos.map((combo) => {
      const actions = combo[field].map((chance, action) => {
        const value = combo.values?.[action];
        const best = combo.values && this.amount(value) === this.amount(Math.max(...combo.values));
        const style = `--c:${this.colours[action]};--w:${chance}`;
        return element("td", { className: "chance", style }, percent(chance), combo.values ? element("small", { className: best ? "top-value" : "" }, this.amount(value)) : "");
      });
      const weight = combo.weight / this.heaviest;
      return element(
        "tr",
        { className: `${combo.shown > TRACE * this.heaviest ? "" : "absent"} ${combo.name === this.mark ? "own-combo" : ""}` },
        element("th", { scope: "row", title: combo.kind }, cards(combo.name)),
        element("td", {}, percent(weight)),
        equities ? element("td", {}, combo.equity === null ? "–" : percent(combo.equity)) : "",
        ...actions,
      );
    });
    const head = element("tr", {}, ...heads.map((text) => element("th", { scope: "col" }, text)));
    place.replaceChildren(element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows)));
  }
}

function tint(strength) {
  return `linear-gradient(color-mix(in srgb, var(--accent) ${(6 + 50 * strength).toFixed(0)}%, var(--panel)) 0 0)`;
}

customElements.define("strategy-explorer", StrategyExplorer);
