// The playhead, and what moves it: the controls, the keys, and the links of sections.py.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];
const NOTES_SHOWN = 8;

const [frames, ticks, curveData, notes, drawings] = await Promise.all(
  ["frames", "ticks", "curves", "notes", "drawings"].map(unpack),
);
const map = new MapView(frames, drawings);
const plan = new PlanView(ticks, () => show(now));
const curves = new CurvesView(curveData, (seconds) => show(seconds));
const noteTimes = notes.map(([seconds]) => seconds);
let [now, lastNote, animation] = [match.start, null, null];

function show(seconds, tick = null) {
  now = clamp(seconds, match.start, match.end);
  byId("scrubber").value = now;
  byId("scrubber").ariaValueText = formatTime(now);
  setText(byId("clock"), `${formatTime(now)} / ${formatTime(match.end)}`);
  plan.show(tick ?? plan.tickAt(now));
  map.unit = plan.unit;
  map.show(now);
  curves.show(now);
  showNotes(placeOf(noteTimes, now));
}

function showNotes(last) {
  if (last === lastNote) return;
  lastNote = last;
  const lines = notes.slice(Math.max(last + 1 - NOTES_SHOWN, 0), last + 1).map(([seconds, player, text]) => {
    const link = Object.assign(make("a", "", formatTime(seconds)), { href: `#t=${seconds}` });
    return make("p", "", link, " ", swatch(player), text);
  });
  byId("notes").replaceChildren(...(last < 0 ? [make("p", "soft", "None so far.")] : lines.reverse()));
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  setText(byId("play"), "Play");
}

function play() {
  if (now >= match.end) show(match.start);
  let before = null;
  const advance = (ms) => {
    const elapsed = Math.min((ms - (before ?? ms)) / 1000, 0.25); // so that it does not leap after a stall
    before = ms;
    show(now + elapsed * byId("speed").value);
    if (now < match.end) animation = requestAnimationFrame(advance);
    else pause();
  };
  animation = requestAnimationFrame(advance);
  setText(byId("play"), "Pause");
}

function step(by) {
  pause();
  if (!plan.times.length) return;
  const from = plan.tick < 0 ? placeOf(plan.times, now) : plan.tick;
  const tick = clamp(from + by, 0, plan.times.length - 1);
  show(plan.times[tick], tick);
}

function openSection(name) {
  for (const one of document.querySelectorAll(".section")) one.hidden = one.id !== name;
  for (const one of document.querySelectorAll("nav button")) {
    one.setAttribute("aria-pressed", one.dataset.section === name);
  }
}

/** Goes to the moment, the place and the element of a link. */
function follow(fragment) {
  const query = new URLSearchParams(fragment.slice(1));
  const [seconds, x, y, finding, fight] = ["t", "x", "y", "finding", "fight"].map((key) => parseFloat(query.get(key)));
  if (!Number.isFinite(seconds)) return;
  pause();
  show(seconds);
  if (Number.isFinite(x + y)) map.lookAt(x, y);
  else if (finding >= 0) map.zoomBy(0);
  const card = byId(`finding-${finding}`) ?? byId(`fight-${fight}`);
  for (const one of document.querySelectorAll(".card")) one.classList.toggle("chosen", one === card);
  if (card) openSection(card.parentElement.id);
  card?.scrollIntoView({ block: "nearest" });
  curves.shade(match.findings[finding] ?? (match.fights[fight] ? [match.fights[fight]] : []));
  const row = plan.choose(query.get("element"));
  // Where the page is too narrow to show both, the element matters more.
  byId("map").scrollIntoView({ block: "nearest" });
  row?.scrollIntoView({ block: "center" });
}

function onClick({ target }) {
  const selecting = !getSelection().isCollapsed;
  const link = target.closest("a") ?? (selecting ? null : target.closest(".card")?.querySelector("a"));
  if (link?.hash === location.hash) follow(link.hash);
  else if (link) location.hash = link.hash;
}

function onKey(event) {
  const actions = {
    " ": () => byId("play").click(),
    ",": () => step(-1),
    ".": () => step(1),
    ArrowLeft: () => show(now - 5),
    ArrowRight: () => show(now + 5),
  };
  const taken = event.target.closest(event.key === " " ? "button, summary, select" : "select");
  if (taken || event.ctrlKey || event.altKey || event.metaKey || !actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
}

function setUpControls() {
  Object.assign(byId("scrubber"), { min: match.start, max: match.end });
  byId("scrubber").oninput = ({ target }) => show(target.valueAsNumber);
  const usual = SPEEDS.find((one) => one >= match.speed) ?? SPEEDS.at(-1);
  for (const one of SPEEDS) byId("speed").append(new Option(`${one}×`, one, false, one === usual));
  byId("play").onclick = () => (animation === null ? play() : pause());
  byId("back").onclick = () => step(-1);
  byId("forward").onclick = () => step(1);
  match.fights.forEach(([start, end], fight) => {
    const heading = byId(`fight-${fight}`).querySelector("a");
    const mark = Object.assign(make("a", ""), { href: heading.hash, title: `A fight, ${heading.textContent}` });
    const left = shareOf(start);
    byId("marks").append(styled(mark, { left: percent(left), width: percent(shareOf(end) - left) }));
  });
  for (const one of document.querySelectorAll("nav button")) one.onclick = () => openSection(one.dataset.section);
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", () => follow(location.hash));
}

setUpControls();
byId("transport").hidden = byId("played").hidden = document.querySelector("nav").hidden = false;
byId("unplayed").hidden = true;
byId("log").hidden = !notes.length;
openSection("findings");
show(match.start);
follow(location.hash);
