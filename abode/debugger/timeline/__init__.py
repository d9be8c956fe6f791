"""The debugger's timeline: its tracks and the playback controls."""
