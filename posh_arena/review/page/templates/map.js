// The map: the frames of frames.py, and what primitives drew.

const LAYERS = { box: 0, disc: 1, diamond: 2 };
const CLOSE_UP_TILES = 36;
const DRAWING_SECONDS = 1;
const MAX_DRAWINGS = 2000;

/** A recording's frames, restored from their changes. */
class Frames {
  constructor(data) {
    this.data = data;
    this.times = data.frames.map(([seconds]) => seconds);
    const width = data.columns.length;
    let [table, terrain] = [[], []];
    this.frames = data.frames.map(([, count, changes, height, ground, areas]) => {
      const before = table;
      table = new Int32Array(count * width);
      table.set(before);
      changes.forEach(([gaps, deltas], column) => {
        let row = 0;
        gaps.forEach((gap, at) => (table[(row += gap) * width + column] += deltas[at]));
      });
      if (height !== terrain.length || Object.keys(ground).length) {
        terrain = Object.assign(terrain.slice(0, height), ground);
      }
      return { table, terrain, areas };
    });
  }

  /** Returns the entities of a frame, by id. */
  entities(number) {
    const { columns, whole, looks, states } = this.data;
    const [{ table }, found] = [this.frames[number], new Map()];
    for (let at = 0; at < table.length; at += columns.length) {
      const [id, look, owner, x, y, health, state, target, progress, heading] = table.subarray(at);
      if (id === -1) continue;
      const { kind, width, height, shape, colour, counts } = looks[look];
      found.set(id, {
        id, owner, target, heading, kind, width, height, shape, colour, counts, state: states[state],
        x: x / whole, y: y / whole, health: health / whole, progress: progress / whole,
      });
    }
    return found;
  }

  /** Returns the frame at a time, with its entities moved part of the way to the next. */
  at(seconds) {
    const number = Math.max(placeOf(this.times, seconds), 0);
    const next = Math.min(number + 1, this.times.length - 1);
    const gap = this.times[next] - this.times[number];
    const share = gap ? clamp((seconds - this.times[number]) / gap, 0, 1) : 0;
    const [frame, entities, coming] = [this.frames[number], this.entities(number), this.entities(next)];
    const leap = Math.max(frame.terrain.length, 4) / 2; // further, and it respawned or went round the edge
    for (const one of entities.values()) {
      const to = coming.get(one.id) ?? one;
      if (to.shape !== one.shape || Math.hypot(to.x - one.x, to.y - one.y) > leap) continue;
      one.x += (to.x - one.x) * share;
      one.y += (to.y - one.y) * share;
    }
    return { ...frame, entities };
  }
}

class MapView {
  constructor(data, drawings) {
    this.frames = data.frames.length ? new Frames(data) : null;
    this.colours = new Map(data.ground);
    this.drawings = drawings;
    this.drawingTimes = drawings.map(([seconds]) => seconds);
    this.canvas = byId("map").querySelector("canvas");
    this.ground = document.createElement("canvas");
    this.bounds = this.frames ? null : this.boundsOfDrawings();
    Object.assign(this, { zoom: 1, centre: [0, 0], seconds: match.start, terrain: [], shown: [], unit: null });
    byId("map").hidden = byId("under-map").hidden = !this.frames && !drawings.length;
    const targets = data.columns.indexOf("target");
    byId("follow").hidden = !data.frames.some(([, , changes]) => changes[targets][1].some((delta) => delta > 0));
    this.listen();
  }

  listen() {
    const canvas = this.canvas;
    new ResizeObserver(() => this.show(this.seconds)).observe(canvas);
    byId("in").onclick = () => this.zoomBy(1.5);
    byId("out").onclick = () => this.zoomBy(1 / 1.5);
    byId("fit").onclick = () => (this.follow(false), this.zoomBy(0));
    byId("follow").onclick = () => {
      this.follow(!this.following);
      if (this.following) this.lookAt(...(this.fighting() ?? this.centre));
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey) return; // the wheel alone scrolls the page
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY, -40, 40) / 120), this.tileAt(event));
    };
    canvas.ondblclick = (event) => this.zoomBy(2, this.tileAt(event));
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.held = this.tileAt(event);
    };
    canvas.onpointermove = (event) => {
      const [x, y] = this.tileAt(event);
      if (canvas.hasPointerCapture(event.pointerId)) {
        this.follow(false);
        this.centre = [this.centre[0] + this.held[0] - x, this.centre[1] + this.held[1] - y];
        this.show(this.seconds);
      }
      const near = (away, size) => Math.abs(away) < size / 2 + 3 / this.scale;
      const one = this.shown.findLast((it) => near(it.x - x, it.width) && near(it.y - y, it.height));
      const parts = one ? [`${one.kind} ${one.id}`, `${Math.round(100 * one.health)}% health`, one.state] : [];
      canvas.title = parts.filter(Boolean).join(" · ");
    };
  }

  follow(on) {
    this.following = on;
    byId("follow").setAttribute("aria-pressed", on);
  }

  tileAt({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.canvas;
    return [offsetX - clientWidth / 2, offsetY - clientHeight / 2].map((px, axis) => this.centre[axis] + px / this.scale);
  }

  zoomBy(factor, about = this.centre) {
    const before = this.zoom;
    this.zoom = clamp(before * factor, 1, 32);
    this.centre = this.centre.map((at, axis) => about[axis] + ((at - about[axis]) * before) / this.zoom);
    this.show(this.seconds);
  }

  lookAt(x, y) {
    if (!this.bounds) return;
    this.centre = [x, y];
    this.zoom = Math.max(this.frames ? this.bounds[1][1] / CLOSE_UP_TILES : 1, this.zoom);
    this.show(this.seconds);
  }

  /** Returns the place of whoever fires nearest to the middle of all who do. */
  fighting() {
    const firing = this.shown.filter((one) => one.target !== -1);
    const [x, y] = ["x", "y"].map((axis) => firing.reduce((sum, one) => sum + one[axis], 0) / firing.length);
    const [nearest] = firing.sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y));
    return nearest && [nearest.x, nearest.y];
  }

  boundsOfDrawings() {
    if (!this.drawings.length) return null;
    return [0, 1].map((axis) => {
      let [low, high] = [Infinity, -Infinity];
      for (const [, , kind, , , numbers] of this.drawings) {
        const [at, radius] = [numbers[axis], kind === "circle" ? Math.abs(numbers[2]) : 0];
        const end = kind === "line" ? numbers[axis + 2] : at;
        [low, high] = [Math.min(low, at - radius, end), Math.max(high, at + radius, end)];
      }
      const margin = (high - low) / 10 || 1;
      return [low - margin, high + margin];
    });
  }

  show(seconds) {
    const moved = seconds !== this.seconds;
    this.seconds = seconds;
    const frame = this.frames?.at(seconds);
    if (frame) {
      if (frame.terrain !== this.terrain) this.paintGround(frame.terrain);
      const all = [...frame.entities.values()];
      this.shown = all.filter((one) => one.state !== "ride").sort((a, b) => LAYERS[a.shape] - LAYERS[b.shape]);
      this.showArmies(all);
    }
    const fight = this.following && moved && this.fighting();
    if (fight) this.centre = this.centre.map((at, axis) => at + (fight[axis] - at) / 10);
    if (!this.bounds || !this.canvas.clientWidth) return;
    const pen = this.aim();
    if (frame) this.paintFrame(pen, frame);
    this.paintDrawings(pen);
  }

  /** Clears the canvas, keeps the camera on the map, and returns a context that draws in CSS pixels. */
  aim() {
    const { canvas, bounds } = this;
    const size = [canvas.clientWidth, canvas.clientHeight];
    this.scale = this.zoom * Math.min(...bounds.map(([low, high], axis) => size[axis] / (high - low)));
    this.centre = bounds.map(([low, high], axis) => {
      const half = Math.min(size[axis] / this.scale, high - low) / 2;
      return clamp(this.centre[axis], low + half, high - half);
    });
    this.pixel = (...tile) => tile.map((at, axis) => size[axis] / 2 + (at - this.centre[axis]) * this.scale);
    byId("map").classList.toggle("zoomed", this.zoom > 1);
    [canvas.width, canvas.height] = size.map((px) => px * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    return pen;
  }

  paintGround(terrain) {
    const { ground } = this;
    const width = terrain.reduce((most, row) => Math.max(most, [...row].length), 1);
    if (ground.width !== width || ground.height !== (terrain.length || 1)) {
      [ground.width, ground.height, this.terrain] = [width, terrain.length || 1, []];
    }
    const pen = ground.getContext("2d");
    terrain.forEach((row, y) => {
      if (row === this.terrain[y]) return;
      pen.clearRect(0, y, width, 1);
      [...row].forEach((letter, x) => {
        pen.fillStyle = this.colours.get(letter);
        pen.fillRect(x, y, 1, 1);
      });
    });
    this.terrain = terrain;
    this.bounds = [[0, ground.width], [0, ground.height]];
  }

  paintFrame(pen, { entities, areas }) {
    const { ground, scale } = this;
    pen.imageSmoothingEnabled = false;
    pen.drawImage(ground, ...this.pixel(0, 0), ground.width * scale, ground.height * scale);
    for (const [owner, x, y, radius] of areas) {
      pen.fillStyle = `${colourOf(owner)}40`;
      pen.beginPath();
      pen.arc(...this.pixel(x, y), Math.abs(radius) * scale, 0, 2 * Math.PI);
      pen.fill();
    }
    for (const one of this.shown) this.paintEntity(pen, one);
    Object.assign(pen, { strokeStyle: "#fff3b0b0", lineWidth: 1 });
    pen.beginPath();
    for (const one of this.shown) {
      const target = entities.get(one.target);
      if (!target) continue;
      pen.moveTo(...this.pixel(one.x, one.y));
      pen.lineTo(...this.pixel(target.x, target.y));
    }
    pen.stroke();
  }

  paintEntity(pen, one) {
    const [x, y] = this.pixel(one.x, one.y);
    const [across, down] = [one.width, one.height].map((tiles) => Math.max((tiles * this.scale) / 2, 1.6));
    const chosen = one.id === this.unit;
    pen.beginPath();
    if (one.shape === "box") pen.rect(x - across, y - down, 2 * across, 2 * down);
    else if (one.shape === "disc") pen.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
    else for (const [dx, dy] of [[-1, 0], [0, -1], [1, 0], [0, 1], [-1, 0]]) pen.lineTo(x + dx * across, y + dy * down);
    pen.globalAlpha = one.progress < 0 ? 1 : 0.35 + 0.5 * one.progress;
    Object.assign(pen, { strokeStyle: chosen ? "#fff" : "#101010", lineWidth: chosen ? 2.5 : 1 });
    pen.fillStyle = one.owner < 0 ? one.colour : colourOf(one.owner);
    pen.fill();
    if (across > 2.5 || chosen) pen.stroke();
    pen.globalAlpha = 1;
    if (one.heading >= 0) {
      const turn = (one.heading * Math.PI) / 180;
      pen.strokeStyle = "#fff";
      pen.beginPath();
      pen.moveTo(x, y);
      pen.lineTo(x + (across + 2) * Math.cos(turn), y + (across + 2) * Math.sin(turn));
      pen.stroke();
    }
    if (one.owner >= 0 && one.health < 1 && across > 3) {
      pen.fillStyle = one.health < 0.35 ? "#ff6a5e" : "#7dff6a";
      pen.fillRect(x - across, y - down - 3, 2 * across * one.health, 2);
    }
    if (across >= 13 && down >= 8 && (one.owner >= 0 || one.shape !== "box")) {
      Object.assign(pen, { fillStyle: "#101010", textAlign: "center", textBaseline: "middle" });
      const lines = down >= 12 ? one.kind.split(/ (?=\S*$)/) : [one.kind];
      lines.forEach((line, at) => pen.fillText(line, x, y + 11 * at - 5.5 * (lines.length - 1), 2 * across - 3));
    }
  }

  paintDrawings(pen) {
    const [last, latest] = [placeOf(this.drawingTimes, this.seconds), new Map()];
    Object.assign(pen, { textAlign: "left", textBaseline: "bottom", lineWidth: 1.5 });
    for (let at = last; at >= 0 && at > last - MAX_DRAWINGS; at--) {
      const [seconds, key, kind, text, colour, numbers] = this.drawings[at];
      if (seconds < this.seconds - DRAWING_SECONDS) break;
      if ((latest.get(key) ?? seconds) !== seconds) continue;
      latest.set(key, seconds);
      pen.strokeStyle = pen.fillStyle = "#e6e8ee";
      pen.strokeStyle = pen.fillStyle = colour; // which is ignored if it is no colour
      const [x, y] = this.pixel(...numbers.slice(0, 2));
      pen.beginPath();
      if (kind === "line") for (const end of [[x, y], this.pixel(...numbers.slice(2))]) pen.lineTo(...end);
      else pen.arc(x, y, kind === "circle" ? Math.abs(numbers[2]) * this.scale : 3, 0, 2 * Math.PI);
      if (kind === "point") pen.fill();
      pen.stroke();
      pen.fillText(text, x + 7, y - 4);
    }
  }

  showArmies(entities) {
    const lines = match.names.map((_, player) => {
      const counts = new Map();
      for (const one of entities) {
        if (one.owner === player && one.counts) counts.set(one.kind, (counts.get(one.kind) ?? 0) + 1);
      }
      return [...counts].sort((a, b) => b[1] - a[1]).map(([kind, count]) => `${kind}\u00a0×${count}`).join(", ");
    });
    if (String(lines) === this.armies) return;
    this.armies = String(lines);
    const rows = lines.map((title, player) => Object.assign(make("p", "", swatch(player), title || "no units"), { title }));
    byId("armies").replaceChildren(...rows);
  }
}
