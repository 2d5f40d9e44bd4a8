"""Decisions whose files imply one right choice and one deciding figure, so that code can score the advice."""
