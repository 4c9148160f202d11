"""What ffmpeg makes, and folders of frames."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from tools import cast, export, refusal, run, share_unlike, snap


@pytest.mark.parametrize("name", ["-a; $b.mp4", "x.webm"])
def test_video(name):
    export(cast("one", "\x1b[44m\x1b[2Jtwo", size=(9, 3)), to=name)
    facts = json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-show_format", "-show_packets",
                                                "-show_streams", "-of", "json", f"./{name}"]))
    assert float(facts["format"]["duration"]) == pytest.approx(3, abs=0.05)
    assert [float(packet["pts_time"]) for packet in facts["packets"]] == pytest.approx([0, 1, 2.967], abs=0.002)
    assert [facts["streams"][0][f"color_{tag}"] for tag in ("space", "primaries", "transfer", "range")] == [
        "bt709", "bt709", "iec61966-2-1", "tv"]
    subprocess.run(["ffmpeg", "-v", "error", "-ss", "2", "-i", f"./{name}", "-frames:v", "1", "f.png"], check=True)
    assert share_unlike(Image.open("f.png").convert("RGB").crop((0, 0, 90, 63)), snap("in.cast")) < 0.002


def test_webp():
    clip = Image.open(export(cast("one", "two"), to="x.webp"))
    clip.seek(clip.n_frames - 1)
    assert clip.convert("RGB").tobytes() == snap("in.cast").tobytes() and clip.info["duration"] == 2000


def test_ffmpeg_is_absent():
    assert "needs ffmpeg" in refusal("export", cast("a"), "-o", "x.mp4", env={"PATH": "/nowhere"})
    assert os.listdir() == ["in.cast"]


def ffmpeg_with(encoder):
    """It lists that encoder alone, and keeps the arguments that it gets."""
    Path("bin").mkdir()
    Path("bin/ffmpeg").write_text(f"#!/bin/sh\n[ $1 = -encoders ] && exec echo 'Encoders: V..... {encoder} x'\n"
                                  'echo "$@" >arguments; cat >/dev/null\n')
    Path("bin/ffmpeg").chmod(0o755)
    return {**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


def test_another_encoder_stands_in_for_libx264():
    run("export", cast("a"), "-o", "x.mp4", env=ffmpeg_with("libopenh264"))
    assert "-c:v libopenh264" in Path("arguments").read_text()


def test_no_encoder():
    assert "H.264 encoder libx264 or libopenh264" in refusal("export", cast("a"), "-o", "x.mp4",
                                                             env=ffmpeg_with("mpeg4"))


def test_folder_of_frames():
    export(cast("one", "two"), "--fps", 3, to="frames/")
    export("in.cast", "--fps", 2, to="frames/")
    frames = [Image.open(path).tobytes() for path in sorted(Path("frames").iterdir())]
    assert frames == [snap("in.cast", "--at", 0).tobytes()] * 2 + [snap("in.cast").tobytes()] * 4
    export("in.cast", "--fps", 2, "--check", to="frames/")
    assert "frame-00005.png is out of date" in refusal("export", "in.cast", "--padding", 0, "--fps", 2, "--hold", 1,
                                                       "--check", "-o", "frames/", status=1)
