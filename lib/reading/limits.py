"""What the audit takes on, and how it says no."""

MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_UNPACKED_MEGABYTES = 150
MAX_ROWS = 100_000
MAX_COLUMNS = 300
MAX_CELLS = 6_000_000
# Room for titles and headings above the largest table.
SPARE_ROWS = 60


class Refusal(Exception):
    """`cause` names a message in the catalogue, and `values` fill it. They may hold the file's own text."""

    def __init__(self, cause: str, **values: object) -> None:
        super().__init__(cause)
        self.cause, self.values = cause, values


def check_size(rows: int = 0, columns: int = 0, unpacked: int = 0) -> None:
    if rows > MAX_ROWS:
        raise Refusal("too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise Refusal("too_many_columns", limit=MAX_COLUMNS)
    if rows * columns > MAX_CELLS:
        raise Refusal("too_many_cells", limit=MAX_CELLS)
    if unpacked > MAX_UNPACKED_MEGABYTES * 2**20:
        raise Refusal("unpacks_too_big", limit=MAX_UNPACKED_MEGABYTES)
