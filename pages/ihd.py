from heartcore.ui.layout import EXPLORE, header

QUESTIONNAIRE, TABLE = "Questionnaire", "Table of patients"

view = header(
    "Ischemic heart disease",
    "Ten-year risk by the guideline equations, and how common a diagnosis is among people with the same answers.",
    (QUESTIONNAIRE, TABLE, EXPLORE),
)
if view == QUESTIONNAIRE:
    from heartcore.ui.ihd.questionnaire import show
elif view == TABLE:
    from heartcore.ui.ihd.table import show
else:
    from heartcore.ui.ihd.explore import show
show()
