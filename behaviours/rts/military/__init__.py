"""The army: attack, defence, harassment and abilities."""
