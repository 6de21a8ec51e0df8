// The board that is being played.

function shape(parent, tag, attributes) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

// Every move stays within the hull of the first pegs and the origin, so the view never changes.
function projection(game, height) {
  const shares = game.plane.map((k) => {
    const values = [0, ...game.start.map((peg) => peg.place[k].rough)];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (place) => ((place[k]?.rough ?? 0) - low) / (high - low || 1);
  });
  return (place) => [
    45 + 310 * (shares[0]?.(place) ?? 0.5),
    height - 40 - (height - 80) * (shares[1]?.(place) ?? 0.5),
  ];
}

function placeLabel(text, [x, y], taken) {
  const width = text.getComputedTextLength() + 4;
  for (let reach = 9; reach < 150; reach += 8) {
    for (const [across, down] of [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, 1]]) {
      const box = [x + across * (reach + width / 2), y + down * (reach + 8), width, 16];
      const clear = ([u, v, w, h]) =>
        Math.abs(box[0] - u) > (width + w) / 2 || Math.abs(box[1] - v) > (16 + h) / 2;
      if (box[0] > width / 2 && box[0] < 400 - width / 2 && box[1] > 8 && taken.every(clear)) {
        text.setAttribute("x", box[0]);
        text.setAttribute("y", box[1] + 4);
        return taken.push(box);
      }
    }
  }
  return text.remove();
}

function draw(svg, game, board, { nameOf, landing, choose }) {
  svg.replaceChildren();
  svg.style.display = game.plane ? "" : "none";
  if (!game.plane) return;
  const height = game.plane.length === 2 ? 300 : 130;
  svg.setAttribute("viewBox", `0 0 400 ${height}`);
  const at = projection(game, height);
  const [x, y] = at([]);
  shape(svg, "path", { class: "axis", d: `M5 ${y}H395` });
  shape(svg, "path", { class: "axis", d: height > 130 ? `M${x} 5V295` : `M${x} ${y - 5}v10` });
  const taken = board.map((peg) => [...at(peg.place), 14, 14]);
  for (const peg of board) {
    const [cx, cy] = at(peg.place);
    const ink = peg.weight.sign > 0 ? "positive" : "negative";
    shape(svg, "circle", { class: ink, cx, cy, r: 7 }).onclick = () => choose(peg);
    const text = shape(svg, "text", { class: ink });
    text.textContent = `${nameOf(peg)}: ${peg.weight}`;
    placeLabel(text, [cx, cy], taken);
  }
  if (landing) {
    const [cx, cy] = at(landing);
    shape(svg, "circle", { class: "landing", cx, cy, r: 11 });
  }
}
