// The rules of the peg game. An illegal move throws a RangeError that tells the player why.
//
// A board is a list of pegs {name, place, weight}. A move is {taken: pegs, put: a peg or null}.

const pegAt = (board, place) => board.find((peg) => `${peg.place}` === `${place}`);
const isPositive = (peg) => peg.weight.sign > 0;
const isSpare = (peg) => isPositive(peg) && peg.place.every((x) => !x.sign);

// The peg with only so much of its weight as the text says.
function portion(peg, text) {
  if (!peg) throw new RangeError("Choose a peg.");
  const amount = Fraction.read(text);
  if (amount.sign < 0) throw new RangeError("Type the amount without a minus sign.");
  if (!amount.sign || amount.minus(peg.weight.size).sign > 0) {
    throw new RangeError(`Take more than 0 and at most ${peg.weight.size} from ${peg.name}.`);
  }
  return { ...peg, weight: peg.weight.sign < 0 ? amount.negated : amount };
}

// Two positive weights join at their weighted mean.
function holder(a, b) {
  if (a.name === b.name) throw new RangeError("Choose two different pegs.");
  const weight = a.weight.plus(b.weight);
  const mean = (x, k) => x.times(a.weight).plus(b.place[k].times(b.weight)).over(weight);
  return { taken: [a, b], put: { place: a.place.map(mean), weight } };
}

// A negative weight moves toward the origin by the factor, and is divided by it.
function monotonicity(taken, factorText) {
  const factor = Fraction.read(factorText);
  if (factor.sign <= 0 || factor.minus(ONE).sign >= 0) {
    throw new RangeError("The factor must be above 0 and below 1.");
  }
  const place = taken.place.map((x) => x.times(factor));
  return { taken: [taken], put: { place, weight: taken.weight.over(factor) } };
}

// Positive weight leaves the origin, as the length is at least 1.
const offOrigin = (taken) => ({ taken: [taken], put: null });

// A to Z, then A1 to Z1, and so on.
function nameOf(count) {
  const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const round = Math.floor(count / letters.length);
  return letters[count % letters.length] + (round ? round : "");
}

// A place keeps the name that it had on an earlier board. A new place gets the next name.
function lettered(pegs, boards) {
  const names = new Map(boards.flat().map(({ place, name }) => [`${place}`, name]));
  return pegs.map((peg) => {
    if (!names.has(`${peg.place}`)) names.set(`${peg.place}`, nameOf(names.size));
    return { ...peg, name: names.get(`${peg.place}`) };
  });
}

// The board that the move makes of the last of the boards so far.
function after(boards, move) {
  const removed = move.taken.map((peg) => ({ place: peg.place, weight: peg.weight.negated }));
  const pegs = new Map();
  for (const peg of [...boards.at(-1), ...removed, ...(move.put ? [move.put] : [])]) {
    const there = pegs.get(`${peg.place}`);
    const weight = there ? there.weight.plus(peg.weight) : peg.weight;
    pegs.set(`${peg.place}`, { ...peg, weight });
  }
  return lettered([...pegs.values()].filter((peg) => peg.weight.sign), boards);
}
