// Exact fractions, and how a player may type them.

const MIXED = /^(?<sign>[+-]?)(?<whole>\d+)\s+(?<above>\d+)\/(?<below>0*[1-9]\d*)$/;
const DECIMAL = /^(?<sign>[+-]?)(?<whole>\d*)(?:[.,](?<decimals>\d*))?(?:\/(?<divisor>\d+))?$/;
const THOUSANDS = /[1-9]\d*,\d{3}$/;

const magnitude = (whole) => (whole < 0n ? -whole : whole);

function gcd(a, b) {
  while (b) [a, b] = [b, a % b];
  return magnitude(a);
}

// In lowest terms, with the sign in `above`. Both parts are BigInts.
class Fraction {
  constructor(above, below = 1n) {
    const common = below < 0n ? -gcd(above, below) : gcd(above, below);
    this.above = above / common;
    this.below = below / common;
  }

  // Reads 2, 0.5, 0,5, 2/3 and 1 1/2. Refuses what could mean something else, such as 1,000.
  static read(text) {
    const tidy = text.trim().replace("\u2212", "-").replace(/\s*\/\s*/, "/");
    const mixed = MIXED.exec(tidy)?.groups;
    if (mixed) {
      const [whole, above, below] = [mixed.whole, mixed.above, mixed.below].map(BigInt);
      const size = new Fraction(whole * below + above, below);
      return mixed.sign === "-" ? size.negated : size;
    }
    const { sign, whole = "", decimals = "", divisor = "1" } = DECIMAL.exec(tidy)?.groups ?? {};
    const digits = whole + decimals;
    if (!digits || BigInt(divisor) === 0n || THOUSANDS.test(tidy)) {
      const typed = tidy ? `, not "${tidy}"` : "";
      throw new RangeError(`Type a number such as 1 or 2/3${typed}.`);
    }
    return new Fraction(BigInt(sign + digits), BigInt(divisor) * 10n ** BigInt(decimals.length));
  }

  plus(x) {
    return new Fraction(this.above * x.below + x.above * this.below, this.below * x.below);
  }
  minus(x) { return this.plus(x.negated); }
  times(x) { return new Fraction(this.above * x.above, this.below * x.below); }
  over(x) { return new Fraction(this.above * x.below, this.below * x.above); }
  get negated() { return new Fraction(-this.above, this.below); }
  get size() { return this.sign < 0 ? this.negated : this; }
  get sign() { return Number(this.above > 0n) - Number(this.above < 0n); }
  // For drawing. Its parts alone may be too large for a float.
  get rough() { return Number((this.above * 10n ** 9n) / this.below) / 1e9; }
  toString() { return this.below === 1n ? `${this.above}` : `${this.above}/${this.below}`; }
}

const ONE = new Fraction(1n);
