"""Segments a picture into walls and floor, and finds its coloured marks."""

import warnings
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from sim.maze.layout import MazeError
from sim.maze.masks import Mask, regions, run_starts

MAX_PIXELS = 4096  # to a side
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_TOO_LARGE = f"it is over {MAX_PIXELS} pixels wide or high; scale it down"
_DARK = 0.62  # of the way from ink to paper: over a half, since a thin line that is smoothed is grey
_MIN_CONTRAST = 24
_VIVID = 70  # by which a mark's colour outdoes the other two
_SPECK, _SPECK_ROOM = 4, 8  # a blot of so few pixels is dirt, where passages are at least so wide

Pixel = tuple[int, int]  # row and column


class Segmentation(NamedTuple):
    """A picture's walls, and the centres of its green and red marks, if it has them."""

    walls: Mask
    green: Pixel | None
    red: Pixel | None


def segment(data: bytes) -> Segmentation:
    """Segments an image file's contents. Raises MazeError if they cannot be read, or show no walls."""
    image = _open_image(data)
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 8 bits, not scale them
        deep = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        if (clear := image.info.get("transparency")) is not None:
            deep[deep == clear] = deep.max()
        image = Image.fromarray(((deep - deep.min()) * (255 / (np.ptp(deep) or 1))).astype(np.uint8))
    drawn = image.convert("RGBA")
    flat = Image.new("RGB", image.size, "white")
    flat.paste(drawn, mask=drawn)
    light = np.asarray(flat.convert("L"))
    red, green, blue = (np.asarray(one, np.int16) for one in flat.split())
    marks = green - np.maximum(red, blue) > _VIVID, red - np.maximum(green, blue) > _VIVID
    unmarked = ~(marks[0] | marks[1])
    walls = _threshold(light, unmarked)
    if not walls.any():  # white lines on nothing
        walls = _threshold(255 - np.asarray(drawn.getchannel("A")), unmarked)
    places = _mark_centre(marks[0], "green"), _mark_centre(marks[1], "red")
    if not walls.any():
        raise MazeError("it is all one shade; draw dark walls on a light ground")
    return Segmentation(_despeckle(walls), *places)


def _open_image(data: bytes) -> Image.Image:
    if not data:
        raise MazeError("the file is empty")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(BytesIO(data), formats=FORMATS)
            if max(image.size) <= MAX_PIXELS:
                image.load()
                upright = ImageOps.exif_transpose(image) or image
                return upright.getchannel(0) if upright.mode == "LAB" else upright
    except Image.DecompressionBombError:
        pass
    except UnidentifiedImageError:
        raise MazeError("it is not a picture; save it as PNG, JPEG, GIF, BMP, TIFF, WebP or PBM") from None
    except Exception as error:  # Pillow's readers raise many kinds
        raise MazeError(f"the picture is damaged ({error})") from None
    raise MazeError(_TOO_LARGE)


def _threshold(light: NDArray[np.uint8], among: Mask) -> Mask:
    """The dark pixels. Ink and paper are the shades at either end, but for a few stray pixels."""
    counts = np.cumsum(np.bincount(light[among], minlength=256))
    ink, paper = np.searchsorted(counts, [counts[-1] * 0.002, counts[-1] * 0.9]).tolist()
    if paper - ink < _MIN_CONTRAST:  # there is very little of one of them
        ink, paper = np.searchsorted(counts, [1, counts[-1]]).tolist()
    dark: Mask = among & (light < ink + _DARK * (paper - ink)) & (paper - ink >= _MIN_CONTRAST)
    return dark


def _mark_centre(mark: Mask, colour: str) -> Pixel | None:
    """The middle pixel of a coloured mark, if there is one. Stray pixels, as from JPEG, are ignored."""
    if not mark.any():
        return None
    patches = regions(mark)
    sizes = np.bincount(patches[mark])
    pixels = np.argwhere(patches == sizes.argmax())
    if (sizes * 3 > sizes.max()).sum() > 1 or np.ptp(pixels, axis=0).max() > max(mark.shape) / 3:
        role = "start" if colour == "green" else "exit"
        raise MazeError(f"it has {colour} in more than one place; one {colour} spot marks the {role}")
    row, column = pixels[np.abs(pixels - pixels.mean(axis=0)).sum(axis=1).argmin()].tolist()
    return row, column


def _despeckle(walls: Mask) -> Mask:
    """The walls without specks of dirt."""
    if (~walls).sum() < _SPECK_ROOM * run_starts(~walls).sum():
        return walls
    # A slanting line one pixel wide joins only at corners, so the walls are thickened to find what is apart.
    thick = walls.copy()
    thick[1:] |= walls[:-1]
    thick[:, 1:] |= thick[:, :-1].copy()
    blots = regions(thick)
    kept: Mask = walls & (np.bincount(blots[walls], minlength=blots.max() + 1) > _SPECK)[blots]
    return kept
