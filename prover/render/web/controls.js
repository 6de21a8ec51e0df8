// The game's buttons and forms.

// From the page's JSON, in which numbers are text.
function readGame(game) {
  const peg = ([place, weight]) => (
    { place: place.map(Fraction.read), weight: Fraction.read(weight) }
  );
  const solution = game.solution.map(([title, kind, taken, put]) => (
    { title, kind, taken: taken.map(peg), put: put && peg(put) }
  ));
  return { ...game, solution, start: lettered(game.pegs.map(peg), []) };
}

// Each move of the solution in the words of its form.
function instructions(game) {
  const boards = [game.start];
  return game.solution.map((move) => {
    const [first, second] = move.taken.map(
      ({ place, weight }) => `${weight.size} from ${pegAt(boards.at(-1), place).name}`,
    );
    boards.push(after(boards, move));
    if (move.kind === "holder") return `${move.title}: take ${first} and ${second}. Join.`;
    if (move.kind === "length") return `${move.title}: take ${first}. Remove.`;
    const factor = move.taken[0].weight.over(move.put.weight);
    return `${move.title}: take ${first}, and multiply its place by ${factor}. Push.`;
  });
}

// A menu of the pegs that fit it, and a field for the amount to take from the chosen one.
class Slot {
  constructor(form, menu, amount, fits) {
    this.form = form;
    this.menu = form.elements[menu];
    this.amount = form.elements[amount];
    this.fits = fits;
    this.reset([]);
  }

  get peg() { return this.pegs.find((peg) => peg.name === this.menu.value); }
  get taken() { return portion(this.peg, this.amount.value); }
  get isBlank() { return !this.peg && !this.isTyped; }

  reset(board) {
    this.pegs = board.filter(this.fits);
    const options = this.pegs.map((peg) => new Option(peg.name));
    this.menu.replaceChildren(new Option("peg", ""), ...options);
    this.isTyped = false;
    this.choose(null);
  }

  choose(peg) {
    this.menu.value = peg?.name ?? "";
    this.suggestAmount();
  }

  // The whole weight is only a suggestion, which never replaces what the player typed.
  suggestAmount() {
    if (!this.isTyped) this.amount.value = this.peg?.weight.size ?? "";
  }

  edited({ target, type }) {
    if (target === this.amount && type === "input") this.isTyped = target.value.trim() !== "";
    if (target === this.menu) this.suggestAmount();
  }
}

// The section in which one of the games is played. It has a form for each kind of move.
class Table {
  constructor(games) {
    const [joining, pushing, removing] = ["holder", "monotonicity", "length"].map(byId);
    this.first = new Slot(joining, "first", "firstAmount", isPositive);
    this.second = new Slot(joining, "second", "secondAmount", isPositive);
    this.pushed = new Slot(pushing, "peg", "amount", (peg) => !isPositive(peg));
    this.spare = new Slot(removing, "peg", "amount", isSpare);
    this.slots = [this.first, this.second, this.pushed, this.spare];
    this.moves = new Map([
      [joining, () => holder(this.first.taken, this.second.taken)],
      [pushing, () => monotonicity(this.pushed.taken, pushing.elements.factor.value)],
      [removing, () => offOrigin(this.spare.taken)],
    ]);
    this.listen(games);
    this.start(games[0]);
  }

  get board() { return this.boards.at(-1); }

  slotsOf(form) { return this.slots.filter((slot) => slot.form === form); }

  listen(games) {
    for (const form of this.moves.keys()) {
      form.oninput = form.onchange = (event) => {
        for (const slot of this.slotsOf(form)) slot.edited(event);
        this.preview(form);
      };
      form.onsubmit = (event) => {
        event.preventDefault();
        this.play(form);
      };
    }
    byId("undo").onclick = () => this.undo();
    const restart = () => this.start(games[byId("game").selectedIndex]);
    byId("restart").onclick = byId("game").onchange = restart;
    addEventListener("resize", () => this.preview(this.activeForm));
  }

  start(game) {
    this.game = game;
    this.boards = [game.start];
    byId("stake").textContent = game.name || "the claim";
    byId("axes").textContent = `Powers of ${game.axes.join(", ")}`;
    this.pushed.form.hidden = game.expectations;
    const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
    byId("solution").querySelector("ul").replaceChildren(...instructions(game).map(item));
    this.refresh("");
  }

  play(form) {
    const isAttempt = !this.slotsOf(form).every((slot) => slot.isBlank);
    const move = this.preview(form, isAttempt);
    if (move) {
      this.boards.push(after(this.boards, move));
      this.refresh(`Move ${this.boards.length - 1} is made.`);
    } else if (isAttempt) {
      revealAnswer(form);
    }
  }

  undo() {
    if (this.boards.length === 1) {
      this.refresh("There is no move to take back.");
    } else {
      this.boards.pop();
      this.refresh("The last move is taken back.");
    }
  }

  // A tap fills the first free slot that fits the peg. With both full, it starts a new pair.
  tap(peg) {
    const { first, second, pushed, spare } = this;
    if (!isPositive(peg)) {
      pushed.choose(peg);
    } else if (first.peg && !second.peg && first.peg !== peg) {
      second.choose(peg);
    } else {
      if (first.peg || second.peg === peg) second.choose(null);
      first.choose(peg);
    }
    if (isSpare(peg)) spare.choose(peg);
    const { form } = isPositive(peg) ? first : pushed;
    if (this.preview(form)) revealAnswer(form);
  }

  // Says what the form's move would do, or why it can't be made, and returns it or null.
  // The other forms fall silent, and without a form they all do.
  preview(form, isAttempt = false) {
    this.activeForm = form;
    for (const each of this.moves.keys()) answer(each, "");
    let move = null;
    try {
      if (form) move = this.moves.get(form)();
      if (move?.put) answer(form, `That puts ${move.put.weight} at ${where(move.put.place)}.`);
    } catch (error) {
      const lead = isAttempt ? "That is not a legal move. " : "";
      answer(form, lead + error.message, isAttempt);
    }
    const chosen = this.slotsOf(form).map((slot) => slot.peg);
    const onTap = (peg) => this.tap(peg);
    draw(byId("board"), this.game, this.board, { chosen, landing: move?.put?.place, onTap });
    return move;
  }

  // Every form is left blank, so that a second click has no move to make.
  refresh(message) {
    byId("pegs").replaceChildren();
    for (const peg of this.board) {
      const row = byId("pegs").insertRow();
      const cells = [peg.name, peg.weight, where(peg.place)];
      for (const text of cells) row.insertCell().textContent = text;
    }
    for (const slot of this.slots) slot.reset(this.board);
    // Once shown it stays, or a second click on its button would land on Undo.
    this.spare.form.hidden = this.game.expectations || !this.boards.flat().some(isSpare);
    const count = this.boards.length - 1;
    const won = `You won in ${count} move${count === 1 ? "" : "s"}.`;
    byId("status").textContent = this.board.length ? message : won;
    this.preview(null);
  }
}

function answer(form, text, isRefusal = false) {
  const output = form.querySelector("output");
  output.textContent = text;
  output.classList.toggle("refused", isRefusal);
}

// On a phone, what a form says may lie below the screen's edge.
function revealAnswer(form) {
  form.querySelector("output").scrollIntoView({ block: "nearest" });
}

function setUpGames(games) {
  byId("game").replaceChildren(...games.map(({ name }) => new Option(name || "The claim")));
  byId("choice").hidden = games.length < 2;
  // The board is drawn to its size on the screen, so it must show first.
  byId("play").hidden = false;
  new Table(games);
}

setUpGames(JSON.parse(byId("games").textContent).map(readGame));
