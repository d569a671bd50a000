"""Twelve-lead ECG classification by networks trained on PTB-XL."""

from heartcore.ecg.classifier.results import Classification, Explanation, Finding

__all__ = ["Classification", "Explanation", "Finding"]
