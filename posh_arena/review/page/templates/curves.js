// The curves, with every player on the same axes.

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

class CurvesView {
  constructor(data, seek) {
    this.data = data;
    this.charts = data.curves.map((curve) => this.addChart(curve, seek));
  }

  addChart({ name, unit, axis, values, limits, readings }, seek) {
    const { times, axis: timeAxis } = this.data;
    const [[low], [high]] = [axis[0], axis.at(-1)];
    const depth = (value) => (high - value) / (high - low);
    const line = (className) => (row, player) => {
      const points = row.map((value, at) => `${shareOf(times[at])},${depth(value)}`);
      return svg("path", { class: className, stroke: colourOf(player), d: `M${points.join(" ")}` });
    };
    const grid = [...axis.map(([at]) => `M0,${depth(at)}H1`), ...timeAxis.map(([at]) => `M${shareOf(at)},0V1`)];
    const [stretches, playhead] = [svg("path", { class: "stretch" }), make("div", "playhead")];
    const lines = [svg("path", { class: "grid", d: grid.join("") }), ...limits.map(line("limit")), ...values.map(line(""))];
    const plot = make(
      "div",
      "plot",
      svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, stretches, ...lines),
      ...axis.map(([at, text]) => styled(make("span", "value", text), { top: percent(depth(at)) })),
      ...timeAxis.map(([at, text]) => styled(make("span", "time", text), { left: percent(shareOf(at)) })),
      playhead,
    );
    plot.onpointerdown = plot.onpointermove = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      if (event.buttons === 1) seek(match.start + ((event.clientX - left) / width) * (match.end - match.start));
    };
    const measure = unit && !name.includes(unit) ? ` ${unit}` : "";
    const title = make("span", "", make("b", "", name), make("span", "soft", measure));
    title.title = `${name}${measure}${limits.length ? "; the dashed line is its limit" : ""}`;
    const now = values.map((_, player) => make("span", "", swatch(player), make("span", "")));
    byId("curves").append(make("figure", "", make("figcaption", "", title, ...now), plot));
    return { readings, now, playhead, stretches };
  }

  show(seconds) {
    const place = Math.max(placeOf(this.data.times, seconds), 0);
    for (const { readings, now, playhead } of this.charts) {
      playhead.style.left = percent(shareOf(seconds));
      now.forEach((one, player) => setText(one.lastChild, readings[player][place] ?? ""));
    }
  }

  shade(intervals) {
    const boxes = intervals.map(([start, end]) => `M${shareOf(start)},0V1H${shareOf(end) + 0.003}V0Z`);
    for (const { stretches } of this.charts) stretches.setAttribute("d", boxes.join(""));
  }
}
