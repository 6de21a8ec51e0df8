// The rules of the peg game, in exact fractions.

class Fraction {
  constructor(above, below = 1n) {
    let [a, b] = [above < 0n ? -above : above, below < 0n ? -below : below];
    while (b) [a, b] = [b, a % b];
    const common = below < 0n ? -a : a;
    this.above = above / common;
    this.below = below / common;
  }

  static read(text) {
    const parts = /^([+-]?)(\d*)(?:[.,](\d+))?(?:\/(\d+))?$/.exec(text.replace(/\s/g, ""));
    const [, sign, whole = "", decimals = "", divisor = "1"] = parts ?? [];
    if (!(whole + decimals) || !BigInt(divisor)) {
      throw new RangeError(`Expected a number such as 1 or 2/3, not "${text}".`);
    }
    const below = BigInt(divisor) * 10n ** BigInt(decimals.length);
    return new Fraction(BigInt(sign + whole + decimals), below);
  }

  plus(x) { return new Fraction(this.above * x.below + x.above * this.below, this.below * x.below); }
  minus(x) { return this.plus(x.negated); }
  times(x) { return new Fraction(this.above * x.above, this.below * x.below); }
  over(x) { return new Fraction(this.above * x.below, this.below * x.above); }
  get negated() { return new Fraction(-this.above, this.below); }
  get size() { return this.sign < 0 ? this.negated : this; }
  get sign() { return Number(this.above > 0n) - Number(this.above < 0n); }
  get rough() { return Number((this.above * 10n ** 9n) / this.below) / 1e9; }
  toString() { return this.below === 1n ? `${this.above}` : `${this.above}/${this.below}`; }
}

const ONE = new Fraction(1n);

// A board is a list of pegs {place, weight}. A move is {taken: pegs, put: a peg or null}.

function amountOf(peg, text, kind) {
  if (!peg) throw new RangeError(`There is no ${kind} peg to take from.`);
  const amount = Fraction.read(text).size;
  if (!amount.sign || amount.minus(peg.weight.size).sign > 0) {
    throw new RangeError(`The amount must be above 0 and at most ${peg.weight.size}.`);
  }
  return { place: peg.place, weight: peg.weight.sign < 0 ? amount.negated : amount };
}

function holder(firstPeg, firstAmount, secondPeg, secondAmount) {
  const a = amountOf(firstPeg, firstAmount, "positive");
  const b = amountOf(secondPeg, secondAmount, "positive");
  if (firstPeg === secondPeg) throw new RangeError("Choose two different pegs.");
  const weight = a.weight.plus(b.weight);
  const mean = (x, k) => x.times(a.weight).plus(b.place[k].times(b.weight)).over(weight);
  return { taken: [a, b], put: { place: a.place.map(mean), weight } };
}

function monotonicity(peg, amount, factorText) {
  const taken = amountOf(peg, amount, "negative");
  const factor = Fraction.read(factorText);
  if (factor.sign <= 0 || factor.minus(ONE).sign >= 0) {
    throw new RangeError("The factor must be above 0 and below 1.");
  }
  const place = taken.place.map((x) => x.times(factor));
  return { taken: [taken], put: { place, weight: taken.weight.over(factor) } };
}

function atOrigin(board) {
  return board.find((peg) => peg.weight.sign > 0 && peg.place.every((x) => !x.sign));
}

function length(board, amount) {
  return { taken: [amountOf(atOrigin(board), amount, "positive")], put: null };
}

function after(board, move) {
  const removed = move.taken.map((peg) => ({ place: peg.place, weight: peg.weight.negated }));
  const pegs = new Map();
  for (const peg of [...board, ...removed, ...(move.put ? [move.put] : [])]) {
    const there = pegs.get(`${peg.place}`);
    pegs.set(`${peg.place}`, { ...peg, weight: there ? there.weight.plus(peg.weight) : peg.weight });
  }
  return [...pegs.values()].filter((peg) => peg.weight.sign);
}
