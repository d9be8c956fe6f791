"""The contract between a game and the rest of the toolkit. Users import it from `posh_arena`."""

from posh.world.base import Ending as Ending
from posh.world.base import Opponent as Opponent
from posh.world.base import World as World
from posh.world.event import Event as Event
from posh.world.frames import COLUMNS as COLUMNS
from posh.world.frames import IN_FOG as IN_FOG
from posh.world.frames import IN_SIGHT as IN_SIGHT
from posh.world.frames import NONE as NONE
from posh.world.frames import WHOLE as WHOLE
from posh.world.frames import Area as Area
from posh.world.frames import Entity as Entity
from posh.world.frames import Frame as Frame
from posh.world.frames import Look as Look
from posh.world.frames import Ray as Ray
from posh.world.frames import Shape as Shape
from posh.world.frames import Snapshot as Snapshot
from posh.world.review import Symptom as Symptom
from posh.world.setup import InputFile as InputFile
from posh.world.setup import Setup as Setup
from posh.world.setup import SetupError as SetupError
from posh.world.view import View as View
