"""Runs tables: executes commands, keeps deadlines, moves computers and counts results.

It knows no Telegram. What a commit owes to a venue, a front takes from `Commits.claimed`.
"""
