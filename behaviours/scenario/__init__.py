"""What the worlds that are scenarios of the RTS simulator share: an agent and a radio for each unit."""
