// The board that is being played. One unit is one pixel, so a peg is as large on every screen.

const PEG_RADIUS = 13;
// A tap counts for the nearest peg, if that is no further than this.
const REACH = 32;
const MARGIN = 34;
// With more pegs than this, only the table gives their places.
const MOST_PLACES = 5;
const LABEL_HEIGHT = 16;
// From the middle of a line of text down to its baseline.
const BASELINE = 5;
// Between two labels, and between a peg and the ring where a move lands.
const GAP = 4;
// The distances from a peg's centre at which its label is tried.
const LABEL_REACHES = [14, 20, 26, 32, 38];
// Half the length of the mark at the origin of a number line.
const TICK = 18;
// A label on a slant could be taken for that of the next peg, so only an axis may have one.
const SIDES = [[0, -1], [0, 1], [1, 0], [-1, 0]];
const SLANTS = [[-1, 1], [-1, -1], [1, 0], [1, 1]];

const where = (place) => (place.length === 1 ? `${place}` : `(${place.join(", ")})`);

function shape(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Returns a function from a place to its point in the picture.
// Every move stays within the hull of the first pegs and the origin, so the view never changes.
function projection(game, { width, height }) {
  const shares = game.plane.map((k) => {
    const values = [0, ...game.start.map((peg) => peg.place[k].rough)];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (place) => ((place[k]?.rough ?? 0) - low) / (high - low || 1);
  });
  return (place) => [
    MARGIN + (width - 2 * MARGIN) * (shares[0]?.(place) ?? 0.5),
    height - MARGIN - (height - 2 * MARGIN) * (shares[1]?.(place) ?? 0.5),
  ];
}

// A box is {x, y, width, height}, where x and y are those of its centre.
const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
const liesIn = ({ x, y, width, height }, size) =>
  Math.min(x, size.width - x) >= width / 2 && Math.min(y, size.height - y) >= height / 2;

// Writes labels where they cover no peg and no earlier label.
class Labels {
  constructor(svg, centres) {
    this.svg = svg;
    this.size = svg.getBoundingClientRect();
    this.taken = centres.map(([x, y]) => ({ x, y, width: 2 * PEG_RADIUS, height: 2 * PEG_RADIUS }));
  }

  // The first of the texts that has room near the point. If none has, the table must do.
  add(texts, look, point, sides = SIDES) {
    for (const text of texts) {
      const label = shape(this.svg, "text", { class: look }, text);
      const box = this.freeBox(point, label.getComputedTextLength() + GAP, sides);
      if (box) {
        label.setAttribute("x", box.x);
        label.setAttribute("y", box.y + BASELINE);
        this.taken.push(box);
        return;
      }
      label.remove();
    }
  }

  freeBox([x, y], width, sides) {
    const boxes = LABEL_REACHES.flatMap((reach) => sides.map(([across, down]) => ({
      x: x + across * (reach + width / 2),
      y: y + down * (reach + LABEL_HEIGHT / 2),
      width,
      height: LABEL_HEIGHT,
    })));
    return boxes.find((box) => liesIn(box, this.size) && !this.taken.some((x) => overlap(box, x)));
  }
}

// `chosen` are the pegs that the forms name, and `landing` is where their move would put weight.
function draw(svg, game, board, { chosen, landing, onTap }) {
  svg.replaceChildren();
  svg.style.display = game.plane ? "" : "none";
  if (!game.plane) return;
  const isLine = game.plane.length < 2;
  svg.classList.toggle("line", isLine);
  const size = svg.getBoundingClientRect();
  const at = projection(game, size);
  const [x, y] = at([]);
  const [top, bottom] = isLine ? [y - TICK, y + TICK] : [0, size.height];
  shape(svg, "path", { class: "axis", d: `M0 ${y}H${size.width} M${x} ${top}V${bottom}` });
  const labels = new Labels(svg, board.map((peg) => at(peg.place)));
  for (const peg of board) {
    const [cx, cy] = at(peg.place);
    const ink = isPositive(peg) ? "positive" : "negative";
    const look = chosen.includes(peg) ? `${ink} chosen` : ink;
    shape(svg, "circle", { class: look, cx, cy, r: PEG_RADIUS });
    shape(svg, "text", { class: "letter", x: cx, y: cy + BASELINE }, peg.name);
    const weight = isPositive(peg) ? `+${peg.weight}` : `${peg.weight}`;
    const inFull = `${weight} at ${where(peg.place)}`;
    labels.add(board.length <= MOST_PLACES ? [inFull, weight] : [weight], ink, [cx, cy]);
  }
  const ends = [[size.width, y], [x, LABEL_HEIGHT]];
  for (const [axis, k] of game.plane.entries()) {
    labels.add([`power of ${game.axes[k]}`], "faint", ends[axis], SLANTS);
  }
  if (landing) {
    const [cx, cy] = at(landing);
    shape(svg, "circle", { class: "landing", cx, cy, r: PEG_RADIUS + GAP });
  }
  svg.onclick = ({ clientX, clientY }) => {
    const corner = svg.getBoundingClientRect();
    const peg = pegNear(board, at, [clientX - corner.left, clientY - corner.top]);
    if (peg) onTap(peg);
  };
}

// The nearest peg to the point, if one is within reach.
function pegNear(board, at, [x, y]) {
  const distance = (peg) => {
    const [u, v] = at(peg.place);
    return Math.hypot(u - x, v - y);
  };
  return board.filter((peg) => distance(peg) <= REACH).sort((a, b) => distance(a) - distance(b))[0];
}
