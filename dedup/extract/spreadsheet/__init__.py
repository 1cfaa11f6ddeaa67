"""Spreadsheets (XLSX, XLSB, XLS, ODS): the cells as they are displayed, one paragraph a row."""

from dedup.extract import ooxml, opendocument
from dedup.extract.content import Content
from dedup.extract.package import Package
from dedup.extract.paragraphs import tidy
from dedup.settings import ReadSettings


def read(source: Package | bytes, settings: ReadSettings) -> Content:
    if not isinstance(source, Package):
        from dedup.extract.spreadsheet import xls

        return xls.read(source)
    if "content.xml" in source:
        from dedup.extract.spreadsheet import ods

        opendocument.refuse_encrypted(source)
        workbook = ods.read_workbook(source)
        content = opendocument.package_content(source, "ods", tidy(workbook.text()))
    else:
        from dedup.extract.spreadsheet import xlsb, xlsx

        main = "xl/workbook.bin" if "xl/workbook.bin" in source else ooxml.main_part(source, "xl/workbook.xml")
        workbook = (xlsb if main.endswith(".bin") else xlsx).read_workbook(source, main)
        workbook.extras.comments = bool(source.checksums("xl/comments"))
        content = ooxml.package_content(source, "xlsx", tidy(workbook.text()))
    content.extras.update(workbook.extras)
    return content
