"""Cardiology studies as a compute package: `ctg`, `holter`, `ihd` and `ecg`."""
