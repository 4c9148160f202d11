"""What earlier releases stored still opens whole."""

import json
import shutil

import pytest
from tools import ROOT, colors, json_lines, replay_json, run, screen, snap


@pytest.fixture(params=sorted((ROOT / "tests/data/released").iterdir()), ids=lambda path: path.name)
def release(request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    return request.param


def assert_holds(new, old):
    """Later releases may add fields."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value)
    elif isinstance(old, list):
        for new_item, old_item in zip(new, old, strict=True):
            assert_holds(new_item, old_item)
    else:
        assert new == old


@pytest.mark.parametrize("file, view", [("screen.json", []), ("info.json", ["--info"]), ("events.jsonl", ["--events"])])
def test_the_store_reads_as_it_did(release, file, view):
    assert_holds(replay_json("greet", *view), json_lines((release / file).read_text()))


def test_the_script_runs(release):
    run("record", "--headless", "--name", "again", "--size", "40x6", "--script", "script.reel", "--", "sh", "greet.sh",
        status=3)
    assert_holds(screen("again")["lines"], json.loads((release / "screen.json").read_text())["lines"])


def test_the_theme_colours_a_picture(release):
    assert colors(snap("greet", "--theme", "theme.json")) >= {(0x10, 0x10, 0x20), (0xD0, 0xD0, 0xD0)}
