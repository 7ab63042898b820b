"""Tables and graphs as files, and a user's own table or chart with changes written into it."""
