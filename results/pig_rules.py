"""A rule of thumb. The first line that applies is used."""

# Fitted to optimal play in pig (target=100 faces=0:1,2:1,3:1,4:1,5:1,6:1). It scores 49.80% against
# optimal.


def hold(score, opponent, pot):
    # 1. When opponent is at least 74: roll.
    if opponent >= 74:
        return False
    # 2. When score + pot is at least 85: roll.
    if score + pot >= 85:
        return False
    # 3. When score + pot is at least 78 and score is below 66: if opponent is at least 124 - score,
    # roll; if not, hold.
    if score + pot >= 78 and score < 66:
        return opponent < 124 - score
    # 4. When score + pot is at least 78: if pot is at least 19 + (opponent - score) / 6, hold; if
    # not, roll.
    if score + pot >= 78:
        return pot >= 19 + (opponent - score) / 6
    # 5. When opponent is below 48: if pot is at least 21 + (opponent - score) / 10, hold; if not,
    # roll.
    if opponent < 48:
        return pot >= 21 + (opponent - score) / 10
    # 6. When score + pot is at least 71: if pot is at least opponent / 2 - 11, hold; if not, roll.
    if score + pot >= 71:
        return pot >= opponent / 2 - 11
    # 7. Otherwise: if pot is at least 24 + (opponent - score) / 15, hold; if not, roll.
    return pot >= 24 + (opponent - score) / 15
