"""One module for each file format. Each gives a `Stored`, which `reading` turns into a `Recording`."""
