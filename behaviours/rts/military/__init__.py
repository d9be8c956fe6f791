"""The army and the scouts: attack, defence, harassment, abilities and scouting."""
