"""The views of the CTG page."""
