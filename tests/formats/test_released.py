"""What earlier releases stored still opens whole."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image
from tools import ROOT, colors, ctl, gif_frames, json_lines, replay, replay_json, run, screen, snap

RELEASES = sorted((ROOT / "tests/released").iterdir())
# As docs/changelog.md says, a plain run now counts as one command, and its errors are its causes.
CHANGED = {"commandCount", "failedCount", "failedCommands", "slowestCommands", "firstError", "lastError"}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    return request.param


def assert_holds(new, old):
    """Later releases may add fields."""
    if isinstance(old, dict):
        for key in old.keys() - CHANGED:
            assert_holds(new[key], old[key])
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


# The first release had no configuration, demos or adapters.
since_0_2 = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name, indirect=True)


@since_0_2
def test_the_configuration_answers_and_sets_the_look(release):
    Path("config/ttyreel").mkdir(parents=True)
    shutil.copy("config.json", "config/ttyreel")
    run("record", "--auto", "--name", "auto", "--", "sh", "-c", "printf 'name? '; read -r name; echo hello $name")
    assert "hello rule" in replay("auto") and (0x28, 0x2A, 0x36) in colors(snap("auto"))


@since_0_2
def test_the_demo_shows_the_same(release):
    run("demo", "demo.reel")
    assert replay("demo.cast") == (release / "demo.txt").read_text()
    assert (0x10, 0x10, 0x20) in colors(Image.open("demo.png").convert("RGB")) and len(list(gif_frames("demo.gif"))) > 5


@since_0_2
def test_the_adapter_and_its_logged_states(release):
    assert_holds(replay_json("greet", "--states"), json_lines((release / "states.jsonl").read_text()))
    run("record", "-d", "--name", "s", "--adapter", "adapter.lua", "--", "sh", "greet.sh")
    ctl("wait", "s", "--state", "asking")
    assert "hello Ada" in ctl("do", "s", "answer", "Ada", "--settle")
