def hold(pot):
    return pot >= 16
