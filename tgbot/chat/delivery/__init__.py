"""Bringing chats up to date with what is stored, within Telegram's limits.

A delivery goes in steps of one write each. A step compares what should be shown with what was,
so any number of changes that come between two steps cost one edit.
"""
