"""Everything that builds the shipped ECG models. Only this package needs PyTorch."""
