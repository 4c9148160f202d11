"""Today's tools, recorded as they fail: the first five lines are what one would paste into a ticket."""

import pytest
from tools import ROOT, replay, replay_json

RECORDINGS = ROOT / "tests/data/causes"

# Its message, its kind, and its place or None.
ANSWERS = {
    "apt": ("E: Unable to locate package shop-tools", "dependency", None),
    "asan": ("AddressSanitizer: heap-buffer-overflow", "crash", "cart.c:4"),
    "assert": ("Assertion `n > 1' failed", "crash", "cart.c:6"),
    "cargo-build": ("error[E0308]: mismatched types", "compile", "src/main.rs:3"),
    "cargo-panic": ("index out of bounds", "crash", "src/main.rs:3"),
    "cargo-test": ("assertion `left == right` failed", "test", "src/lib.rs:4"),
    "clang-ninja": ("no matching member function", "compile", "cart.cpp:5"),
    "clang-template": ("invalid operands to binary expression", "compile", "cart.cpp:6"),
    "cmake": ('By not providing "FindLedger.cmake"', "compile", "CMakeLists.txt:3"),
    "curl": ("returned error: 503", "network", None),
    "diff": ("--- prices.txt", "other", None),
    "eslint": ("'total' is not defined", "lint", "cart.js:2"),
    "full-disk": ("No space left on device", "resource", None),
    "gcc-header": ("unknown type name", "compile", "src/money.h:1"),
    "gcc-link": ("undefined reference to `charge'", "link", "src/main.c:2"),
    "gcc-make": ("‘acct_balance’ undeclared", "compile", "src/ledger.c:5"),
    "gcc-template": ("no match for ‘operator<’", "compile", "cart.cpp:6"),
    "git-diff": ("diff --git a/prices.txt", "other", None),
    "git-merge": ("Merge conflict in f", "other", None),
    "git-push": ("'origin' does not appear to be a git repository", "other", None),
    "go-build": ("undefined: foo", "compile", "main.go:4"),
    "go-panic": ("assignment to entry in nil map", "crash", "main.go:4"),
    "go-test": ("total = 2, want 3", "test", "cart_test.go:5"),
    "gradle": ("java.lang.AssertionError", "test", "CartTest.java:4"),
    "java": ("IllegalStateException: bad price", "exception", "App.java:4"),
    "javac": ("cannot find symbol", "compile", "Cart.java:3"),
    "jest": ("Received: 2", "test", "cart.test.js:2"),
    "kill": ("SIGKILL", "crash", None),
    "make-target": ("No rule to make target 'deploy'", "other", None),
    "maven-compile": ("cannot find symbol", "compile", "Cart.java:3"),
    "maven-test": ("expected:<3> but was:<2>", "test", "CartTest.java:4"),
    "mocha": ("Expected values to be strictly equal", "test", "test/cart.js:3"),
    "mypy": ("Incompatible return value type", "compile", "cart.py:2"),
    "node": ("Cannot read properties of undefined", "exception", "app.js:2"),
    "node-module": ("Cannot find module 'left-cart'", "dependency", "app.js:1"),
    "node-tap": ("Expected values to be strictly equal", "test", "cart.test.js:3"),
    "npm-eresolve": ("unable to resolve dependency tree", "dependency", None),
    "pip": ("Could not find a version that satisfies", "dependency", None),
    "pytest": ("assert 2 == 3", "test", "test_cart.py:10"),
    "python-chained": ("RuntimeError: the price list is unreadable", "exception", "app.py:8"),
    "rake": ("undefined method `total'", "exception", "Rakefile:2"),
    "python-group": ("ValueError: no price for tea", "exception", "cart.py:5"),
    "retry": ("price of item 31 is missing", "other", None),
    "rspec": ("expect(2).to eq(3)", "test", "cart_spec.rb:3"),
    "segfault": ("segmentation fault", "crash", None),
    "segfault-script": ("Segmentation fault      ./shop", "crash", None),
    "node-test": ("AssertionError [ERR_ASSERTION]: 2 == 3", "test", "cart.test.js:3"),
    "prove": ("Failed test 'total'", "test", "cart.t:2"),
    "shellcheck": ("Double quote to prevent globbing", "lint", "deploy.sh:2"),
    "tsc": ("error TS2322", "compile", "cart.ts:1"),
    "ubsan": ("signed integer overflow", "crash", "cart.c:3"),
    "unittest": ("invalid literal for int()", "test", "test_cart.py:9"),
    "unknown-tool": ("part 5 is wider than its slot", "other", None),
    "vitest": ("expected 2 to be 3", "test", "cart.test.js:3"),
}


def causes(name, *args):
    return replay_json(RECORDINGS / f"{name}.cast", "--why", *args)


@pytest.mark.parametrize("name", sorted(path.stem for path in RECORDINGS.glob("*.cast")))
def test_the_message_and_its_place_come_first(name):
    message, kind, place = ANSWERS[name]
    top = "\n".join(replay(RECORDINGS / f"{name}.cast", "--why").splitlines()[:5])
    cause = causes(name)[0]
    assert message in top and cause["kind"] == kind
    assert message in cause["headline"] or cause["headline"] == "● total"
    assert cause["sure"] == (name not in ("retry", "unknown-tool", "diff", "git-diff"))
    if place:
        assert f"{cause['file']}:{cause['line']}".endswith(place) and place.split(":")[0] in top
    if "SIG" not in cause["headline"]:
        assert message[:20] in replay(RECORDINGS / f"{name}.cast", "--at", "why").replace("\n", "")


@pytest.mark.parametrize("name, tests", [
    ("pytest", ["test_total", "test_load"]), ("unittest", ["test_load", "test_total"]), ("jest", ["total", "tax"]),
    ("cargo-test", ["adds", "parses"]), ("go-test", ["TestTotal", "TestTax"]),
    ("node-test", ["total", "tax"]), ("prove", ["total", "tax"]),
    ("vitest", ["cart.test.js > total", "cart.test.js > tax"])])
def test_each_failed_test_is_listed_once(name, tests):
    assert [cause["test"] for cause in causes(name)] == tests


@pytest.mark.parametrize("name", ["diff", "git-diff"])
def test_a_diff_is_one_cause_and_is_shown_whole(name):
    (cause,) = causes(name)
    assert cause["lines"] == replay(RECORDINGS / f"{name}.cast", "--transcript").splitlines()


def test_each_exception_of_a_group_is_a_cause():
    assert [cause["line"] for cause in causes("python-group")] == [5, 9]


def test_a_test_that_is_printed_twice_is_shown_once():
    assert replay(RECORDINGS / "node-test.cast", "--why").count("no rate") == 1


@pytest.mark.parametrize("name, count", [("gcc-header", 6), ("gcc-make", 2), ("tsc", 2)])
def test_errors_that_follow_from_one_are_folded(name, count):
    assert [cause["count"] for cause in causes(name)] == [count]
    assert not any("warning" in line or "make:" in line for line in causes(name)[0]["lines"])
