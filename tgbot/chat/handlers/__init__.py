"""Reading a press, a command or a typed number, asking reception, and wording its answer.

No handler reaches the store, and none writes to a chat: it leaves a letter, for delivery to send.
"""
