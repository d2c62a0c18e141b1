"""The client: one connection to Redis, direct or through Sentinel, that runs Lua scripts."""
