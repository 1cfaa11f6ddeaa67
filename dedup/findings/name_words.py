"""What the words in a file's name say about the kind of document."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names that programs and people give to anything.
GENERIC = _words("""document documents doc docs dokument documento file datei fichier scan scanned img image untitled
    unnamed unbenannt attachment download export output print page book mappe presentation microsoft word item text txt
    pdf docx tmp temp misc""")
SIGNED = _words("signed countersigned executed unterschrieben unterzeichnet signé signée firmado firmato ondertekend")
TEMPLATES = _words("template templates blank vorlage vorlagen muster modèle modèles plantilla plantillas")
# A year in such a name is a version's. In any other it may be a period's, as in "Budget 2024".
MAINTAINED = _words("""policy policies procedure procedures handbook manual guide guideline guidelines terms conditions
    rules code regulations standard specification template checklist charter instructions faq sop richtlinie handbuch
    anleitung ordnung satzung agb politique manuel règlement política""")
# Each of these is one of many on its form. A date in its name is an event's, and another party makes another document.
PERIODIC = _words("""minutes meeting agenda notes report invoice receipt statement order quote offer letter log
    newsletter timesheet audit inspection visit review assessment payslip contract agreement certificate results weekly
    appraisal proposal application claim decision lease nda cv survey
    monthly daily protokoll bericht rechnung angebot vertrag compte rapport facture acta informe factura""")
AGREEMENTS = _words("agreement contract lease nda vertrag")
# Folders that differ only in a number after one of these are those of two cases or periods.
NUMBERED = _words("meeting session week wk kw cw month q quarter sprint round case claim order ticket job sitzung")
# A file with any other ending may be one that a program looks for in its folder: a font, a setting, a style sheet.
DOCUMENT_ENDINGS = _words("""doc docx docm dot dotx dotm rtf odt ott wpd pages pdf xps htm html xhtml mht mhtml eml msg
    idml icml indd txt text md markdown epub ppt pptx pptm pps ppsx potx odp key xls xlsx xlsm xlsb xltx ods numbers csv
    tsv pub vsd vsdx one odg zip 7z rar""")
ABOUT_THEIR_FOLDER = _words("readme license licence copying notice authors contributing changelog index")
