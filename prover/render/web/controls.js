// The buttons and forms.

const byId = (id) => document.getElementById(id);

function setUpStepper() {
  const frames = [...byId("frames").children];
  let shown = 0;
  function show(index) {
    shown = Math.max(0, Math.min(frames.length - 1, index));
    frames.forEach((frame, k) => (frame.hidden = k !== shown));
    byId("position").textContent = `${shown + 1} of ${frames.length}`;
  }
  byId("previous").onclick = () => show(shown - 1);
  byId("next").onclick = () => show(shown + 1);
  byId("stepper").onkeydown = ({ key }) => show(shown + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0));
  byId("stepper").hidden = frames.length < 2;
  show(0);
}

function setUpGame(games) {
  const forms = Object.fromEntries(["holder", "monotonicity", "length"].map((id) => [id, byId(id)]));
  const { first, firstAmount, second, secondAmount } = forms.holder.elements;
  const { peg, amount, factor } = forms.monotonicity.elements;
  const spare = forms.length.elements.amount;
  let game, history, names;

  const board = () => history.at(-1);
  const where = (place) => (place.length === 1 ? `${place}` : `(${place.join(", ")})`);
  const chosen = (select) => board().find((x) => nameOf(x) === select.value);
  const moves = {
    holder: () => holder(chosen(first), firstAmount.value, chosen(second), secondAmount.value),
    monotonicity: () => monotonicity(chosen(peg), amount.value, factor.value),
    length: () => length(board(), spare.value),
  };

  function nameOf({ place }) {
    const round = Math.floor(names.size / 26) || "";
    const next = String.fromCharCode(65 + (names.size % 26)) + round;
    return names.get(`${place}`) ?? names.set(`${place}`, next).get(`${place}`);
  }

  // A click on a peg puts it in the form that fits its sign.
  function choose(clicked) {
    const positive = clicked.weight.sign > 0;
    if (positive && first.value !== nameOf(clicked)) second.value = first.value;
    (positive ? first : peg).value = nameOf(clicked);
    fillAmounts();
    preview(positive ? "holder" : "monotonicity");
  }

  function fillAmounts(only) {
    for (const [select, input] of [[first, firstAmount], [second, secondAmount], [peg, amount]]) {
      if (!only || only === select) input.value = chosen(select)?.weight.size ?? "";
    }
  }

  function preview(kind) {
    let put = null;
    const output = forms[kind].querySelector("output");
    try {
      ({ put } = moves[kind]());
      output.textContent = put ? `That puts ${put.weight} at ${where(put.place)}.` : "";
    } catch (error) {
      output.textContent = error.message;
    }
    draw(byId("board"), game, board(), { nameOf, choose, landing: put?.place });
  }

  function refresh(message) {
    byId("pegs").replaceChildren();
    for (const x of board()) {
      const row = byId("pegs").insertRow();
      for (const text of [nameOf(x), x.weight, where(x.place)]) row.insertCell().textContent = text;
    }
    for (const [select, sign, index] of [[first, 1, 0], [second, 1, 1], [peg, -1, 0]]) {
      const fitting = board().filter((x) => x.weight.sign === sign);
      select.replaceChildren(...fitting.map((x) => new Option(nameOf(x))));
      select.selectedIndex = Math.min(index, fitting.length - 1);
    }
    fillAmounts();
    spare.value = atOrigin(board())?.weight ?? "";
    forms.monotonicity.hidden = game.expectations;
    forms.length.hidden = game.expectations || !atOrigin(board());
    for (const form of Object.values(forms)) form.querySelector("output").textContent = "";
    const count = history.length - 1;
    const won = `You won in ${count} move${count === 1 ? "" : "s"}.`;
    byId("status").textContent = board().length ? message : won;
    draw(byId("board"), game, board(), { nameOf, choose });
  }

  function start() {
    game = games[byId("game").selectedIndex];
    [history, names] = [[game.start], new Map()];
    byId("axes").textContent = `Place: the powers of ${game.axes.join(", ")}`;
    const lines = game.solution.length ? game.solution : ["There is none: see the counterexample."];
    const items = lines.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
    byId("solution").querySelector("ol").replaceChildren(...items);
    refresh("");
  }

  for (const [kind, form] of Object.entries(forms)) {
    form.oninput = ({ target }) => {
      fillAmounts(target);
      preview(kind);
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      try {
        history.push(after(board(), moves[kind]()));
        refresh(`Move ${history.length - 1} is made.`);
      } catch (error) {
        byId("status").textContent = `That is not a legal move. ${error.message}`;
      }
    };
  }
  byId("undo").onclick = () => {
    const undone = history.length > 1 && history.pop();
    refresh(undone ? "The last move is taken back." : "There is no move to take back.");
  };
  byId("restart").onclick = byId("game").onchange = start;
  byId("game").replaceChildren(...games.map(({ name }) => new Option(name)));
  byId("choice").hidden = games.length < 2;
  byId("play").hidden = false;
  start();
}

const games = JSON.parse(byId("games").textContent);
for (const game of games) {
  game.start = game.pegs.map(([place, weight]) => ({
    place: place.map(Fraction.read),
    weight: Fraction.read(weight),
  }));
}
setUpStepper();
if (games.length) setUpGame(games);
