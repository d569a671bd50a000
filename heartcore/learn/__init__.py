"""Learning methods that know no medicine."""
