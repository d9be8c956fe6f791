"""Recordings: what happened in a match, as plain data. See docs/reference/recording-format.md."""

from posh_arena.recording.format import RecordingError as RecordingError
from posh_arena.recording.reader import Recording as Recording
from posh_arena.recording.reader import read_recording as read_recording
from posh_arena.recording.writing.recorder import Recorder as Recorder
from posh_arena.recording.writing.recorder import record_match as record_match
from posh_arena.recording.writing.recorder import recording_to as recording_to
