"""Excel's format before 2007. It is not compressed, so the limit on the file's size bounds it."""

import io
from typing import Any

import xlrd

from lib.reading.formats import Rows, as_shown, damage_refused, merges


def _book(data: bytes, **options: bool) -> Any:
    # xlrd's log quotes the workbook, which must stay out of the server's.
    return xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), on_demand=True, ragged_rows=True, **options)


def sheets(data: bytes) -> dict[str, bool]:
    """Each sheet's name, and whether it is visible."""
    with damage_refused(), _book(data) as book:
        visible = {}
        for name in book.sheet_names():
            visible[name] = book.sheet_by_name(name).visibility == 0
            book.unload_sheet(name)
        return visible


def _cell(cell: Any, datemode: int, formats: dict[int, str]) -> str:
    kind, value = cell.ctype, cell.value
    if kind == xlrd.XL_CELL_DATE and 1 <= value < 10**6:
        return str(xlrd.xldate_as_datetime(value, datemode))
    if kind == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(value, "#N/A")
    return as_shown(bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value, formats.get(cell.xf_index, ""))


def read(data: bytes, name: str) -> tuple[Rows, int]:
    """The sheet's rows, and how many hold anything."""
    with damage_refused(), _book(data, formatting_info=True) as book:
        sheet, datemode = book.sheet_by_name(name), book.datemode
        formats = {style.xf_index: book.format_map[style.format_key].format_str or "" for style in book.xf_list}
    rows = ((index + 1, [_cell(cell, datemode, formats) for cell in sheet.row(index)]) for index in range(sheet.nrows))
    merged = [merges.Merge(column, top + 1, end) for top, end, column, _ in sheet.merged_cells]
    filled = sum(any(value != "" for value in sheet.row_values(index)) for index in range(sheet.nrows))
    return merges.filled_down(rows, merged), filled
