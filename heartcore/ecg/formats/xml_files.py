"""XML exports, told apart by their root element."""

from defusedxml import DefusedXmlException, ElementTree

from heartcore.ecg.formats.aecg import from_aecg
from heartcore.ecg.formats.muse import from_muse
from heartcore.ecg.formats.philips import from_philips
from heartcore.ecg.formats.stored import Stored
from heartcore.errors import HeartCoreError
from heartcore.files import InputFile
from heartcore.signals.parsing import parsing

MAX_XML_MB = 30
_READERS = {"RestingECG": from_muse, "restingecgdata": from_philips, "AnnotatedECG": from_aecg}


def from_xml(file: InputFile) -> Stored:
    if len(file.content) > MAX_XML_MB * 1e6:
        raise HeartCoreError(f"{file.name} is past the limit of {MAX_XML_MB} MB for an XML file.")
    with parsing(file.name, "an ECG in XML"):
        try:
            root = ElementTree.fromstring(file.content)
        except DefusedXmlException as error:
            raise HeartCoreError(f"{file.name} declares XML entities, which no ECG export needs.") from error
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        if root.tag not in _READERS:
            raise HeartCoreError(f"{file.name} is XML, but not a GE MUSE, Philips or HL7 aECG export.")
        return _READERS[root.tag](file.name, root)
