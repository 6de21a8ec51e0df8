"""Check a tester of your own: chi-squared with a floor of 1/n on its weights."""

from estimators import analyze

FAR = ["sum(p) <= 1", "norm(Delta, 1) <= 1"]
ENOUGH_DRAWS = "m >= 100 * sqrt(n) / norm(Delta, 1)^2"

without_floor = analyze("((X - m*p)^2 - X) / p", assume=[ENOUGH_DRAWS, *FAR])
print(without_floor.reason)
if without_floor.failure:
    print(without_floor.failure.result)

with_floor = analyze("((X - m*p)^2 - X) / (p + 1/n)", assume=[ENOUGH_DRAWS, *FAR])
print(with_floor)
