"""The views of the Holter page."""
