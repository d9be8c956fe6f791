"""The debugger's map, for any world. It reads only a `Recording`, which may still be growing."""

from abode.mapview.view import MapView as MapView
