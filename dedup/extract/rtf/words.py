"""RTF's control words, by what they do. A destination is a word that gives its group a text of its own."""


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Styles, which every run repeats; settings; editing marks; properties; and copies for programs that know less.
HARMLESS = _words("""
    stylesheet latentstyles listtable listoverridetable listpicture pn pnseclvl defchp defpap pgptbl pgdsctbl pgdscno
    themedata colorschememapping background fchars lchars panose falt fname fontemb fontfile filetbl generator
    wgrffmtfilter xmlnstbl xmlopen xmlclose datastore docvar template mmathPr mctrlPr passwordhash password
    protusertbl protstart protend writereservhash writereservation rsidtbl revtbl oldcprops oldpprops oldtprops
    oldsprops bkmkstart bkmkend mvfmf mvfml mvtof mvtol atnid atnauthor atndate atntime atnref atnicn atnparent
    atrfstart atrfend tc xe userprops subject manager company operator category keywords comment doccomm hlinkbase
    creatim revtim printim buptim ftnsep ftnsepc ftncn aftnsep aftnsepc aftncn picprop blipuid datafield fldtype
    ffname ffdeftext ffformat ffhelptext ffstattext ffentrymcr ffexitmcr objclass objname objalias objsect objtime
    oleclsid nonesttables nonshppict shprslt mmathPict htmltag mhtmltag expandedcolortbl hyphen flymaincnt flyvert
    flyhorz flyanchor svb hsv rdf listtag abiendtable abiendcell abicellprops
""")
HEADERS_FOOTERS = _words("header headerf headerl headerr footer footerf footerl footerr")
TEXT_BOXES = _words("shptxt dptxbxtext")
STORIES = HEADERS_FOOTERS | TEXT_BOXES | {"footnote"}
LIST_LABELS = _words("listtext pntext")
# What the parts of an equation stand between, as in a Word file's text.
EQUATION_PARTS = {
    **dict.fromkeys(("mnum", "msub", "mdeg", "mlim"), "({})"), "mden": "/({})", "msup": "^({})", "mrad": "√({})",
    "md": "({})",
}  # fmt: skip
BINARY = _words("pict objdata")
DESTINATIONS = (
    _words("fonttbl colortbl info title author footnote annotation fldinst ffl shpinst do sn sv upr")
    | HEADERS_FOOTERS | TEXT_BOXES | LIST_LABELS | BINARY | EQUATION_PARTS.keys()
)  # fmt: skip
# After \*, any other word begins a destination that we do not know.
SHOWN_THOUGH_STARRED = _words("shppict ud moMath moMathPara cs ts formfield nesttableprops")

CHARACTERS = {
    **dict.fromkeys(("par", "line", "sect", "page", "column", "\n", "\r"), "\n"),
    **dict.fromkeys(("emspace", "enspace", "qmspace", "~"), " "),
    "tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "_": "-",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
}  # fmt: skip
CODE_PAGES = {  # by a font's \fcharset
    77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
    177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}  # fmt: skip
CHARACTER_SETS = {"mac": 10000, "pc": 437, "pca": 850}
NOTE_STYLES = {"nar": "1", "nalc": "a", "nauc": "A", "nrlc": "i", "nruc": "I", "nchi": "*"}  # after \ftn or \aftn
