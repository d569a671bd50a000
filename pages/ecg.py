from heartcore.ui import layout
from heartcore.ui.ecg import browse, upload

READ, BROWSE = "Read an ECG", "Browse PTB-XL"

view = layout.header(
    "ECG",
    "Twelve leads on ECG paper, with calipers, measurements and an automated reading.",
    (READ, BROWSE, layout.EXPLORE),
)
if view == READ:
    upload.show()
elif view == BROWSE:
    browse.show()
else:
    from heartcore.ui.ecg import explore

    explore.show()
