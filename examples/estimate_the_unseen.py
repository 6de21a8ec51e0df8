"""How many words did Shakespeare know? (Efron and Thisted, 1976.)"""

from pathlib import Path

from estimators import Sample, plot, unseen

canon = Sample.read(Path(__file__).parent / "data" / "shakespeare.fof.csv")
spectrum = unseen(canon)
for times in (2, 10, 100):
    words = spectrum.distinct(times * canon.n)
    low, high = words.interval()
    print(f"{times:3} canons would use {words:,.0f} different words ({low:,.0f} to {high:,.0f})")
plot(spectrum).savefig("shakespeare.png")
