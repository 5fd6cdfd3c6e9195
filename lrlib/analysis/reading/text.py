"""From a text file's bytes to its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from charset_normalizer import from_bytes

from lrlib.analysis.reading.rows import Rows, check_cells, collect

# Given every encoding to choose from, a detector takes a lone é or £ for a rarer one's letter.
# Even cp1251 is one too many: it spoils Western files that have °C or µg.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030", "cp932"]
SEPARATORS = "\t;|,"  # The first wins a tie, since commas also stand inside numbers.
NAMED_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " "}


def decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    advice = "name its encoding, such as gbk or cp1251, with --encoding (encoding=)."
    guessed = encoding is None
    if encoding is None:
        likely = [match.encoding for match in from_bytes(data, cp_isolation=ENCODINGS)]
        if not likely:
            raise ValueError(f"This is no kind of file that lrlib knows. If it is text, {advice}")
        encoding = "utf_8" if "utf_8" in likely else likely[0]  # nothing is valid UTF-8 by chance
    try:
        text = data.decode(encoding).removeprefix("\ufeff").replace("\0", "")
    except (UnicodeError, LookupError):
        raise ValueError(f"The file cannot be read as {encoding}: {advice}") from None
    if guessed and not encoding.startswith("utf") and (letter := re.search(r"[^\0-\x7f]", text)):
        nearby = text[max(letter.start() - 15, 0) : letter.end() + 15]
        word = next(word for word in re.split(r'[\0- ",;|]', nearby) if letter[0] in word)
        notes.append(
            f"Read the file as {encoding}, which gives ‘{word}’. If that is wrong, {advice}"
        )
    return text


def split(text: str, sep: str | None) -> Rows:
    if declared := re.match(r"sep=(.)(?=[\r\n])", text):
        sep, text = sep or declared[1], text[declared.end() :]
    sep = NAMED_SEPARATORS.get(sep, sep) if sep else _find_separator(text)
    if len(sep) != 1:
        raise ValueError(f"The separator must be one character, 'tab' or 'space', not {sep!r}.")
    if sep == " ":
        text = text.replace("\t", " ").removeprefix("# ")  # NumPy marks its header so
        text = text.replace(r"\"", '""')  # R's way to write a quotation mark
    else:
        check_cells(text.count(sep))
        if '" ' in text:  # The strict parser allows no space after a closing quote.
            edge = rf"[^{re.escape(sep)}\r\n]"
            text = re.sub(rf'(?<!{edge})( *+"(?:[^"]++|"")*+") *(?!{edge})', r"\1", text)
    return Rows(collect(_parse(text, sep)), sep, quoted=bool(re.match(r'".*\r?\n"', text)))


def _find_separator(text: str) -> str:
    """The separator that cuts most of the first rows into the same number of fields."""

    def agreement(sep: str) -> float:
        start = io.StringIO(text[: csv.field_size_limit()], newline=None)
        rows = islice(csv.reader(filter(str.strip, start), delimiter=sep), 200)
        lengths = Counter(map(len, rows))
        return max((lengths[n] / lengths.total() for n in lengths if n > 1), default=0)

    best, lines = max(SEPARATORS, key=agreement), text[:10_000].strip().splitlines()
    # Spaces also stand inside values, so they count only where nothing else does.
    spaced = sum(" " in line.strip() for line in lines) > len(lines) / 2
    decimal_commas = best == "," and not re.search(r"\A.*,|\D,|,\D", "\n".join(lines))
    return " " if spaced and (agreement(best) < 0.25 or decimal_commas) else best


def _parse(text: str, sep: str) -> Iterator[tuple[int, Sequence[str]]]:
    """By the csv module: pandas pads a short row in silence, which hides shifted values."""
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row[:-1] if sep == " " and row[-1:] == [""] else row
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} has a stray quotation mark or an overlong cell ({error}). "
            "Fix it in the file, or name the separator with --sep (sep=)."
        ) from None
