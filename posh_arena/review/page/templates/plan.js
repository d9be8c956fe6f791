// The plan, lit up by the ticks of ticks.py.

const SIGNS = { succeeded: "✓", failed: "✕", running: "●", halted: "■", raised: "!" };
const WORDS = {
  succeeded: "✓ fired", failed: "✕ failed", running: "● running", halted: "■ halted", raised: "! cut off",
  next: "under way", waiting: "waiting", spent: "no tries left", done: "done", goal: "goal met",
};
const RECENT_SECONDS = 1;
const LANE_PX = 144;

class PlanView {
  constructor(data, onUnit) {
    this.data = data;
    Object.assign(this, { rows: [], times: [], ticks: [], plan: -1, tick: -1, chosen: null, opened: new Set() });
    const select = byId("unit");
    select.hidden = !data.units;
    for (const { id } of data.agents) select.append(new Option(`Unit ${id}`));
    select.onchange = () => (this.setAgent(select.selectedIndex), onUnit());
    if (data.agents.length) this.setAgent(0);
    else setText(byId("trail"), "It never ticked.");
  }

  setAgent(place) {
    const { id, ticks } = this.data.agents[place];
    let ms = 0;
    this.times = ticks.map(([gap]) => (ms += gap) / 1000);
    this.ticks = ticks.map(([, state, readings]) => ({ ...this.data.states[state], readings }));
    Object.assign(this, { unit: this.data.units ? id : null, plan: -1, tick: null });
  }

  build(plan) {
    this.plan = plan;
    this.rows = [];
    const drives = this.data.plans[plan].map((rows) => {
      const [drive, folds] = [rows[0].name, rows.length > 1];
      const views = rows.map((row, at) => this.addRow(row, drive, folds && !at ? "summary" : "div"));
      const box = make(folds ? "details" : "div", "drive", ...views);
      box.open = this.opened.has(drive);
      box.ontoggle = () => this.opened[box.open ? "add" : "delete"](drive);
      return box;
    });
    byId("drives").replaceChildren(...drives);
    this.paintLanes();
    this.measureReadings();
  }

  addRow({ name, label, depth, clauses, target }, drive, tag) {
    const [state, lane] = [make("span", "state"), make("canvas", "")];
    const chips = clauses.map((text) => make("code", "clause", text, make("span", "")));
    const head = make("span", "head", make("b", "", label), make("span", "target", `→ ${target}`), state, lane);
    const view = make(tag, "row", head, ...chips);
    head.title = `${name} → ${target}`;
    view.style.setProperty("--depth", depth);
    view.dataset.element = name;
    this.rows.push({ name, drive, view, state, lane, chips });
    return view;
  }

  /** Marks when each row fired, over the whole match. */
  paintLanes() {
    const marks = new Map(this.rows.map(({ name }) => [name, []]));
    this.ticks.forEach(({ fired, result }, at) => {
      const x = Math.floor(shareOf(this.times[at]) * (LANE_PX - 2));
      for (const name of fired) if (marks.has(name)) marks.get(name)[x] ||= result !== "failed";
    });
    for (const { name, lane } of this.rows) {
      Object.assign(lane, { width: LANE_PX, height: 1, title: "When it fired; red, if it only failed" });
      const pen = lane.getContext("2d");
      marks.get(name).forEach((worked, x) => {
        pen.fillStyle = worked ? "#35a863" : "#e5566a";
        pen.fillRect(x, 0, 2, 1);
      });
    }
  }

  /** Gives each clause room for its longest reading, so that the plan keeps still as it plays. */
  measureReadings() {
    const longest = new Map();
    for (const { plan, clauses, readings } of this.ticks) {
      if (plan !== this.plan) continue;
      clauses.forEach(([name, place], at) => {
        const key = `${place} ${name}`;
        longest.set(key, Math.max(longest.get(key) ?? 0, readings[at].length + 3));
      });
    }
    for (const { name, chips } of this.rows) {
      chips.forEach((chip, place) => (chip.lastChild.style.width = `${longest.get(`${place} ${name}`) ?? 0}ch`));
    }
  }

  /** Shows a tick by its place, which is -1 before the first. */
  show(number) {
    if (number === this.tick || !this.ticks.length) return;
    this.tick = number;
    const { plan } = this.ticks[Math.max(number, 0)];
    if (plan !== this.plan) this.build(plan);
    const { fired = [], busy = [], causes = [], clauses = [], readings, subject, result } = this.ticks[number] ?? {};
    const statuses = new Map(causes);
    const read = new Map(clauses.map(([name, place, held], at) => [`${place} ${name}`, [held, readings[at]]]));
    const recent = new Set();
    for (let at = number; at >= 0 && this.times[at] >= this.times[number] - RECENT_SECONDS; at--) {
      const earlier = this.ticks[at];
      if (earlier.result === "failed") continue;
      for (const name of earlier.fired) recent.add(JSON.stringify([earlier.fired[0], name]));
    }
    for (const { name, drive, view, state, chips } of this.rows) {
      const reached = name === drive || drive === fired[0];
      let status = busy.find(([through]) => through[0] === drive && through.includes(name))?.[2];
      if (reached) status = fired.includes(name) ? (result ?? "succeeded") : (status ?? statuses.get(name));
      const glow = recent.has(JSON.stringify([drive, name])) ? "recent" : "";
      view.className = `row ${status ?? ""} ${glow} ${name === this.chosen ? "chosen" : ""}`;
      setText(state, WORDS[status] ?? "");
      chips.forEach((chip, place) => {
        const [held, reading] = (reached && read.get(`${place} ${name}`)) || [];
        chip.className = `clause ${{ true: "held", false: "blocked" }[held] ?? ""}`;
        setText(chip.lastChild, reading === undefined ? "" : `(${reading})`);
      });
    }
    const path = [...fired, ...(subject ? [`${subject} ${SIGNS[result] ?? ""}`] : [])].join("  →  ");
    setText(byId("trail"), number < 0 ? "It is not in the match at this time." : path || "No drive was ready.");
  }

  /** Returns the place of the tick at a time, or -1 if the unit has not come or has gone. */
  tickAt(seconds) {
    const gone = this.data.units && seconds > this.times.at(-1) + RECENT_SECONDS;
    return gone ? -1 : placeOf(this.times, seconds);
  }

  /** Selects a drive or an element, and unfolds it. Returns its row, if the plan has one. */
  choose(name) {
    this.chosen = name;
    for (const row of this.rows) row.view.classList.toggle("chosen", row.name === name);
    const view = this.rows.find((row) => row.name === name)?.view;
    if (view) view.parentElement.open = true;
    return view;
  }
}
