"""The live table: a Mini App whose page is sent frames, and sends back buttons' data.

A page's press is handled as a chat's is, so this front stands on `chat`.
"""
