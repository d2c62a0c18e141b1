"""Receiving updates. Telegram is told that one has arrived only once its effect is stored.

PTB's own updater and webhook server acknowledge first, which loses moves in a crash, so its
`Application` is fed from here instead.
"""
