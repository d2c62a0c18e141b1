"""The only user of Redis: records, their versions, and the Lua scripts."""
