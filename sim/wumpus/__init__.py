"""The Wumpus world of Russell and Norvig: a dark cave with pits, a monster and a chest of gold."""
