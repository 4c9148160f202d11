"""Pages and the live view, in Chromium."""

import importlib
import shutil
import site
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from measure import rounded, row, seconds_for
from workloads import generate

CLIENTS = Path(__file__).resolve().parents[2] / "build/clients"

SEEKS = """async () => {
    const slider = document.querySelector('.tr-timeline input'), player = document.querySelector('.tr-player');
    const delays = [];
    for (let i = 1; i <= 50; i++) {
        const began = performance.now();
        const shown = new Promise(done => new MutationObserver(done).observe(player, {attributes: true}));
        slider.value = slider.max * (i * 0.618 % 1);
        slider.dispatchEvent(new Event('input'));
        await shown;
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        delays.push(performance.now() - began);
    }
    return delays;
}"""

# The session prints the time, and the page compares it with the time at which it has it.
CLOCK = "sleep 2; for i in $(seq 100); do printf '\\r%s' $(date +%s%3N); sleep 0.137; done"
LAGS = """() => new Promise(done => {
    const stage = document.querySelector('.tr-stage'), lags = [];
    new MutationObserver(() => {
        const printed = parseInt(stage.textContent);
        if (printed && lags.push(Date.now() - printed) == 40) done(lags);
    }).observe(stage, {childList: true, subtree: true});
})"""


def spread(milliseconds: list[float]) -> str:
    return f"{statistics.median(milliseconds):.0f} ms, at worst {max(milliseconds):.0f} ms"


def opening_seconds(page: Any, path: Path) -> float:
    page.goto("about:blank")
    began = time.perf_counter()
    page.goto(path.resolve().as_uri())
    page.wait_for_selector(".tr-player[data-time]")
    return time.perf_counter() - began


def bench_report(page: Any, runs: int) -> None:
    for name in ("typing.cast", "log.cast"):
        cast = generate(name, 1)
        seconds = seconds_for(["reel-export", cast, "-o", "run.html"])
        ours, theirs = Path("run.html").stat().st_size, cast.stat().st_size
        row(f"Page of {name}", f"{ours / 1e3:,.0f} KB in {seconds:.2f} s", f"the cast: {theirs / 1e3:,.0f} KB",
            f"{rounded(ours / theirs)}x")
    row("... opening it", f"{statistics.median(opening_seconds(page, Path('run.html')) for _ in range(runs)):.2f} s",
        "", "")
    row("... a seek", spread(page.evaluate(SEEKS)), "", "")


def bench_live(page: Any) -> None:
    with subprocess.Popen(["reel-web"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            subprocess.run(["reel-record", "-d", "--name", "clock", "--", "sh", "-c", CLOCK], check=True,
                           stdout=subprocess.DEVNULL)
            page.goto(server.stdout.readline().strip())
            page.get_by_role("tab", name="clock").click()
            page.wait_for_selector(".tr-stage .tr-row")
            row("From a live session's output to the page", spread(page.evaluate(LAGS)), "", "")
        finally:
            server.terminate()


def bench_pages(runs: int) -> None:
    site.addsitedir(str(next(CLIENTS.glob("lib/python*/site-packages"))))
    with importlib.import_module("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium-headless-shell")).new_page()
        bench_report(page, runs)
        bench_live(page)
