"""From a press, a command or a typed number to a stored change, and a reply.

No handler writes to a chat: it changes a table or leaves a letter, and delivery does the rest.
"""
