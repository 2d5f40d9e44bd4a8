"""The talk: its turns, its rules, what speakers are told and how their replies are read."""
