"""The IHD page's views."""
