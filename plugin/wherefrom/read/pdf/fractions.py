"""A fraction is two words with a bar between them, which read by lines would make ¾ kg into 4 kg."""

from dataclasses import replace

from wherefrom.read.formulas import fraction
from wherefrom.read.pdf.rules import Rule
from wherefrom.read.pdf.words import PlacedWord

_LONGEST_BAR = 120  # points


def with_fractions(words: list[PlacedWord], rules: list[Rule]) -> list[PlacedWord]:
    for bar in [rule for rule in rules if rule.end - rule.start < _LONGEST_BAR][:300]:
        near = [word for word in words if abs(word.y - bar.at) < word.size * 1.4]
        stacked = [word for word in near if bar.start - 1 < word.left and word.right < bar.end + 1]
        above, below = ([word for word in stacked if (word.y < bar.at) == side] for side in (True, False))
        # The text beside it stands level with the bar, as it does not beside a sum or an underlined word.
        beside = [
            word
            for word in near
            if above and below and above[0].y + 1 < word.y < below[0].y - 1
            if max(word.left - bar.end, bar.start - word.right) < word.size and word not in stacked
        ]
        if beside:
            text = fraction(*(" ".join(word.text for word in half) for half in (above, below))).strip(
                "\0\u2064"
            )
            whole = replace(beside[0], text=text, left=bar.start, right=bar.end, space="written")
            words = [word for word in words if word not in stacked]
            position = words.index(beside[0])
            words.insert(position + (beside[0].left < bar.start), whole)
    return words
