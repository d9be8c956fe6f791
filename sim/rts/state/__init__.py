"""The data of one game: its units, tiles, players and timers. `GameState` holds them together."""
