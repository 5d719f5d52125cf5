"""Spreadsheets that are laid out for A4: a title, a line under it, a ruled table, closing lines."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import starmap
from typing import IO, Any, NamedTuple

from alerts.wording.phrases import Phrase
from db.errors import HeatpatrolError

#: Far more than anyone prints or signs, and under what a sheet can hold.
MAX_ROWS = 200_000
#: Up to this many rows are held in memory, where a text that repeats is written only once.
IN_MEMORY_ROWS = 60_000
HEADING_ROW = 2
LINE_POINTS = 15
A4 = 9
CELL = {"border": 1, "text_wrap": True, "align": "center", "valign": "vcenter"}
SIGNATURES = Phrase("Prepared by:{gap}Approved by:{gap}Office stamp:{gap}Date:")


Cell = str | float | None


class Column(NamedTuple):
    heading: Phrase
    width: int


def refuse_too_many(rows: int) -> None:
    if rows > MAX_ROWS:
        raise HeatpatrolError(
            Phrase(
                "That is {rows:,} visits, and a form holds {limit:,}. Choose fewer days or places.",
                rows=rows,
                limit=MAX_ROWS,
            )
        )


def office(places: Collection[tuple[str, str]]) -> str:
    """Of these districts and communities, the one there is; else a blank to fill in."""
    if len(places) == 1:
        return " ".join(*places).strip()
    districts = {district for district, _ in places}
    return (len(districts) == 1 and districts.pop()) or "_" * 20


class Form:
    def __init__(self, book: Any, name: str, columns: Sequence[Column]) -> None:
        self.sheet, self.columns, self.row = book.add_worksheet(name), columns, 0
        self._book = book
        self._room = [column.width - 1 for column in columns]
        self._cell = book.add_format(CELL)
        for index, column in enumerate(columns):
            self.sheet.set_column(index, index, column.width)
        self.sheet.set_landscape()
        self.sheet.set_paper(A4)
        self.sheet.set_margins(0.4, 0.4, 0.5, 0.6)
        self.sheet.fit_to_pages(1, 0)
        self.sheet.set_footer("&C&P / &N")
        self.sheet.repeat_rows(0, HEADING_ROW)
        self.sheet.freeze_panes(HEADING_ROW + 1, 0)

    def line(self, text: str, height: int = 24, **style: object) -> None:
        """A row of one cell, across the page."""
        look = self._book.add_format({"valign": "vcenter", **style})
        self.sheet.set_row(self.row, height)
        self.sheet.merge_range(self.row, 0, self.row, len(self.columns) - 1, text, look)
        self.row += 1

    def cells(self, values: Sequence[Cell], **style: object) -> None:
        # Not every spreadsheet program makes a row taller for wrapped text.
        height = 7 + LINE_POINTS * max(1, *starmap(_lines, zip(values, self._room, strict=True)))
        self.sheet.set_row(self.row, height)
        look = self._book.add_format(CELL | style) if style else self._cell
        self.sheet.write_row(self.row, 0, values, look)
        self.row += 1


@lru_cache(4096)
def _lines(value: Cell, room: int) -> int:
    if (text := str(value or "")).isascii():
        return -(-len(text) // room)
    from wcwidth import wcswidth

    return -(-wcswidth(text) // room)


@contextmanager
def workbook(
    file: IO[bytes], language: str, rows: int = 0
) -> Iterator[Callable[[str, str, str, Sequence[Column]], Form]]:
    """Gives a function that begins a sheet."""
    import xlsxwriter

    def new_form(name: str, title: str, subtitle: str, columns: Sequence[Column]) -> Form:
        sheet = Form(book, name, columns)
        # Whatever it looks like, text is never a formula or a link.
        sheet.sheet.add_write_handler(str, lambda page, *cell: page.write_string(*cell))
        sheet.line(title, 36, bold=True, font_size=18, align="center")
        sheet.line(subtitle)
        headings = [column.heading.say(language) for column in columns]
        sheet.cells(headings, bold=True, bg_color="#E8EDF2")
        return sheet

    with xlsxwriter.Workbook(file, {"constant_memory": rows > IN_MEMORY_ROWS}) as book:
        yield new_form


@contextmanager
def form(
    file: IO[bytes], title: str, subtitle: str, columns: Sequence[Column], language: str, rows: int
) -> Iterator[Form]:
    """A workbook of one sheet, with about so many `rows`."""
    with workbook(file, language, rows) as new_form:
        yield new_form(title, title, subtitle, columns)
