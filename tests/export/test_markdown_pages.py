"""reel-demo makes the pictures that a Markdown page names."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from tools import BIN, DEADLINE, eventually, gif_frames, is_running, refusal, run


def page(text, name="docs/page.md"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def rows(path):
    return re.findall(r"<text[^>]*>(.*?)</text>", Path(path).read_text())


def made():
    return sorted(str(path) for path in Path().rglob("*") if path.suffix in (".svg", ".png", ".gif"))


def test_a_picture_is_made_checked_and_left_alone():
    Path("version").write_text("one\n")
    name = page('# Ship\n\n![`cat version`](img/a%20b.svg#only-dark "A <title>") ![`echo same`](../b.png)\n')
    run("demo", name)
    assert made() == ["b.png", "docs/img/a b.svg"]
    assert rows("docs/img/a b.svg")[-2:] == ["$ cat version", "one"] and "A &lt;title" in Path(made()[1]).read_text()
    before = [os.stat(path).st_ino for path in made()]
    assert run("demo", name).err.count("unchanged") == 2 and [os.stat(path).st_ino for path in made()] == before
    assert run("demo", name, "--check-content").err == ""
    Path("version").write_text("two\n")
    assert run("demo", name, "--check-content", status=1).err.splitlines() == [
        "reel-demo: docs/page.md, line 3: docs/img/a b.svg is out of date: its cells, their styles or its look differ",
        "  row 1   - one", "  row 1   + two"]


def test_comments_apply_to_the_next_picture():
    name = page("""<!-- reel
set theme dracula
env WHO=you
-->

![`echo $WHO`](a.svg)
![`echo $WHO.`](b.svg)

<!-- reel
set size 30x4
run 'seq 9'
screenshot --command last
-->
![Counting](c.svg)

<!-- reel set size 30x4 -->
![`echo typed`](d.gif)
""".replace("\n", "\r\n"))
    assert run("demo", name).out == ""
    assert rows("docs/a.svg")[1] == "you" and "#282a36" in Path("docs/a.svg").read_text()
    assert rows("docs/b.svg")[1] == "." and "#282a36" not in Path("docs/b.svg").read_text()
    assert rows("docs/c.svg") == ["$ seq 9", *"123456789"] and len(list(gif_frames("docs/d.gif"))) > 8


def test_one_failure_names_its_line_and_spoils_no_other():
    name = page("![`echo a`](a.svg)\n\n![`nosuchcmd`](b.svg)\n\n<!-- reel\n\nfrobnicate\n-->\n![`true`](c.svg)\n\n"
                "![`false`](d.gif)\n\n![`echo b`](a.svg)\n![`echo a`](./a.svg)\n![`true`](page.md)\n![`true`](z.svg)")
    errors = [line for line in run("demo", "-q", name, status=2).err.splitlines() if line.startswith("reel-demo")]
    assert sorted(int(re.search(r"page.md, line (\d+)", line)[1]) for line in errors) == [3, 7, 11, 13, 15]
    assert made() == ["docs/a.svg", "docs/z.svg"] and rows("docs/a.svg")[1] == "a"
    assert "nosuchcmd: command not found" in run("demo", page("![`nosuchcmd`](b.svg)"), status=1).err


@pytest.mark.parametrize("text, warns", [
    ("```\n![`touch ran`](a.svg)\n```", False), ("    ![`touch ran`](a.svg)", False),
    ("`` ![`touch ran`](a.svg) ``", False), ("![touch ran](a.svg)", False), ("![See `touch ran`](a.svg)", False),
    ("<!--\n![`touch ran`](a.svg)\n-->", False), ("<!-- RICH-CODEX skip: true -->\n![`touch ran`](a.svg)", False),
    ("![`touch ran`](https://example.com/a.svg)", True), ("![`touch ran`](../../a.svg)", True),
    ("![`touch ran`](/tmp/a.svg)", True), ("![`touch ran`](out/a.svg)", True), ("![`touch ran`](link.svg)", True),
    ("<div>\n![`touch ran`](a.svg)\n</div>", True),
])
def test_pictures_that_are_not_made(text, warns):
    name = page(text)
    Path("docs/out").symlink_to("/tmp")
    Path("docs/link.svg").symlink_to("/tmp/nothing-here.svg")
    assert ("is not made" in run("demo", name).err) == warns and not Path("ran").exists()


def test_notes_and_tabs_of_mkdocs_are_no_code():
    run("demo", page('!!! note "Hm"\n\n    === "Tab"\n\n        ![`true`](a.svg){ width=9 }\n\n'
                     "            ![`true`](code.svg)\n"))
    assert made() == ["docs/a.svg"]


def test_dry_run_lists_the_commands():
    name = page("![`touch ran`](a.svg)\n\n<!-- reel\nrun 'touch ran'\n-->\n![Clip](b.gif)")
    assert run("demo", name, "--dry-run").out == ("docs/page.md, line 1: docs/a.svg\n    $ touch ran\n"
                                                  "docs/page.md, line 6: docs/b.gif\n    run 'touch ran'\n")
    assert not Path("ran").exists() and made() == [] and "-o goes with" in refusal("demo", name, "-o", "a.gif")


def test_comments_of_rich_codex():
    name = page("<!-- RICH-CODEX\nworking_dir: docs\nhide_command: true\nterminal_width: 50\nhead: 1\n"
                "extra_env:\n  A: it's\n-->\n![`basename $PWD; stty size; echo $A`](a.svg)\n\n"
                "<!-- RICH-CODEX {terminal_width: 50} -->\n![A plain picture](b.svg)\n")
    assert "line 1: of this RICH-CODEX comment, these are not followed: head" in run("demo", name).err
    assert rows("docs/a.svg") == ["docs", "24 50", "it's"] and made() == ["docs/a.svg"]


def test_pictures_are_made_side_by_side():
    meet = "touch {0}; until [ -e {1} ]; do sleep 0.05; done"
    run("demo", page(f"![`{meet.format('x', 'y')}`](a.svg)\n![`{meet.format('y', 'x')}`](b.svg)"))
    assert len(made()) == 2


def test_an_interruption_ends_every_command():
    Path("tmp").mkdir()
    name = page("![`echo $$ >a; sleep 600`](a.svg)\n![`echo $$ >b; sleep 600`](b.svg)")
    process = subprocess.Popen([BIN / "reel-demo", name], env=os.environ | {"TMPDIR": "tmp"})
    pids = [eventually(lambda: Path(name).exists() and Path(name).read_text().strip()) for name in "ab"]
    process.send_signal(signal.SIGINT)
    assert process.wait(DEADLINE) == 130 and not any(map(is_running, pids)) and list(Path("tmp").iterdir()) == []
