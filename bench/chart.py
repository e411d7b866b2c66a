"""Draws the comparisons that have a goal as bars."""

from xml.sax.saxutils import escape

from bench.workloads import Result

WIDTH, LABELS, ROW, TOP = 860, 430, 26, 44
LONGEST_RATIO = 12
FIGURES = {"_per_s": "/s", "_ms": ""}


def draw(comparisons: Result) -> str:
    rows = {name: row for name, row in comparisons.items() if row["goal"]}
    height = TOP + ROW * len(rows) + 10

    def x(ratio: float) -> float:
        return round(LABELS + min(ratio, LONGEST_RATIO) / LONGEST_RATIO * (WIDTH - LABELS - 60), 1)

    parts = [
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}"'
            ' font-family="sans-serif" font-size="13" fill="#222">'
        ),
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
        (
            '<text x="12" y="24" font-weight="bold">Times better than the peer'
            " (black mark: the goal; dashed line: level with the peer)</text>"
        ),
    ]
    for index, (name, row) in enumerate(rows.items()):
        y, ratio, goal, label = TOP + ROW * index, row["ratio"], row["goal"], name
        for suffix, shown in FIGURES.items():
            label = label.replace(suffix, shown)
        colour = "#2f7d5b" if ratio >= goal else "#c9822b"
        parts += [
            f'<text x="{LABELS - 10}" y="{y + 14}" text-anchor="end">{escape(label)}</text>',
            (
                f'<rect x="{LABELS}" y="{y + 2}" width="{x(ratio) - LABELS:.1f}" height="16"'
                f' fill="{colour}"/>'
            ),
            f'<rect x="{x(goal) - 1:.1f}" y="{y}" width="2" height="20"/>',
            f'<text x="{x(max(ratio, goal, 1)) + 8:.1f}" y="{y + 14}">{ratio:.2f}x</text>',
        ]
    parts.append(f'<path d="M{x(1)} {TOP - 4}V{height - 8}" stroke="#888" stroke-dasharray="3"/>')
    return "\n".join([*parts, "</svg>", ""])
