"""The page in a real browser: nothing is cut off on a phone, and the game plays as typed."""

import itertools
import os
import random
import re
from pathlib import Path

import pytest
from conftest import program
from deciding import decided
from generators import case, won_board
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from prover import bound, prove, referee, solve

EQ_1_3 = case("eq-1-3")["statement"]
FIVE_PEGS = "sum(x^2)*sum(x^3)*sum(x^4) <= sum(x)^(3/2)*sum(x^5)^(3/2)"
PAGES = {
    "three factors": ["sum(x*y*z)^3 <= sum(x^3)*sum(y^3)*sum(z^3)"],
    "a plane": [EQ_1_3],
    "five pegs on a line": [FIVE_PEGS],
    "arrows": ["entropy(p) >= entropy(p, 2)/2"],
    "a graph of steps": ["abs(norm(x) - norm(y)) <= norm(x - y)", "x real", "y real"],
    "cases": ["sum(x^p) <= sum(x)^p", "p >= 1"],
    "a lemma": ["sum(log(1 + x)) <= sum(x)"],
    "an induction": ["1 + sum(x) <= prod(1 + x)"],
    "expectations": ["E(X*Y)^2 <= E(X^2)*E(Y^2)"],
    "a long number": [f"sum(x^2) <= {7**70}*sum(x)^2"],
    "a long fraction": [f"sum(x^2) <= {7**40}/{6**40}*sum(x)^2"],
    "a long number in an exponent": [f"sum(x^{7**70}) <= sum(x)^{7**70}"],
    "a long repair": [case("peg-just-off-the-line")["statement"]],
    "a long exponent": ["norm(x, p + q + r + p*q + q*r + r*p + 1) <= norm(x, 1)", "p, q, r > 0"],
    "a family": [case("example-1-14-tiny")["statement"]],
    "a counterexample": ["sum(x*y*z) <= sum(x^3)", "x real", "y real", "z real"],
}
# What sticks out of the screen or scrolls, and the size in pixels of the smallest label.
MEASURE = """
const shown = [...document.querySelectorAll("body *")].filter((x) => x.getClientRects().length);
const edge = document.documentElement.clientWidth;
const scrolls = (x) =>
  getComputedStyle(x).overflowX === "auto" && x.scrollWidth > x.clientWidth + 1;
const cut = shown.filter((x) => x.getBoundingClientRect().right > edge + 1 || scrolls(x));
const scales = shown.filter((x) => x.matches("figure text")).map((x) => x.getScreenCTM().a);
return [cut.map((x) => x.textContent.slice(0, 60)), 12 * Math.min(2, ...scales)];
"""


def twelve_pegs():
    rng = random.Random(3)
    return next(rows for rows in iter(lambda: won_board(rng, 4, 2), None) if len(rows) == 12)


class Reader:
    """What a person can do with a page, and see on it."""

    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def open(self, text, name="page.html", width=320, height=600):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        (self.folder / name).write_text(text, encoding="utf-8")
        self.driver.get((self.folder / name).as_uri())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).text

    def press(self, selector):
        self.find(selector).send_keys(Keys.ENTER)

    def fill(self, form, **fields):
        """By keyboard, in the order given. Returns what the form then says."""
        for name, value in fields.items():
            field = self.find(f"#{form} [name={name}]")
            if field.tag_name == "input":
                field.send_keys(Keys.CONTROL, "a", Keys.NULL, value)
            else:
                Select(field).select_by_visible_text(value)
        return self.text(f"#{form} output")

    def play(self, form, **fields):
        self.fill(form, **fields)
        self.press(f"#{form} button")
        return self.text("#status")

    def assert_fits(self):
        self.driver.execute_script(
            "document.querySelectorAll('figure').forEach((x) => (x.hidden = false));"
            "document.querySelectorAll('details').forEach((x) => (x.open = true));"
        )
        cut, label = self.driver.execute_script(MEASURE)
        assert cut == [] and label >= 9.5


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in ["--headless", "--disable-gpu", "--no-first-run", *quiet]:
        options.add_argument(flag)
    if as_root:
        options.add_argument("--no-sandbox")
    # So Back loads the page anew, as it does once a browser has dropped it from memory.
    options.add_argument("--disable-features=BackForwardCache")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def reader(browser, tmp_path):
    yield Reader(browser, tmp_path)
    assert browser.get_log("browser") == []


@pytest.fixture
def player(reader):
    """At Eq. 1.3: A is 2 at (2, -2/3), B 3/2 at (0, 2/3), C -1 at (2, -1/3), D -2 at (1, 0)."""
    reader.open(decided(EQ_1_3).html())
    return reader


@pytest.mark.parametrize("kind", PAGES)
def test_nothing_is_cut_off_at_320_pixels(kind, reader):
    reader.open(decided(*PAGES[kind]).html())
    reader.assert_fits()


@pytest.mark.parametrize("width", [320, 700])
def test_a_crowded_board_fits(width, reader):
    reader.open(prove(twelve_pegs()).html(), width=width)
    reader.assert_fits()


def test_an_undecided_claim_fits(reader):
    result = prove("sum(sin(x)*cos(y)^3*tanh(x*y)) <= 9*sum(arctan(x*y))", timeout=0.01)
    reader.open(result.html())
    assert "undecided" in reader.text("h1")
    reader.assert_fits()


def test_what_a_notebook_shows_fits_with_no_style_of_ours(reader):
    answers = [
        solve("sum(x*y)^3 <= n^a * sum(x^3)^b * sum(y^3)^c", "a, b, c"),
        bound("sum(x^2*y)", using=["sum(x^3)", "sum(y^3)"]),
        decided(EQ_1_3),
    ]
    opening = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=320">'
    reader.open(opening + "".join(answer._repr_html_() for answer in answers))
    reader.assert_fits()


def test_a_review_fits(reader):
    paper = Path(__file__).parents[3] / "examples" / "paper.tex"
    reader.open(referee(paper, assume=["eps <= 1"], cache=False).html())
    reader.assert_fits()


def test_what_can_not_be_broken_says_that_it_scrolls(reader):
    reader.open(prove(f"norm(x, {7**70}) <= norm(x, 1)").html())
    sign = "return getComputedStyle(document.querySelector('.scrolls'), '::before').content"
    assert "Scroll sideways" in reader.driver.execute_script(sign)
    assert reader.driver.execute_script("return document.documentElement.scrollWidth") <= 320


@pytest.mark.parametrize("name", ["eq-1-3", "example-1-14-zero", "example-1-14-tiny", "twelve"])
def test_no_label_overlaps_another(name, reader):
    result = prove(twelve_pegs()) if name == "twelve" else decided(case(name)["statement"])
    reader.open(result.svg(), "board.svg", width=1300)
    script = "return [...document.querySelectorAll('text')].map(x => x.getBoundingClientRect())"
    boxes = reader.driver.execute_script(script)
    assert len(boxes) > 10
    for a, b in itertools.combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) < 1


def test_a_reader_steps_through_eq_1_3_and_wins_it_another_way(player):
    assert player.find("#legend").rect["y"] < player.find("#frames").rect["y"]
    for caption in ("Step 1. Hölder", "Step 2. Monotonicity", "Step 3. Hölder", "is won"):
        assert caption in player.text("#frames")
        player.press("#next")
    assert "Move 1" in player.play("monotonicity", peg="D", amount="1")
    assert "(1/2, 0)" in player.text("#pegs")
    player.press("#undo")
    assert "(1/2, 0)" not in player.text("#pegs")
    player.play("monotonicity", peg="C", factor="2/3")
    player.play("holder", first="A", second="B", firstAmount="1", secondAmount="0.5")
    assert player.play("holder", first="A", second="B") == "You won in 3 moves."


def test_an_amount_stays_as_typed_when_a_peg_is_chosen(player):
    said = player.fill("holder", firstAmount="1", first="A", secondAmount="1/2", second="B")
    assert said == "That puts 3/2 at (4/3, -2/9)."


def test_amounts_are_read_as_meant_or_refused(player):
    player.fill("holder", first="A", second="B", secondAmount="1")
    for typed, said in [
        ("1 1/2", "puts 5/2"),
        ("0,5", "puts 3/2"),
        (" 1 / 4", "puts 5/4"),
        ("-1", "without a minus sign"),
        ("1 1", "Type a number"),
        ("1,000", "Type a number"),
        ("1/0", "Type a number"),
        ("3", "at most 2 from A"),
    ]:
        assert said in player.fill("holder", firstAmount=typed)


def test_an_error_goes_when_it_is_corrected(player):
    assert player.play("monotonicity", peg="C", factor="2") == ""
    assert "not a legal move" in player.text("#play")
    player.fill("monotonicity", factor="1/2")
    assert "not a legal move" not in player.text("#play")


def test_a_refusal_below_the_screen_comes_into_view(player):
    player.fill("monotonicity", peg="C", factor="2")
    button = player.find("#monotonicity button")
    player.driver.execute_script("arguments[0].scrollIntoView({block: 'end'})", button)
    button.click()
    bottom = "return document.querySelector('.refused').getBoundingClientRect().bottom"
    assert player.driver.execute_script(bottom + " - innerHeight") < 1


def test_a_double_click_makes_one_move(player):
    player.fill("monotonicity", peg="D", amount="1")
    button = player.find("#monotonicity button")
    player.driver.execute_script("arguments[0].scrollIntoView({block: 'end'})", button)
    ActionChains(player.driver, duration=0).double_click(button).perform()
    assert player.text("#status") == "Move 1 is made."
    assert "not a legal move" not in player.text("#play")


def test_after_back_the_menus_agree_with_the_board(player):
    player.play("monotonicity", peg="D", amount="1")
    player.fill("monotonicity", peg="C", amount="1/3")
    player.open("<title>Elsewhere</title>", "other.html")
    player.driver.back()
    assert len(player.text("#pegs").splitlines()) == 4
    fields = (player.find(f"#monotonicity [name={x}]") for x in ("peg", "amount"))
    assert [x.get_attribute("value") for x in fields] == ["", ""]


def test_the_board_stays_in_view_and_a_tap_beside_a_peg_chooses_it(player):
    player.driver.execute_script("document.getElementById('undo').scrollIntoView({block: 'end'})")
    box = player.driver.execute_script("return board.getBoundingClientRect()")
    assert box["top"] >= 0 and box["bottom"] < 300
    assert player.find("#board circle").rect["width"] >= 24
    for name in "BA":
        peg = player.driver.find_element(By.XPATH, f"//*[@class='letter'][.='{name}']")
        pointer = ActionChains(player.driver, duration=0)
        pointer.move_to_element_with_offset(peg, -21, 0).click().perform()
    assert player.text("#holder output") == "That puts 7/2 at (8/7, -2/21)."


@pytest.mark.parametrize(
    "statement",
    [EQ_1_3, "sum(x*y*z) <= sum(x)*sum(y)*sum(z)", "1 <= sum(x^(7/12345))*sum(1/x)^(7/12345)"],
)
def test_the_solution_wins_when_it_is_typed_in(statement, reader):
    reader.open(decided(statement).html())
    reader.press("#solution summary")
    for line in reader.text("#solution ul").splitlines():
        (amount, peg), *others = re.findall(r"([\d/]+) from ([A-Z])", line)
        if line.endswith("Join."):
            ((more, other),) = others
            reader.play("holder", firstAmount=amount, first=peg, secondAmount=more, second=other)
        elif factor := re.search(r"by ([\d/]+)\. Push", line):
            reader.play("monotonicity", amount=amount, peg=peg, factor=factor[1])
        else:
            reader.play("length", amount=amount, peg=peg)
    assert reader.text("#status").startswith("You won")
