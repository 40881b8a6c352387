from greedy_sim import Points, TurnGame


class Toll(TurnGame):
    players = 1

    def start(self):
        return "road"

    def moves(self, position):
        return ["2nd", "park"]

    def outcomes(self, position, move):
        return [(1, Points(5) if move == "park" else Points(1, then="road"))]
