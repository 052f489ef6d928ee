"""A list's count, as the page shows it."""

_ROMAN = (("m", 1000), ("cm", 900), ("d", 500), ("cd", 400), ("c", 100), ("xc", 90), ("l", 50), ("xl", 40),
          ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))  # fmt: skip
_ALPHABETS = {"a": "abcdefghijklmnopqrstuvwxyz", "а": "абвгдежзиклмнопрстуфхцчшщыэюя", "*": "*†‡§"}
_SERIES = {
    "One": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen "
    "Seventeen Eighteen Nineteen Twenty",
    "First": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth "
    "Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth",
    "①": " ".join(map(chr, range(0x2460, 0x2474))),
    "一": "一 二 三 四 五 六 七 八 九 十 十一 十二 十三 十四 十五 十六 十七 十八 十九 二十",
}


def numeral(count: int, kind: str, *, doubled: bool = False) -> str:
    """`kind` is how the first item is counted, such as 1, 01, a or I. After z comes aa and then ab, or bb if
    letters are `doubled`. Past the end of a series, the count is in digits."""
    text = f"{count:02}" if kind == "01" else str(count)
    if not 0 < count < 4000:
        return text
    if kind in _SERIES:
        return dict(enumerate(_SERIES[kind].split(), 1)).get(count, text)
    if kind == "1st":
        return text + ("th" if 10 < count % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th"))
    if letters := _ALPHABETS.get(kind.lower()):
        rounds, place = divmod(count - 1, len(letters))
        before = letters[place] * rounds if doubled or not rounds else numeral(rounds, kind)
        text = before + letters[place]
    elif kind in ("i", "I"):
        text = ""
        for letters, value in _ROMAN:
            times, count = divmod(count, value)
            text += letters * times
    return text.upper() if kind.isupper() else text
