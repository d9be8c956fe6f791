// The page's scripts are joined into one module, in the order of `_SCRIPTS` in writer.py.
// Text from a recording is only ever put into text nodes.

const byId = (id) => document.getElementById(id);
const match = JSON.parse(byId("data-match").textContent);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const colourOf = (player) => match.colours[player % match.colours.length];
const shareOf = (seconds) => clamp((seconds - match.start) / (match.end - match.start || 1), 0, 1);
const percent = (share) => `${100 * share}%`;

async function unpack(name) {
  const bytes = Uint8Array.from(atob(byId(`data-${name}`).textContent), (one) => one.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

function swatch(player) {
  return styled(make("span", "", "■\u00a0"), { color: colourOf(player) });
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function formatTime(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** Returns the place of the last of some sorted times that is at or before one, or -1. */
function placeOf(times, seconds) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= seconds + 0.0006) low = middle + 1; // the times are rounded to milliseconds
    else high = middle;
  }
  return low - 1;
}
