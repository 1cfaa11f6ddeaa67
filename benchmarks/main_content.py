"""How well the HTML reader finds the article in a page, on Scrapinghub's article extraction benchmark.

    python benchmarks/main_content.py ../shared/data/main-content

The method is that benchmark's: texts are compared as multisets of four-token shingles, precision and recall are
averaged over the pages, and F1 is taken of the two averages.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path
from statistics import fmean

from dedup.extract import html
from dedup.settings import ReadSettings

SHINGLE = 4


def shingles(text: str) -> Counter[tuple[str, ...]]:
    tokens = re.findall(r"\w+", text)
    starts = range(max(len(tokens) - SHINGLE + 1, 1)) if tokens else ()
    return Counter(tuple(tokens[start : start + SHINGLE]) for start in starts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds ground-truth.json and html/ID.html.gz")
    parser.add_argument("--articles", choices=["built-in", "trafilatura"], default="built-in")
    parser.add_argument("--pages", action="store_true", help="also print each page's precision and recall")
    arguments = parser.parse_args()

    pages = json.loads((arguments.folder / "ground-truth.json").read_bytes())
    precisions, recalls = [], []
    for name, page in pages.items():
        data = gzip.decompress((arguments.folder / "html" / f"{name}.html.gz").read_bytes())
        found = shingles(html.read(data, ReadSettings(articles=arguments.articles)).text)
        wanted = shingles(page["articleBody"])
        right = (found & wanted).total()
        if found:
            precisions.append(right / found.total())
        recalls.append(right / wanted.total())
        if arguments.pages:
            print(f"{right / max(found.total(), 1):.2f} {recalls[-1]:.2f} {name[:8]} {page['url']}")
    precision, recall = fmean(precisions), fmean(recalls)
    f1 = 2 * precision * recall / (precision + recall)
    print(f"{len(pages)} pages: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")


if __name__ == "__main__":
    main()
