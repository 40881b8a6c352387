def hold(pot):
    return pot >= 2
