"""A report and an embed in real use: links to lines, copying, Back, phones, hosts and other browsers."""

import subprocess
from pathlib import Path

import pytest
from browser import clipboard, listed, marked, picture_of, report, rests_at, serious_faults, shown
from other_browsers import CONTROL, ENTER
from recordings import shell_cast
from tools import cast, colors, eventually, run, share_unlike, snap

LISTING = "".join(f"entry {n}\n" if n % 100 else "same\n" for n in range(1, 301))
ERROR = "src/a/long/path/to/order.c:41:7: error: 'total' undeclared (first use in this function)"
OUTPUT = f"\nfirst\n\n{'wraps ' * 20}here\n{LISTING}no newline"
LONG_LINE = "make " + "target " * 9 + "all"


def long_session():
    return shell_cast(("make", f"{ERROR}\n{LISTING}", 2, 1), (LONG_LINE, OUTPUT, 0, 1), size=(40, 10))


def copied(page, *keys):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('')")
    for key in keys:
        page.keyboard.press(key)
    return eventually(lambda: clipboard(page))


def test_it_opens_on_a_cause_that_scrolled_away_within_its_write(visit):
    page = report(visit, long_session())
    assert marked(page) == ERROR and "entry 1\n" in shown(page)
    assert page.locator(".tr-output [aria-current]").inner_text().endswith(ERROR)


def test_each_hit_leads_to_its_line_and_back_and_reload_restore_it(visit):
    page = report(visit, long_session())
    page.keyboard.press("/")
    page.keyboard.type("same")
    for key, after in [("Enter", "entry 101"), ("Enter", "entry 201"), ("ArrowDown", ""), ("ArrowUp", "entry 201")]:
        page.keyboard.press(key)
        eventually(lambda: f"same\n{after}" in shown(page) + "\n" and ("entry 299" in shown(page)) == (not after))
        assert marked(page) == "same"
    page.reload()
    eventually(lambda: "same\nentry 201" in shown(page))
    assert page.get_by_role("searchbox").input_value() == "same" and len(listed(page, "Hits")) == 6
    page.go_back()
    eventually(lambda: "entry 299\nsame" in shown(page))
    page.get_by_role("searchbox").press("Escape")
    page.keyboard.press("Home")
    rests_at(page, 0)


def test_a_line_that_was_overwritten_within_its_write_is_shown_too(visit):
    page = report(visit, cast("a\r\n50% done\r\x1b[Kall done\r\n", "b"))
    page.get_by_role("searchbox").fill("50%")
    page.keyboard.press("Enter")
    assert marked(page) == "50% done"


def test_a_word_that_is_typed_in_an_editor_is_one_hit(visit):
    keys = [f"\x1b[1;{n + 1}H{key}\x1b[6;30H1,{n + 2}" for n, key in enumerate("needle in hay")]
    page = report(visit, cast("\x1b[?1049h", *keys), moment="#t=0:09")
    rests_at(page, 9)
    page.get_by_role("searchbox").fill("needle")
    assert listed(page, "Hits") == ["0:13 needle in hay"]


def test_copying_is_exact(visit):
    page = report(visit, long_session(), moment="#t=12")
    listed(page, "Output of the command")
    assert copied(page, "c") == LONG_LINE and copied(page, "o") == OUTPUT
    assert copied(page, "w").startswith(ERROR) and f"Status 2: `make`\n\n```\n{ERROR}\n" in copied(page, "m")
    output = page.get_by_role("group", name="Output of the command")
    output.focus()
    assert copied(page, "Control+a", "Control+c") == OUTPUT
    page.evaluate("navigator.clipboard.writeText('')")
    page.evaluate("getSelection().removeAllRanges()")
    page.wait_for_function("new Promise(done => setTimeout(done, 50, true))")
    output.evaluate("list => (getSelection().selectAllChildren(list), document.execCommand('copy'))")
    assert eventually(lambda: clipboard(page)) == OUTPUT
    output.evaluate("list => list.scrollTop = 0")
    output.get_by_text("first").dblclick()
    output.evaluate("list => list.scrollTop = list.scrollHeight")
    output.get_by_text("no newline").wait_for()
    output.get_by_text("no newline").evaluate("line => getSelection().extend(line.firstChild, 2)")
    assert copied(page, "Control+c") == OUTPUT[1:-len(" newline")]


def test_the_screen_is_copied_without_breaks_of_its_own(visit):
    page = report(visit, cast(f"a\r\n\r\n{LONG_LINE}\r\nb"))
    page.locator(".tr-stage pre").evaluate("screen => getSelection().selectAllChildren(screen)")
    assert copied(page, "Control+c").rstrip("\n") == f"a\n\n{LONG_LINE}\nb"


def test_every_failure_can_be_reached_and_the_panel_follows(visit):
    shell_cast(*((f"job{n}", f"a.c:{n}: error: fault {'abcdefghi'[n]}\n", 1, 1) for n in range(9)))
    page = report(visit, "in.cast")
    assert page.locator(".tr-findings li").count() == 9
    for n in (0, 5):
        page.locator(".tr-findings li", has_text=f"job{n}").get_by_text("error: fault").click()
        eventually(lambda: marked(page).startswith(f"a.c:{n}:"))
        eventually(lambda: f"job{n}" in page.locator(".tr-commands [aria-current]").inner_text())


def test_a_log_opens_at_its_cause_under_its_name_and_a_good_run_shows_what_is_new(visit):
    Path("nightly.log").write_text(f"{LISTING}{ERROR}\n{LISTING}make: *** [all] Error 1\n")
    Path("good.log").write_text(LISTING)
    page = report(visit, "nightly.log", "--good", "good.log")
    assert page.title() == "nightly.log" and marked(page) == ERROR
    assert page.locator(".tr-tag").first.inner_text().startswith("New") and "good.log" in page.inner_text("header")


@pytest.mark.parametrize("width, scheme", [(390, "light"), (1400, "dark")])
def test_nothing_is_cut_off_or_inaccessible(visit, width, scheme):
    run("export", long_session(), "-o", "run.html")
    page = visit("run.html", viewport={"width": width, "height": 800}, color_scheme=scheme)
    listed(page, "Output of the command")
    assert page.locator("html, .tr-findings code, .tr-list, .tr-text").evaluate_all(
        "all => all.every(box => box.scrollWidth <= box.clientWidth + 1)")
    assert serious_faults(page) == []


HOSTILE = "<style>* {color: white !important; letter-spacing: 9px} pre, button, span {background: white !important}" \
          "pre, svg {display: none}</style>"


def embed(*options):
    return run("export", cast("\x1b[4mone *a* _b_", "\r\n\r\ntwo"), "--player-only", *options, "--format", "html",
               "-o", "-").out


def test_an_embed_is_sealed_and_survives_markdown(visit):
    text = embed("--window", "--title", "Mine")
    Path("plain.html").write_text(f"<!doctype html><p>Docs</p>{text}")
    Path("hostile.html").write_text("<!doctype html>" + HOSTILE + subprocess.run(
        ["cmark", "--unsafe"], input=f"Docs\n\n{text}\nMore", text=True, capture_output=True, check=True).stdout)
    plain, hostile = (picture_of(visit(name).locator(".tr-player")) for name in ("plain.html", "hostile.html"))
    assert share_unlike(plain, hostile) == 0 and (255, 95, 87) in colors(plain)


def test_an_embed_in_a_frame_has_no_white_around_it_and_can_fill_the_screen(visit):
    Path("embed.html").write_text(embed())
    Path("docs.html").write_text("<body style='color-scheme: dark; background: #222'>"
                                 "<iframe src=embed.html width=600 height=400 style=border:0></iframe>")
    page = visit("docs.html")
    page.frame_locator("iframe").locator(".tr-player").wait_for()
    assert max(map(sum, colors(picture_of(page.locator("iframe")).crop((0, 300, 600, 400))))) < 200
    page = visit("embed.html")
    page.get_by_role("button", name="Full screen").click()
    eventually(lambda: page.locator(".tr-stage pre").bounding_box()["width"] > 1200)


def test_right_to_left_text_stands_as_in_a_picture(visit):
    cast("\x1b[?25la \x1b[41mאבג\x1b[m, \x1b[42mדה\x1b[m \x1b[44m12\x1b[m \x1b[45mו\x1b[m z")

    def order(picture, y):
        row = [picture.getpixel((x, y)) for x in range(picture.width)]
        return [color for color in dict.fromkeys(row) if row.count(color) >= 5]
    page = report(visit, "in.cast")
    assert order(picture_of(page.locator(".tr-stage .tr-row").first), 1) == order(snap("in.cast"), 0)
    assert shown(page) == "a אבג, דה 12 ו z"


def test_the_report_in_other_engines(other_engine):
    text_of = "[...document.querySelectorAll('{}')].map(row => row.textContent.trimEnd()).join('\\n')".format
    run("export", long_session(), "-o", "run.html")
    other_engine.open("run.html")
    assert other_engine.wait_for(text_of(".tr-marked")).startswith(ERROR[:39])
    for key in ["/", *"entry 150", ENTER]:
        other_engine.press(key)
    other_engine.wait_for(text_of(".tr-marked") + " === 'entry 150'")
    other_engine.open("run.html#t=12")
    other_engine.wait_for(text_of(".tr-line") + ".endsWith('no newline')")
    other_engine.evaluate("document.querySelector('.tr-output').focus()")
    other_engine.press("c")
    other_engine.wait_for("!!document.querySelector('[data-result]')")
    assert other_engine.clipboard() == LONG_LINE
    other_engine.evaluate("document.querySelector('.tr-output').focus()")
    other_engine.press(CONTROL, "a")
    other_engine.press(CONTROL, "c")
    eventually(lambda: other_engine.clipboard() == OUTPUT)

    Path("embed.html").write_text(embed("--autoplay"))
    other_engine.open("embed.html")
    shadow = "document.querySelector('div').shadowRoot"
    other_engine.wait_for(f"{shadow}.querySelector('.tr-player')?.dataset.time === '1'")
    assert other_engine.evaluate(f"getComputedStyle({shadow}.querySelector('.tr-row > *')).textDecorationLine") == (
        "underline")
