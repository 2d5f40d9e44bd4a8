"""Finds runs that something has died under, and carries them on."""
