"""Both papers' methods, on a cohort of the researcher's choice. Nothing here touches the shipped network."""
