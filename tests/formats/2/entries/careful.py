def hold(pot):
    return pot >= 1
