from posh import Behaviour, action


class Wings(Behaviour):
    @action
    def fly(self):
        return self.race.move(self.lane, 3)
