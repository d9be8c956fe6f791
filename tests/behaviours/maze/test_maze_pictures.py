"""Mazes from pictures, as people save them."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from behaviours.maze.world import MazeWorld
from posh.world import InputFile, Setup, SetupError
from posh_arena import play
from sim.maze.masks import regions
from sim.maze.pictures import read_picture

PLAN = (
    "#.#########",
    "#.....#...#",
    "#####.#.#.#",
    "#.....#.#.#",
    "#.#####.#.#",
    "#.......#.#",
    "#########.#",
)


def drawn(wall=2, passage=18, margin=12, rows=PLAN):
    walls = np.array([[letter == "#" for letter in row] for row in rows])
    for axis in (0, 1):
        walls = walls.repeat([passage if at % 2 else wall for at in range(walls.shape[axis])], axis)
    return ImageOps.expand(Image.fromarray(~walls).convert("RGB"), margin, "white")


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def spotted(image, **spots):
    for colour, (x, y) in spots.items():
        ImageDraw.Draw(image).ellipse((x - 4, y - 4, x + 4, y + 4), colour.rstrip("_"))
    return image


def on_nothing(ink):
    image = Image.new("RGBA", drawn().size, ink)
    image.putalpha(ImageOps.invert(drawn().convert("L")))
    return image


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(drawn().rotate(90, expand=True), "JPEG", exif=exif)


def dirty():
    chance, pixels = np.random.default_rng(1), np.asarray(drawn(4, 36).convert("L")) * 0.5 + 70
    pixels[chance.random(pixels.shape) < 0.002] = 40
    return Image.fromarray((pixels + chance.normal(0, 6, pixels.shape)).astype(np.uint8))


def captioned():
    image = drawn(margin=20)
    ImageDraw.Draw(image).text((30, 86), "My maze", "black")
    return image


def shares(layout):
    size = layout.width - 2, len(layout.rows) - 2
    return [
        (at - 1) / whole
        for place in (layout.start, layout.exit)
        for at, whole in zip(place, size, strict=True)
    ]


FORMS = {
    "one pixel for all": lambda: saved(drawn(1, 1, 0)),
    "two pixels": lambda: saved(drawn(2, 2, 1), "BMP"),
    "hair lines": lambda: saved(drawn(1, 61)),
    "thick walls": lambda: saved(drawn(25, 10)),
    "one bit": lambda: saved(drawn().convert("1"), "TIFF", compression="group4"),
    "palette": lambda: saved(drawn().convert("P"), "GIF"),
    "clear palette": lambda: saved(
        drawn().convert("L").point(lambda v: v // 255).convert("P"), transparency=1
    ),
    "rough jpeg": lambda: saved(drawn(), "JPEG", quality=25),
    "cmyk": lambda: saved(drawn().convert("CMYK"), "JPEG"),
    "webp": lambda: saved(drawn(), "WEBP"),
    "16 bits": lambda: saved(Image.fromarray(np.asarray(drawn().convert("L"), np.uint16) * 200 + 3000)),
    "black on nothing": lambda: saved(on_nothing("black")),
    "white on nothing": lambda: saved(on_nothing("white")),
    "blue on cream": lambda: saved(ImageOps.colorize(drawn().convert("L"), "navy", "wheat")),
    "smoothed": lambda: saved(drawn().resize((171, 117), Image.Resampling.LANCZOS)),
    "grey and dirty": lambda: saved(dirty()),
    "turned by exif": turned,
    "captioned": lambda: saved(captioned()),
    "askew": lambda: saved(drawn(6, 54).rotate(0.6, Image.Resampling.BILINEAR, fillcolor="white")),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_the_same_maze_and_the_plan_gets_out(form, tmp_path):
    path = tmp_path / "labyrinthe d'été.png"
    path.write_bytes(FORMS[form]())
    layout = read_picture(path.read_bytes())
    assert shares(layout) == pytest.approx([0.13, 0.12, 0.87, 0.88], abs=0.11)
    result = play(world="maze", map=path)
    assert (result.winner, result.map) == (0, "labyrinthe d'été")
    assert result.players[0].figures["shortest_way"] > 1.8 * layout.width  # no wall has been lost


@pytest.mark.parametrize(
    ("spots", "ends"),
    [
        ({"green": (103, 23), "red": (23, 63)}, [0.9, 0.17, 0.1, 0.83]),
        ({"green": (103, 80)}, [0.9, 0.85, 0.1, 0.15]),
        ({"red": (23, 5)}, [0.9, 0.85, 0.1, 0.15]),
    ],
)
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_spots_mark_the_ends(spots, ends, kind):
    assert shares(read_picture(saved(spotted(drawn(), **spots), kind))) == pytest.approx(ends, abs=0.08)


def test_with_one_gap_it_starts_in_the_middle():
    layout = read_picture(saved(drawn(rows=("#" * 11, *PLAN[1:]))))
    assert shares(layout) == pytest.approx([0.5, 0.5, 0.9, 0.85], abs=0.08)


def test_a_round_maze_needs_only_its_spots(tmp_path):
    image = Image.new("RGB", (300, 300), "white")
    for radius, gap in ((40, 0), (80, 180), (120, 60)):
        box = 150 - radius, 150 - radius, 150 + radius, 150 + radius
        ImageDraw.Draw(image).arc(box, gap + 2400 / radius, gap + 360, "black", 3)
    with pytest.raises(SetupError, match="outer wall"):
        MazeWorld(Setup(map=InputFile("round.png", saved(image))))
    spotted(image, green=(150, 150), red=(20, 20)).save(tmp_path / "round.png")
    assert play(world="maze", map=tmp_path / "round.png").winner == 0


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"####\n#..#\n", "not a picture"),
        (lambda: saved(drawn())[:120], "damaged"),
        (lambda: saved(Image.new("1", (4097, 8))), "over 4096 pixels"),
        (lambda: saved(Image.new("L", (50, 50), "white")), "all one shade"),
        (lambda: saved(Image.new("L", (1, 1))), "all one shade"),
        (lambda: saved(ImageOps.invert(drawn())), "dark outer wall"),
        (lambda: saved(drawn(rows=("#" * 11, *PLAN[1:-1], "#" * 11))), "no way out: .* no gap"),
        (lambda: saved(drawn(rows=(*PLAN[:5], "#...#...#.#", PLAN[6]))), r"no way out: .* pixel \(23, 12\)"),
        (lambda: saved(drawn(rows=("#.#####.###", *PLAN[1:]))), "3 gaps"),
        (lambda: saved(spotted(drawn(), red=(23, 23), red_=(63, 63))), "red in more than one place"),
        (lambda: saved(spotted(drawn(), red=(23, 23), green=(29, 23))), "starts at its exit"),
        (lambda: saved(drawn(60, 1)), "too intricate"),
    ],
)
def test_a_picture_that_is_not_a_maze_is_refused(data, words):
    with pytest.raises(SetupError, match=f"cannot use 'x.png' as a maze: .*{words}"):
        MazeWorld.limit_for(Setup(map=InputFile("x.png", data())))


def test_regions_are_what_a_flood_finds():
    mask = np.random.default_rng(2).random((40, 50)) < 0.58
    found = regions(mask)
    for number in np.unique(found[mask]):
        image = Image.fromarray(mask.astype(np.uint8)).copy()
        ImageDraw.floodfill(image, np.argwhere(found == number)[0][::-1].tolist(), 2)
        assert np.array_equal(np.asarray(image) == 2, found == number)
