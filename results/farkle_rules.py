"""A rule of thumb. The first line that applies is used."""

# Fitted to optimal play in farkle (target=10000). It scores 47.16% against optimal.


def move(pot, dice, showing, moves, game):
    def legal(wanted):
        # There may be no choice.
        return wanted if wanted in moves else moves[0]

    # 1. When throw is allowed and pot is below 500: if dice is at least 3, throw; if not, bank.
    if "throw" in moves and pot < 500:
        return legal("throw") if dice >= 3 else legal("bank")
    # 2. When throw is allowed and pot is at least 1050: if dice is at least 5, throw; if not, bank.
    if "throw" in moves and pot >= 1050:
        return legal("throw") if dice >= 5 else legal("bank")
    # 3. When throw is allowed: if dice is at least 4, throw; if not, bank.
    if "throw" in moves:
        return legal("throw") if dice >= 4 else legal("bank")
    # 4. When the length of showing is below 4 and (1, 1, 5) is allowed: if dice is 6, play (1,); if
    # not, play (1, 1, 5).
    if len(showing) < 4 and (1, 1, 5) in moves:
        return legal((1,)) if dice == 6 else legal((1, 1, 5))
    # 5. When the length of showing is below 4 and the sum of showing is below 3: if dice is at
    # least 5, play (1,); if not, play (1, 1).
    if len(showing) < 4 and sum(showing) < 3:
        return legal((1,)) if dice >= 5 else legal((1, 1))
    # 6. When the length of showing is below 4 and pot is at least 700: if dice is 6, do as thrifty
    # does; if not, make the first legal move.
    if len(showing) < 4 and pot >= 700:
        return game.strategies["thrifty"](pot=pot, dice=dice, showing=showing, moves=moves) if dice == 6 else moves[0]
    # 7. When the length of showing is below 4: if dice is at least 5, do as thrifty does; if not,
    # make the first legal move.
    if len(showing) < 4:
        return game.strategies["thrifty"](pot=pot, dice=dice, showing=showing, moves=moves) if dice >= 5 else moves[0]
    # 8. When (5, 5) is allowed and dice is below 6: make the first legal move.
    if (5, 5) in moves and dice < 6:
        return moves[0]
    # 9. When (5, 5) is allowed: if the sum of showing is at least 13, make the first legal move; if
    # not, play (1,).
    if (5, 5) in moves:
        return moves[0] if sum(showing) >= 13 else legal((1,))
    # 10. When dice is below 6: make the first legal move.
    if dice < 6:
        return moves[0]
    # 11. When the length of showing is at least 5: make the first legal move.
    if len(showing) >= 5:
        return moves[0]
    # 12. Otherwise: if (2, 2, 2) is allowed, make the last legal move; if not, make the first legal
    # move.
    return moves[-1] if (2, 2, 2) in moves else moves[0]
