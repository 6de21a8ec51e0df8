"""Draw the proof of Eq. 1.3: the README's picture, a page to play on, and a LaTeX document."""

from pathlib import Path

from prover import prove

result = prove("sum(x^2*y^(-2/3))^2 * sum(x^2*y^(-1/3))^-1 * sum(x)^-2 * sum(y^(2/3))^(3/2) >= 1")
for ending, text in ("svg", result.svg()), ("html", result.html()), ("tex", result.tex()):
    Path(f"eq-1-3.{ending}").write_text(text + "\n", encoding="utf-8")
    print(f"wrote eq-1-3.{ending}")
