"""What all games share: the lobby, seats, the turn clock, rematches and standings.

`lobby`, `play`, `seats` and `schedule` are pure. `keeper` stores what they decide.
"""
