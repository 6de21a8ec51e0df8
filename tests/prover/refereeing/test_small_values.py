from prover import check
from prover.refereeing.deciding.small_values import small_counterexample

DISTANCE = ["k length", "p distribution", "u uniform", "alpha^2 == k * norm(p - u, 2)^2"]


def test_a_name_that_is_given_by_its_square_is_computed():
    found = small_counterexample("alpha <= 1/2", DISTANCE, seconds=30)
    assert found.verdict == "refuted"
    assert not check(found.to_json())


def test_a_root_that_breaks_the_sign_of_its_name_is_no_counterexample():
    assert small_counterexample("x <= 0", ["x real", "x <= 0", "x^2 == y"], seconds=30) is None


def test_one_point_does_not_refute_a_hidden_constant():
    assert small_counterexample("2*x <~ x", ["x scalar"], seconds=30) is None
