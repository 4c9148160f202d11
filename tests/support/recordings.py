"""Made-up output that the tests of several tools share."""

from tools import CELL_H, CELL_W, cast


def osc(text):
    return f"\x1b]{text}\x07"


PROMPT = osc("133;A") + "$ " + osc("133;B")


def shell_cast(*commands, **options):
    """A command is (line, output, status, seconds); each begins ten seconds after the one before."""
    events = []
    for i, (line, output, status, seconds) in enumerate(commands):
        events += [(10 * i, osc(f"7;file://host/work/{i}") + PROMPT), (10 * i + 1, f"{line}\r\n" + osc("133;C")),
                   (10 * i + 1, output.replace("\n", "\r\n")), (10 * i + 1 + seconds, osc(f"133;D;{status}"))]
    return cast(*events, (10 * len(commands), PROMPT), **options)


def four_commands():
    return shell_cast(("make", "cc a.c\na.c:1: error: no\n", 2, 3), ("ls", "a.c\n", 0, 0),
                      ("test", "".join(f"case {i}\n" for i in range(40)) + "2 failed\n", 1, 8.5), ("true", "", 0, 0))


def sixel(color, cols=2, rows=2, end=""):
    mix = ";".join(str(channel * 100 // 255) for channel in color)
    bands = "-".join([f"!{cols * CELL_W}~"] * (rows * CELL_H // 6))
    return f'\x1bPq"1;1;{cols * CELL_W};{rows * CELL_H}#1;2;{mix}#1{bands}{end}\x1b\\'
