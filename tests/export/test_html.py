"""A run as one HTML file, and a screen as a fragment."""

import json
import random
import re
from pathlib import Path

import pytest
from browser import go_to, listed, page_text, picture_of, report, rests_at, rows, shown
from recordings import four_commands, shell_cast, sixel
from sessions import session
from tools import REAL, TOKEN, cast, colors, ctl, events_of, eventually, refusal, replay, run

MARKUP = "</script></style></title><img src=x onerror=alert(1)><!--'\"&amp;"


def link(target, text):
    return f"\x1b]8;;{target}\x1b\\{text}\x1b]8;;\x1b\\"


def assert_screens_agree(page, recording, moments):
    for moment in moments:
        go_to(page, moment)
        assert shown(page) == replay(recording, "--at", moment).rstrip("\n"), moment


@pytest.mark.parametrize("recording", REAL, ids=lambda path: path.stem)
def test_screens_are_those_of_replay(visit, recording):
    times = sorted({event[0] for event in events_of(recording)})
    moments = random.Random(1).sample(times, min(len(times), 12))
    moments += [round(times[-1] * 0.37, 3), times[-1]]
    assert_screens_agree(report(visit, recording, "--no-redact-secrets"), recording, moments)


def test_a_long_run_is_whole_across_its_chunks(visit):
    name = cast(*[(i / 100, "".join(f"line {i}.{j} {i * j * 7919:x}\r\n" for j in range(20))) for i in range(3000)])
    page = report(visit, name)
    assert page.locator("script[type]").count() > 3
    assert_screens_agree(page, name, [0, 29.99, 7.77, 15.005, 0.01, 22.5])
    page.get_by_role("searchbox").fill("line 1234.3 ")
    assert len(listed(page, "Hits")) == 1
    page.keyboard.press("Enter")
    rests_at(page, 12.34)
    page.get_by_role("tab", name="Transcript").click()
    page.get_by_role("group", name="Transcript").get_by_text("line 1234.19 ").wait_for()
    assert page.locator(".tr-item").count() < 500


def test_it_opens_on_what_failed_and_asks_for_nothing(visit):
    page = report(visit, four_commands())
    assert "2 of 4 commands failed" in page.locator(".tr-outcome").inner_text()
    findings = [" ".join(text.split()) for text in page.locator(".tr-findings a").all_inner_texts()]
    assert findings == ["Status 1 test 0:29", "Guess 2 failed 0:21",
                        "Status 2 make 0:04", "Cause a.c:1: error: no 0:01"]
    assert shown(page).endswith("case 39\n2 failed")
    assert page.locator(".tr-span").count() == 4 and page.locator(".tr-span.tr-bad").count() == 2
    page.locator(".tr-findings a", has_text="Status 2").click()
    rests_at(page, 4)
    assert [address for address in page.requested if not address.startswith("data:")] == [page.url.split("#")[0]]


def test_commands_lead_to_their_moment_and_output(visit):
    page = report(visit, four_commands())
    commands = listed(page, "Commands")
    assert len(commands) == 4 and re.fullmatch(r"0:01 make 3\S* ?s status 2", commands[0])
    page.get_by_role("group", name="Commands").get_by_text("make").click()
    rests_at(page, 4)
    assert listed(page, "Output of the command") == ["0:01 cc a.c", "0:01 a.c:1: error: no"]
    page.wait_for_url("**#t=4")
    rests_at(visit("run.html#t=11"), 11)


def test_a_link_is_followed_though_the_page_then_notes_its_old_moment(visit):
    page = report(visit, four_commands(), moment="#t=4")
    page.evaluate("() => { location.hash = 't=11'; history.replaceState(null, '', '#t=4'); }")
    rests_at(page, 11)


def test_search_finds_what_was_overwritten(visit):
    page = report(visit, cast("first\r\n", "50% (a+b)", "\r\x1b[Kdone\r\n", "\x1b[?1049hIn The Editor", "\x1b[?1049l"))
    page.keyboard.press("/")
    for wanted, moment in [("(a+b)", 1), ("in the editor", 3)]:
        page.get_by_role("searchbox").fill(wanted)
        page.locator("mark", has_text=wanted).click()
        rests_at(page, moment)
    page.get_by_role("searchbox").fill("never")
    page.get_by_text("No lines").wait_for()


def test_keys(visit):
    page = report(visit, cast("a", "b", (7, "m", "here"), (12, "c"), (20, "d")), moment="#t=0")
    for key, moment in [(".", 1), (".", 12), ("ArrowLeft", 7), ("End", 20), ("[", 7), ("Home", 0), ("]", 7),
                        ("ArrowRight", 12), (",", 11.999999)]:
        page.keyboard.press(key)
        rests_at(page, moment)
    assert shown(page) == "ab"
    page.keyboard.press("+")
    assert page.get_by_role("combobox").input_value() == "2"


def test_playing_skips_silences_unless_told_not_to(visit):
    page = report(visit, cast("a", (9000, "b")), moment="#t=0")
    page.keyboard.press("s")
    page.keyboard.press(" ")
    page.get_by_text("0:01 / 2:30:00").wait_for()
    page.get_by_role("button", name="Pause").click()
    assert shown(page) == "a"
    page.get_by_label("Skip silences").click()
    page.get_by_role("button", name="Play").click()
    rests_at(page, 9000)
    assert shown(page) == "ab"


def test_scrubbing(visit):
    page = report(visit, cast("a", (40, "b"), (100, "c")))
    page.get_by_role("slider").click()
    page.wait_for_url(re.compile(r"#t=(49|50)"))
    assert shown(page) == "ab"


def test_the_event_log_says_who(visit):
    session("read a; echo got $a; exit 3")
    ctl("send", "s", "hello")
    ctl("wait", "s", "--exit", status=None)
    page = report(visit, "s")
    assert "Exited with status 3" in page.locator(".tr-outcome").inner_text()
    page.get_by_role("tab", name="Events").click()
    assert any("cli sent hello" in item for item in listed(page, "Events"))


def test_text_is_copied_as_it_stands_on_the_grid(visit):
    page = report(visit, cast("┌─┬─┐ 日本語 é |\r\n│ │█│ 😀 ▀▄ xy |\r\nplain text here|"))
    copied = page.evaluate("""() => {
        getSelection().selectAllChildren(document.querySelector('.tr-stage pre'));
        return getSelection().toString();
    }""")
    assert copied.rstrip("\n") == replay("in.cast").rstrip("\n")
    ends = page.evaluate("""() => [...document.querySelectorAll('.tr-stage .tr-row')].slice(0, 3).map(row => {
        const range = document.createRange();
        range.selectNodeContents(row);
        return range.getBoundingClientRect().right;
    })""")
    assert max(ends) - min(ends) < 1


def test_links_and_images(visit):
    page = report(visit, cast(link("https://example.org/?a&b", "safe") + link("javascript:alert(1)", "not") + "\r\n",
                              sixel((255, 0, 0)), "\x1b[2J"), moment="#t=1")
    assert page.locator(".tr-stage a").evaluate_all("all => all.map(a => a.href)") == ["https://example.org/?a&b"]
    assert (255, 0, 0) in colors(picture_of(page.locator(".tr-stage")))
    go_to(page, 2)
    assert (255, 0, 0) not in colors(picture_of(page.locator(".tr-stage")))


@pytest.mark.parametrize("options", [[], ["--player-only"]])
def test_markup_stays_text(visit, options):
    name = shell_cast((MARKUP, f"error: {MARKUP}\n" + link("https://a/" + MARKUP.replace(" ", ""), "x") + "\n", 1, 1),
                      size=(90, 8), title=MARKUP, command=MARKUP + " ")
    with open(name, "a") as file:
        file.write(json.dumps([11, "m", MARKUP]) + "\n")
    page = report(visit, name, *options)
    assert f"error: {MARKUP}" in rows(page)
    assert page.get_by_title(f"Marker: {MARKUP}").count() == 1
    assert page.locator("img").count() == 0 and page.locator("script:not([type])").count() == 1
    if not options:
        assert page.title() == MARKUP == page.locator("h1").text_content()
        assert MARKUP in listed(page, "Commands")[0]
    still = visit("run.html", java_script_enabled=False)
    assert f"error: {MARKUP}" in still.locator(".tr-still").inner_text() and still.locator("img").count() == 0


def test_the_policy_stops_any_other_script(browser):
    run("export", four_commands(), "-o", "run.html")
    Path("run.html").write_text(Path("run.html").read_text().replace("<h1>",
                                                                     "<script>document.title='ran'</script><h1>"))
    with browser.new_page() as page:
        page.goto(Path("run.html").resolve().as_uri())
        page.wait_for_selector(".tr-player")
        assert page.title() != "ran"


def test_nothing_masked_or_cut_is_in_the_file():
    name = shell_cast(("echo before", "error: EARLY\n\x1b[2J\x1b[3J\x1b[H", 1, 1),
                      (f"login {TOKEN}", f"error: {TOKEN} hunter2 " + link(f"https://a/{TOKEN}", "x") + "\n", 1, 1),
                      ("echo LATE", "error: LATE\n", 1, 1), size=(90, 8), title=TOKEN, command=f"run {TOKEN}")
    run("export", name, "-o", "whole.html", "--no-redact-secrets")
    run("export", name, "-o", "part.html", "--from", 9, "--to", 15, "--redact", "hunter2")
    for text in (TOKEN[4:20], "hunter2", "EARLY", "echo before", "LATE"):
        assert text in page_text("whole.html") and text not in page_text("part.html")
    assert "login ***" in page_text("part.html")


def test_a_cut_in_the_middle_is_not_in_the_file():
    name = cast("kept\r\n", (5, "PRIVATE"), (6, "\r\x1b[K"), (9, "also kept"))
    run("export", name, "-o", "run.html", "--cut", 4, 7)
    assert "also kept" in page_text("run.html") and "PRIVATE" not in page_text("run.html")


def test_too_large_a_page_is_refused():
    rng = random.Random(1)
    name = cast(*[rng.randbytes(2000).hex() for _ in range(200)])
    assert "--from" in refusal("export", name, "-o", "run.html", "--max-size", "100K")
    assert not Path("run.html").exists()


def test_without_javascript_the_summary_and_last_screen(visit):
    run("export", four_commands(), "-o", "run.html")
    page = visit("run.html", java_script_enabled=False)
    assert "2 of 4 commands failed" in page.locator("header").inner_text()
    assert page.locator(".tr-still").inner_text().strip() == replay("in.cast").strip()


def test_narrow_dark_and_labelled(visit):
    run("export", REAL[0], "-o", "run.html")
    papers = []
    for scheme in ("light", "dark"):
        page = visit("run.html", viewport={"width": 360, "height": 700}, color_scheme=scheme)
        page.wait_for_selector(".tr-player")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        papers.append(sum(picture_of(page).getpixel((1, 1))))
    assert papers[0] > 700 and papers[1] < 100
    assert not re.search(r"^ *- (button|slider|combobox|searchbox|checkbox|tab)(:|$| \[)",
                         page.locator("body").aria_snapshot(), re.M)


def test_several_embeds_on_a_page(visit):
    embeds = [run("export", cast(f"{word} one", f" {word} two"), "--player-only", "--format", "html", "-o", "-").out
              for word in ("left", "right")]
    Path("docs.html").write_text("<meta charset=utf-8><p>Docs</p>" + "".join(embeds))
    page = visit("docs.html")
    players = page.locator(".tr-player")
    players.nth(1).locator(".tr-stage").press("Home")
    page.wait_for_selector(".tr-player[data-time='0']")
    assert [text.strip() for text in players.locator(".tr-stage").all_inner_texts()] == ["left one left two",
                                                                                         "right one"]
    assert page.locator(".tr-summary, .tr-side").count() == 0 and "#" not in page.url


def test_a_screen_as_a_fragment(visit):
    name = cast(f"\x1b[38;2;255;0;0m█\x1b[m {MARKUP}\r\n日本 {TOKEN}", size=(80, 3))
    run("snap", name, "-o", "shot.html")
    page = visit("shot.html")
    assert page.locator("pre").inner_text().strip() == replay(name, "--redact-secrets").strip()
    assert page.locator("img, script").count() == 0
    assert (255, 0, 0) in colors(picture_of(page.locator("pre")))
    assert TOKEN[4:20] not in Path("shot.html").read_text()


def test_a_player_plays_by_itself_and_loops(visit):
    page = report(visit, cast((0, "first"), (1, "\rlater")), "--player-only", "--autoplay", "--loop")
    for text in ("first", "later", "first"):
        eventually(lambda: shown(page) == text)
