"""The views of the ECG page."""
