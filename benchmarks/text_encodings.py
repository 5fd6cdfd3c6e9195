"""How often `read_table` guesses the encoding of a small, mostly English table."""

import io
import logging
import random
from collections import Counter

from lrlib import read_table

TABLES = 300
WESTERN = "München José Peña Straße café Zoë Köln São Città £ €uro naïve Málaga Göteborg µg m²"
WORDS = {
    "utf-8": WESTERN,
    "cp1252": WESTERN,
    "gbk": "男 女 北京 上海 是 否 姓名 年龄 通过 张三 广州 本科",
    "cp1251": "пол муж жен Москва да нет возраст Иван город",
    "shift_jis": "男 女 東京 はい いいえ 年齢 名前 大阪 タナカ",
}


def verdict(encoding: str, rng: random.Random) -> str:
    """One column holds one to four foreign words, in a few of its rows or in all."""
    foreign = rng.sample(WORDS[encoding].split(), rng.randint(1, 4))
    share, rows = rng.choice([0.05, 0.3, 1]), rng.randint(10, 100)
    words = [rng.choice(foreign) if i == 0 or rng.random() < share else "York" for i in range(rows)]
    lines = (f"{rng.randint(20, 70)},{word},{rng.choice(['passed', 'failed'])}" for word in words)
    content = "\n".join(["age,word,result", *lines]).encode(encoding)
    try:
        return "right" if read_table(io.BytesIO(content))["word"].tolist() == words else "wrong"
    except ValueError:
        return "refused"


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    print("| Saved as | Right | Refused | Wrong letters |\n|---|--:|--:|--:|")
    for encoding in WORDS:
        rng = random.Random(0)
        counts = Counter(verdict(encoding, rng) for _ in range(TABLES))
        shares = (f"{counts[kind] / TABLES:.0%}" for kind in ("right", "refused", "wrong"))
        print(f"| {encoding} | {' | '.join(shares)} |")
