"""The private Redis server, for operators who have not named one."""
