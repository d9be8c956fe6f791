"""A plateau with a false slope: only a draw of 2 to 4 wins, and a loser scores more the further it draws."""

import archery

from posh_arena import Ending


class Contest(archery.Archery):
    players = 2

    def ending(self):
        hits = [2 <= one.drawn <= 4 for one in self.archers]
        return Ending(hits.index(True) if sum(hits) == 1 else None, "the shots are over")

    def score(self, player):
        return self.archers[player].drawn
