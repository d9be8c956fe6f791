"""Draws a plan for a notebook. `Plan._repr_svg_` runs this as a program, which keeps Qt out of the kernel.

It reads the plan's text, file name and used texts as JSON, and writes SVG.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from abode.app import launch
from posh import parse_plan

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        picture = Path(folder, "plan.svg")
        launch.draw(parse_plan(*json.load(sys.stdin)), picture, "logic", 1, None)
        sys.stdout.buffer.write(picture.read_bytes())
