"""The only user of python-telegram-bot.

`intake` receives updates, `handlers` turn them into stored changes, and `delivery`, apart from
both, brings each chat up to date with what is stored.
"""
