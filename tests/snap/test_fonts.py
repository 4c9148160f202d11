"""Icons, scripts that are shaped or read from the right, ligatures, and the choice of fonts."""

import subprocess
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from tools import BG, CELL_H, CELL_W, FG, cast, cell, colors, export, gif_frames, rsvg, run, share_unlike, snap


def drawn(text, *options):
    return snap(cast(text, size=(24, 1)), "--no-cursor", *options)


def inked(picture):
    return [x for x in range(picture.width // CELL_W) if colors(cell(picture, x)) != {BG}]


def font_of_squares(path, family, characters, default_weight=None):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in (0, 600), (600, 600), (600, 0):
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "square"])
    font.setupCharacterMap({ord(character): "square" for character in characters})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (600, 0), "square": (600, 0)})
    font.setupHorizontalHeader(ascent=1020, descent=-300)
    font.setupNameTable({"familyName": family, "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    if default_weight:
        font.setupFvar([("wght", 100, default_weight, 900, "Weight")], [])
    Path(path).parent.mkdir(exist_ok=True)
    font.save(path)
    return path


def is_square(picture):
    return colors(picture.crop((2, 9, 8, 14))) == {FG}


def test_every_powerline_shape_is_drawn_without_a_font():
    codes = [code for code in range(0xe0b0, 0xe0d8) if code not in (0xe0c9, 0xe0cb, 0xe0d3, 0xe0d5)]
    recording = cast("".join(map(chr, codes)), size=(len(codes), 1))
    assert run("snap", recording, "--no-system-fonts", "-o", "a.png").err == ""
    assert inked(snap(recording, "--no-cursor")) == list(range(len(codes)))


@pytest.mark.parametrize("character, edge", [("\ue0c0", 0), ("\ue0c2", 9), ("\ue0c8", 0), ("\ue0ca", 9), ("\ue0d1", 0)])
def test_a_solid_separator_meets_its_neighbour(character, edge):
    assert colors(drawn(character).crop((edge, 2, edge + 1, CELL_H - 2))) == {FG}


def test_font_awesome_is_linked_in_and_takes_a_following_space():
    assert run("snap", cast("\uf015"), "--no-system-fonts", "-o", "a.png").err == ""
    assert inked(drawn("\uf015 x")) == [0, 1, 2]
    assert cell(drawn("\uf015x"), 1).tobytes() == cell(drawn(" x"), 1).tobytes()


def test_an_icon_comes_only_from_a_font_that_is_meant_for_it(monkeypatch):
    Path("fonts.conf").write_text(f"<fontconfig><dir>{Path('fonts').resolve()}</dir>"
                                  f"<cachedir>{Path('cache').resolve()}</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(Path("fonts.conf").resolve()))
    font_of_squares("fonts/odd.ttf", "Odds And Ends", "a0\uf418")
    for options in [], ["--font", "fonts/odd.ttf"]:
        assert inked(drawn("\uf418", *options)) == []
    warning = run("snap", "in.cast", "-o", "a.png").err
    assert "U+F418" in warning and "Symbols Nerd Font" in warning
    font_of_squares("fonts/nerd.ttf", "Symbols Nerd Font", "\uf418")
    subprocess.run(["fc-cache", "-f"], check=True)
    assert is_square(drawn("\uf418"))


def test_fonts_are_fallbacks_in_order():
    squares = font_of_squares("squares.ttf", "Squares", "0a\u0f00")
    assert is_square(drawn("a", "--font", squares, "--font", "JetBrains Mono"))
    behind = ["--font", "JetBrains Mono", "--font", squares, "--no-system-fonts"]
    assert drawn("a", *behind).tobytes() == drawn("a").tobytes()
    assert is_square(drawn("\u0f00", *behind))
    Path(".ttyreel.json").write_text('{"look": {"font": ["JetBrains Mono", "squares.ttf"]}}')
    assert is_square(drawn("\u0f00")) and not is_square(drawn("a"))


def test_a_font_of_icons_alone_leaves_the_text_as_it_is():
    icons = font_of_squares("icons.ttf", "Icons", "\uf418")
    assert drawn("Wide text", "--font", icons).tobytes() == drawn("Wide text").tobytes()
    assert is_square(drawn("\uf418", "--font", icons))


@pytest.mark.parametrize("weight, warns", [(100, True), (400, False)])
def test_a_variable_font_that_is_not_regular(weight, warns):
    font = font_of_squares("variable.ttf", "Variable", "0a", weight)
    assert ("is a variable font" in run("snap", cast("a"), "--font", font, "-o", "a.png").err) == warns


@pytest.mark.parametrize("logical, visual", [
    ("ab אבג cd", "ab גבא cd"),
    ("אב 12 גד", "דג 12 בא"),
    ("א(ב)ג", "ג(ב)א"),
    ("א\x1b[31mב\x1b[mגד", "דג\x1b[31mב\x1b[mא"),
    ("אב  גד│הו|זח", "בא  דג│וה|חז"),
    ("אב😀גד", "דג😀בא"),
])
def test_right_to_left_runs_read_in_order(logical, visual):
    assert drawn(logical).tobytes() == drawn(visual, "--no-bidi").tobytes()
    assert drawn(logical).tobytes() != drawn(logical, "--no-bidi").tobytes()


def test_the_cursor_stays_on_its_letter_and_svg_text_in_its_order():
    picture = snap(cast("אבג\r"))
    assert cell(picture, 2).getpixel((0, 0)) == FG and cell(picture, 0).getpixel((0, 0)) == BG
    run("snap", "in.cast", "-o", "a.svg")
    assert ">אבג<" in Path("a.svg").read_text()


def test_arabic_joins():
    word = drawn("ببببب")
    rows = [[word.getpixel((x, y)) for x in range(6, 44)] for y in range(CELL_H)]
    assert any(BG not in row for row in rows)
    assert inked(word) == [0, 1, 2, 3, 4]


def test_a_devanagari_vowel_goes_before_its_consonant():
    """Its stem, from the headline to the baseline, is then the first thing on the left."""
    def first_stem(picture):
        return next(x for x in range(picture.width) if BG not in colors(picture.crop((x, 7, x + 1, 16))))
    assert first_stem(drawn("कि")) < 4 < first_stem(drawn("की"))
    assert run("snap", "in.cast", "-o", "a.png").err == ""


@pytest.mark.parametrize("word, cells", [("مرحبا", 5), ("لا", 2), ("क्षत्रिय", 6), ("שָׁלוֹם", 4), ("<!--", 4)])
def test_the_grid_never_shifts(word, cells):
    assert cell(drawn(word + " |x", "--ligatures"), cells + 1, cells=2).tobytes() == \
        cell(drawn("|x"), 0, cells=2).tobytes()


def test_ligatures():
    def is_joined(picture):
        return any(BG not in colors(picture.crop((3, y, 17, y + 1))) for y in range(CELL_H))
    assert is_joined(drawn("==", "--ligatures")) and not is_joined(drawn("=="))
    assert not is_joined(drawn("=\x1b[31m=", "--ligatures"))
    assert drawn("plain words", "--ligatures").tobytes() == drawn("plain words").tobytes()
    under_cursor = cast("!=\b")
    assert snap(under_cursor, "--ligatures").tobytes() == snap(under_cursor).tobytes()


def test_shaped_text_is_alike_in_every_format():
    recording = cast("a -> b مرح", "با שלום हिन्दी \uf015 x", size=(32, 1))
    still = snap(recording, "--ligatures")
    run("snap", recording, "--ligatures", "--padding", 0, "-o", "a.svg")
    last_frame = list(gif_frames(export(recording, "--ligatures")))[-1][2]
    for other in rsvg("a.svg"), rsvg(export(recording, "--ligatures", to="b.svg")), last_frame:
        assert share_unlike(still, other) < 0.003
