"""reel-web: the store and its live sessions, in a browser."""

import io
import os
import signal
from pathlib import Path
from urllib.parse import quote

import pytest
from browser import listed, marked, rests_at, serious_faults, shown
from PIL import Image
from sessions import logged, reply, session, stored
from tools import DEADLINE, TOKEN, cast, ctl, eventually, gif_frames, refusal, run

# A busy machine can take longer to open a page than the autopilot usually waits for a person.
ASKS = ["--auto", "--prompt-timeout", 600]


def finished(name, script):
    run("record", "--name", name, "--", "sh", "-c", script, status=None)


def live_tab(visit, site):
    page = visit(site.url)
    page.get_by_role("tab", name="s", exact=True).click()
    page.wait_for_selector(".tr-stage .tr-row")
    return page


def shows(page, text):
    page.locator(".tr-stage").get_by_text(text).wait_for()


def test_only_its_own_address_is_served(site):
    assert site.url.startswith("http://127.0.0.1:") and len(site.root) > 30
    assert site.call("")[0] == site.call("", Host=f"localhost:{site.port}",
                                         Origin=f"http://localhost:{site.port}")[0] == 200
    for path in ("/", "/runs", site.root[:-2] + "/", site.root[:-1] + "x/runs"):
        assert site.call(path)[0] == 403
    for host in ("example.org", f"localhost.example.org:{site.port}", f"127.0.0.1:{site.port + 1}"):
        assert site.call("sessions", Host=host)[0] == site.call("sessions", Origin=f"http://{host}")[0] == 403
    assert site.call("sessions", Origin="null")[0] == 403
    listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines() if line.split()[3] == "0A"]
    assert [address for address in listening if address.endswith(f":{site.port:04X}")] == [f"0100007F:{site.port:04X}"]


def test_a_route_has_one_method(site):
    session("cat")
    assert site.call("typing/s", {"on": True})[0] == site.call("sessions")[0] == 200
    assert site.call("typing/s")[0] == site.call("sessions", {})[0] == 404


def test_typing_is_not_on_for_a_later_session_of_the_name(site):
    session("cat")
    site.call("typing/s", {"on": True, "tab": 7})
    assert site.call("input/s", {"text": "a", "tab": 7})[0] == 200
    ctl("kill", "s")
    session("cat")
    assert site.call("input/s", {"text": "a", "tab": 7})[0] == 403


def test_a_port_that_is_taken(site):
    assert "in use" in refusal("web", "--port", site.port)


def test_no_path_leaves_the_store(site):
    finished("inside", "echo in")
    outside = Path(cast("OUTSIDE")).resolve()
    Path("store/logs/linked-2026-01-01T00-00-00-000Z.cast").symlink_to(outside)
    (label,) = [item["run"] for item in site.json("ask/runs")["runs"]]
    for route in ("run", "picture", "clip", "ask/transcript"):
        assert site.call(f"{route}/{label}")[0] == 200
        for subject in ("../../in.cast", "..%2f..%2fin.cast", str(outside), "in.cast",
                        "linked-2026-01-01T00-00-00-000Z"):
            assert site.call(f"{route}/{subject}")[0] == 404
    assert site.call("live/..%2f..%2fin")[0] == 404
    assert site.json("ask/grep?pattern=OUTSIDE")["matches"] == []
    assert site.call(f"ask/diff/{label}?other={outside}")[0] == site.call("ask/transcript")[0] == 404
    assert site.call(f"ask/report/{label}?adapter=in.lua") == (400, b"invalid adapter: reel-web reads no files")
    assert site.call("ask/start")[0] == site.call(f"ask/export/{label}?output=x.gif")[0] == 404
    assert site.call(f"picture/{label}?at=--output%3Dx.png")[0] == 400 and not Path("x.png").exists()


def test_a_failed_run_is_listed_with_its_cause(visit, site):
    finished("bad", "echo start; printf 'a.c:1:2: %s: <b>no</b>\\n' error; echo end; exit 2")
    visit(site.url).locator(".tr-runs").get_by_text("a.c:1:2: error: <b>no</b>", exact=True).wait_for()


def test_runs_and_a_search_across_them(visit, site):
    page = visit(site.url)
    page.get_by_text("The store has no runs yet").wait_for()
    finished("good", f"echo fine {TOKEN}")
    finished("bad", "echo one; sleep 0.3; echo '<b>needle</b>'; exit 4")
    page.reload()
    page.get_by_text("status 4").wait_for()
    assert page.locator(".tr-runs .tr-outcome").all_inner_texts() == ["status 4", "ok"]
    assert TOKEN[4:20] not in page.content() and site.json(f"ask/grep?pattern={TOKEN[4:20]}")["matches"] == []
    page.get_by_role("searchbox").fill("<B>needle")
    page.locator(".tr-hit", has_text="<b>needle</b>").click()
    rests_at(page, site.json("ask/grep?pattern=needle")["matches"][0]["first"])
    assert shown(page) == "one\n<b>needle</b>"
    page.get_by_role("link", name="All runs").click()
    page.get_by_role("searchbox").fill("never shown")
    page.get_by_text("No run showed that").wait_for()


def test_downloads(visit, site):
    finished("two", "echo one; sleep 0.5; echo two; sleep 0.5; echo three")
    page = visit(f"{site.url}run/{site.json('ask/runs')['runs'][0]['run']}?served#t=0.3")
    rests_at(page, 0.3)
    page.get_by_role("button", name="End the clip here").click()
    for name, file in [("Picture of this moment", "got.png"), ("Clip of", "got.gif")]:
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        download.value.save_as(file)
    wanted = Image.open(io.BytesIO(run("snap", "two", "--at", 0.3, "-o", "-", "--format", "png").stdout))
    assert Image.open("got.png").tobytes() == wanted.tobytes()
    run("export", "two", "--to", 0.3, "-o", "wanted.gif")
    assert list(gif_frames("got.gif")) == list(gif_frames("wanted.gif"))


def test_a_live_session_is_followed_to_its_end(visit, site):
    session("echo ready; read a; echo got $a; read b; exit 5")
    page = live_tab(visit, site)
    shows(page, "ready")
    ctl("send", "s", f"<i>{TOKEN}")
    shows(page, "got <i>***")
    assert "sent <i>***" in listed(page, "Prompts and answers")[0] and TOKEN[4:20] not in page.content()
    ctl("send", "s", "bye")
    page.get_by_text("The command has ended, with status 5").wait_for()
    assert shown(page).endswith("bye") and page.get_by_label("Type into it").is_disabled()


def test_a_session_that_vanishes(visit, site):
    session("echo recorder $PPID; cat")
    page = live_tab(visit, site)
    shows(page, "recorder")
    os.kill(int(shown(page).split()[1]), signal.SIGKILL)
    page.get_by_text("The session has vanished").wait_for()


def test_typing_is_off_until_it_is_switched_on(visit, site):
    session("read a; echo $a | wc -c; cat")
    page = live_tab(visit, site)
    assert site.call("input/s", {"text": "x"})[0] == 403 and not logged("send", "keys")
    page.get_by_label("Type into it").check()
    page.keyboard.type("qzqzq")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    shows(page, "5")
    assert {entry["source"] for entry in logged("send", "keys")} == {"web"}
    assert not any({"text", "keys"} & set(entry) for entry in logged("send", "keys"))
    page.get_by_label("Type into it").uncheck()
    eventually(lambda: site.call("input/s", {"text": ""})[0] == 403)


def test_a_password_is_asked_for_and_not_logged(visit, site):
    session("stty -echo; printf 'Password: '; read a; echo $a >got; echo; echo thanks; cat", *ASKS)
    page = live_tab(visit, site)
    field = page.get_by_label("Password:")
    assert field.get_attribute("type") == "password"
    field.fill("hunter2")
    field.press("Enter")
    shows(page, "thanks")
    assert Path("got").read_text() == "hunter2\n" and "hunter2" not in stored("jsonl") + stored("cast")
    assert logged("send")[0]["source"] == "web"
    field.wait_for(state="hidden")


def test_a_stale_question_cannot_be_answered(visit, site):
    session("for q in files tables; do printf \"Delete all $q permanently? [y/N] \"; read a; echo $a >>got; done; cat",
            *ASKS)
    page = live_tab(visit, site)
    page.get_by_label("Delete all files").wait_for()
    first = reply("info", "s")["question"]["id"]
    ctl("send", "s", "n")
    field = page.get_by_label("Delete all tables")
    field.fill("no")
    assert site.call("answer/s", {"question": first, "text": "y"})[0] == 409
    page.get_by_role("button", name="Answer").click()
    eventually(lambda: Path("got").read_text() == "n\nno\n")


def test_a_second_click_does_not_answer_the_next_question(visit, site):
    session("printf 'API token: '; read a; printf 'Delete all files? [Y/n] '; read b; touch answered; cat", *ASKS)
    page = live_tab(visit, site)
    page.get_by_label("API token").fill("Vx7kQ2mZp9Lr4TbW")
    page.get_by_role("button", name="Answer").dblclick(delay=100)
    page.get_by_label("Delete all files").wait_for()
    page.get_by_role("button", name="Answer").click()
    assert site.call("answer/s", {"question": reply("info", "s")["question"]["id"], "text": ""})[0] == 400
    assert not Path("answered").exists() and "Q2mZ" not in stored("cast") + stored("jsonl")
    page.get_by_role("button", name="Only press Enter").click()
    eventually(Path("answered").exists)


def test_one_key_gets_no_enter(site):
    session("bash -c 'read -n1 -p \"Delete a? [y/N] \" a; echo; read -p \"Delete b? [Y/n] \" b'", *ASKS)
    first = eventually(lambda: reply("info", "s").get("question"))
    assert site.call("answer/s", {"question": first["id"], "text": "n"})[0] == 200
    lines = reply("wait", "s", "--exit", "--timeout", 1, status=1)["lines"]
    assert lines[:2] == ["Delete a? [y/N] n", "Delete b? [Y/n]"]


def test_commands_are_masked(site):
    finished("old", f"echo {TOKEN}")
    session(f"cat # {TOKEN}")
    shown_commands = [site.json("sessions")["sessions"][0], *site.json("ask/runs")["runs"]]
    assert ["*" * 40 in item["command"] for item in shown_commands] == [True] * 3


def test_the_state_of_a_live_session(site):
    session(f"echo {TOKEN}; read a; echo got $a; exit 5")
    ctl("wait", "s", "--prompt")
    first = site.json("live/s")
    assert "****" in str(first["screen"]) and "screen" not in site.json(f"live/s?seen={quote(first['version'])}")
    ctl("send", "s", "it")
    ctl("wait", "s", "--exit")
    last, events = eventually(lambda: not site.json("live/s")["alive"] and site.json("live/s")), site.json("feed/s")
    assert last["exitCode"] == 5 and "got it" in str(last["screen"]) and TOKEN[4:20] not in str([first, last, events])
    assert "it" in [entry.get("text") for entry in events["events"]]


def test_an_abandoned_request_ends_its_job(site):
    finished("slow", "echo")
    (stored_run,) = site.json("ask/runs")["runs"]
    cast(*[(i / 30, f"\x1b[4{i % 8}m\x1b[2J{i}") for i in range(100_000)], size=(400, 200), name=stored_run["path"])
    connection = site.open(f"clip/{stored_run['run']}")
    eventually(site.jobs)
    connection.close()
    eventually(lambda: not site.jobs())


def test_a_search_has_every_run_and_leads_to_the_line(visit, site):
    finished("old", "seq 50; echo $(seq 200) ne''edle at the end; seq 50")
    finished("many", "seq -f 'needle %g' 20000")
    finished("needles", "true")
    page = visit(site.url)
    page.get_by_role("searchbox").fill("needle")
    page.get_by_text("20,000 lines").wait_for()
    assert page.locator(".tr-run b").all_inner_texts() == ["needles", "many", "old"]
    page.locator(".tr-hit", has_text="at the end").locator("mark").click()
    assert marked(page).endswith("200 needle at the end")
    page.go_back()
    page.get_by_text("20,000 lines").wait_for()
    finished("late", "echo needle")
    page.locator(".tr-run b", has_text="late").wait_for()


@pytest.mark.parametrize("width", [390, 1400])
def test_runs_are_grouped_by_cause_and_filtered(visit, site, width):
    for name, number in [("a", 1), ("b", 22), ("b", 3)]:
        finished(name, f"printf 'a.c:{number}:2: %s: no\\n' error; exit 1")
    finished("c", "printf 'fatal: %s\\n' other; exit 1")
    run("record", "-d", "--keep", "--name", "kept", "true")
    page = visit(site.url, viewport={"width": width, "height": 800})

    def shows_runs(*names):
        eventually(lambda: page.locator(".tr-run b").all_inner_texts() == list(names))
    page.get_by_role("link", name="3 runs").click()
    shows_runs("b", "b", "a")
    page.get_by_label("Name").select_option("a")
    page.reload()
    shows_runs("a")
    assert serious_faults(page) == [] and page.evaluate("document.documentElement.scrollWidth") == width
    page.go_back()
    page.go_back()
    page.get_by_label("Outcome").select_option("ok")
    shows_runs("kept")


def test_a_name_that_is_used_again_shows_the_new_run(visit, site):
    session("echo old; read a; exit 3")
    page = live_tab(visit, site)
    ctl("send", "s", "")
    page.get_by_text("ended, with status 3").wait_for()
    finished("s", "echo new")
    page.get_by_text("ended, with status 0").wait_for()
    page.reload()
    shows(page, "new")


def test_a_session_without_a_recording_has_its_outcome(visit, site):
    session("echo ready; read a; echo last; exit 6", "--no-log")
    page = live_tab(visit, site)
    ctl("send", "s", "")
    page.get_by_text("ended, with status 6").wait_for()
    assert shown(page).endswith("last")


def test_many_tabs_each_with_its_own_switch_and_a_suspended_server(browser, site):
    session("seq 59; printf 'Delete all files? [y/N] '; read a; cat", *ASKS, "--size", "120x60")
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(DEADLINE * 1000)
        pages = [context.new_page() for _ in range(7)]
        for page in pages:
            page.goto(site.url + "#session=s")
            page.get_by_label("Delete all files").wait_for()
        for part in page.get_by_label("Delete all files"), page.locator(".tr-row", has_text="Delete all"):
            assert 0 < part.bounding_box()["y"] < 700
        assert serious_faults(page) == []
        for tab in pages[:2]:
            tab.get_by_label("Type into it").check()
        pages[0].get_by_label("Type into it").uncheck()
        pages[1].keyboard.type("no")
        shows(page, "[y/N] no")
        ctl("pause", "s")
        page.get_by_text("The recording is paused").wait_for()
        site.process.send_signal(signal.SIGSTOP)
        try:
            pages[1].keyboard.type(" way")
            page.get_by_text("reel-web does not answer").wait_for()
        finally:
            site.process.send_signal(signal.SIGCONT)
        page.get_by_text("1 live session").wait_for()
        shows(page, "[y/N] no way")


def test_keys_are_as_in_a_terminal(visit, site):
    session("stty raw -echo; echo ready; cat >got")
    page = live_tab(visit, site)
    shows(page, "ready")
    page.get_by_label("Type into it").check()
    for key in ("Control+Shift+C", "Control+v", "Alt+Shift+B", "ArrowUp", "Control+Space"):
        page.keyboard.press(key)
    eventually(lambda: Path("got").read_bytes() == b"\x16\x1bB\x1b[A\0")


def test_what_is_chosen_while_it_plays_is_of_that_moment(visit, site):
    finished("slow", "echo")
    (stored_run,) = site.json("ask/runs")["runs"]
    cast(*(f"{n} " for n in range(90)), name=stored_run["path"])
    page = visit(f"{site.url}run/{stored_run['run']}?served#t=0")
    page.get_by_role("button", name="Play").click()
    page.get_by_text("0:01 / ").wait_for()
    with page.expect_download() as download:
        page.get_by_role("link", name="Picture of this moment").click()
    assert float(download.value.url.split("at=")[1]) >= 1
    page.get_by_role("button", name="Start the clip here").click()
    page.reload()
    assert not page.get_by_role("link", name="Clip of").inner_text().startswith("Clip of 0:00")


def test_reel_web_in_other_engines(other_engine, site):
    finished("bad", "printf 'a.c:1:2: %s: no\\n' error; exit 2")
    session("cat")
    other_engine.open(site.url + "#q=error")
    other_engine.open(other_engine.wait_for("document.querySelector('.tr-hit')?.href"))
    assert other_engine.wait_for("document.querySelector('.tr-marked')?.textContent") == "a.c:1:2: error: no\n"
    other_engine.open(site.url + "#session=s")
    other_engine.wait_for("!!document.querySelector('.tr-row')")
    other_engine.evaluate("document.querySelector('[type=checkbox]').click()")
    other_engine.press("k")
    other_engine.wait_for("document.querySelector('.tr-row').textContent === 'k\\n'")
