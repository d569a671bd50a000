"""PDF, CSV and JSON from a result."""
