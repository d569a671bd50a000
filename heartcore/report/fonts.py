"""DejaVu Sans, which covers Latin, Greek and Cyrillic, from the copy that matplotlib ships."""

from pathlib import Path

import matplotlib
from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily
from reportlab.pdfbase.ttfonts import TTFont

REGULAR = "DejaVuSans"
BOLD = "DejaVuSans-Bold"

for _name in (REGULAR, BOLD):
    registerFont(TTFont(_name, Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{_name}.ttf"))
registerFontFamily(REGULAR, normal=REGULAR, bold=BOLD)
