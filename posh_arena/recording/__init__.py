"""Recordings: what happened in a match, as plain data. docs/recordings.md has the format."""

from posh_arena.recording.format import RecordingError
from posh_arena.recording.reader import Recording, read_recording
from posh_arena.recording.recorder import Recorder, record, recording_to

__all__ = ["Recorder", "Recording", "RecordingError", "read_recording", "record", "recording_to"]
