"""How many altered sentences the checker marks, and how many true ones.

python benchmarks/entailment.py

The sentences in text/claims.jsonl were written and labelled by a model.
"""

from statistics import fmean

from text_sets import HERE, records
from wherefrom.answer.entailment import FOLLOWS_FROM, chance_of
from wherefrom.inference.checker import Checker


def main() -> None:
    checker, lines = Checker.load(), records(HERE / "text/claims.jsonl")
    chances: dict[str, list[float]] = {}
    for line in lines:
        true, altered = (
            chance_of(checker, f"{line['source']}. {line['quote']}", line[key]) for key in ("true", "altered")
        )
        for name, chance in (("true", true), ("altered", altered), (f"altered: {line['change']}", altered)):
            chances.setdefault(name, []).append(chance)
    bars = sorted({0.01, 0.1, 0.5, FOLLOWS_FROM})
    print(f"| sentences | count | {' | '.join(f'marked below {bar}' for bar in bars)} |")
    print(f"|{' --- |' * (len(bars) + 2)}")
    for name, own in sorted(chances.items()):
        shares = (f"{100 * fmean(chance < bar for chance in own):.0f}" for bar in bars)
        print(f"| {name} | {len(own)} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
