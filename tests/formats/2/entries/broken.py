def hold(pot):
    return None
