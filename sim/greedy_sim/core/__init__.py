"""What a game is: rules, views, players, matches, tallies, tables and solvers. No game is named."""
