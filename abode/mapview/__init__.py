"""The debugger's map, for any world. It reads only a `Recording`, which may still be growing.

    view = MapView()
    view.set_recording(recording)
    view.show_time(seconds)  # for each picture; it has no clock of its own

`MapView` documents the rest.
"""

from abode.mapview.view import MapView as MapView
