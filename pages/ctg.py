from heartcore.ui.layout import EXPLORE, header

view = header(
    "Fetal CTG",
    "Compare extreme learning machines (ELM) on cardiotocograms, or read a fetal state from a trace's analysis.",
    [EXPLORE, "Assess a trace"],
)
if view == EXPLORE:
    from heartcore.ui.ctg.explore import show
else:
    from heartcore.ui.ctg.assess import show
show()
