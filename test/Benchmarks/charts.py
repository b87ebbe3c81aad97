"""Draws the benchmarks' results as SVG."""

import html
import math

AT_END = 'text-anchor="end"'
CENTRED = 'text-anchor="middle"'


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{html.escape(words)}</text>'


def picture(width: int, height: int, title: str, parts: list[str]) -> str:
    size = f'width="{width}" height="{height}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    heading = text(10, 22, title, 'font-weight="bold"')
    return "\n".join([head, f'<rect {size} fill="#fff"/>', heading, *parts, "</svg>\n"])


def bars(rows: list[tuple[str, float, float | None]], title: str) -> str:
    """Each row has a name, our ratio and GCC's. GCC's would not fit, so it is given as a number."""
    left, scale, top, pitch = 270, 300, 58, 22
    bottom = top + pitch * len(rows)
    gcc_at = left + round(scale * max(1.0, *(ratio for _, ratio, _ in rows))) + 90
    parts = [text(gcc_at, top - 10, "GCC", AT_END)]
    for number, (name, ratio, gcc) in enumerate(rows):
        y, width = top + pitch * number, scale * ratio
        parts += [
            text(left - 8, y + 13, name, AT_END),
            f'<rect x="{left}" y="{y}" width="{width:.0f}" height="16" fill="#3b7dd8"/>',
            text(left + max(width, scale) + 6, y + 13, f"{ratio:.2f}"),
            text(gcc_at, y + 13, f"{gcc:.1f}" if gcc else "", AT_END),
        ]
    parts += [
        f'<path d="M{left + scale} {top - 6}V{bottom}" stroke="#222"/>',
        text(left + scale, top - 10, "hand-written CUDA", CENTRED),
    ]
    return picture(gcc_at + 15, bottom + 8, title, parts)


def curves(speeds: dict[str, dict[int, float]], title: str) -> str:
    """A line of speed against size for each name, on logarithmic axes."""
    left, right, top, bottom = 70, 650, 45, 365
    sizes = sorted({size for curve in speeds.values() for size in curve})
    powers = [math.log10(speed) for curve in speeds.values() for speed in curve.values()]
    low, high = math.floor(min(powers)), math.ceil(max(powers))

    def across(size: int) -> float:
        return left + (right - left) * math.log(size / sizes[0], sizes[-1] / sizes[0])

    def down(speed: float) -> float:
        return bottom - (bottom - top) * (math.log10(speed) - low) / (high - low)

    parts = [text(across(size), bottom + 18, str(size), CENTRED) for size in sizes]
    parts.append(text((left + right) / 2, bottom + 38, "Rows and columns", CENTRED))
    for speed in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{left} {down(speed):.0f}H{right}" stroke="#ddd"/>')
        parts.append(text(left - 8, down(speed) + 4, f"{speed:,g}", AT_END))
    colours = ["#222", "#3b7dd8", "#2a9d6f", "#c0392b", "#d98300"]
    for number, ((name, curve), colour) in enumerate(zip(speeds.items(), colours, strict=False)):
        points = " ".join(f"{across(size):.0f},{down(speed):.0f}" for size, speed in curve.items())
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        parts.append(text(left + 10, top + 17 * (number + 1), name, f'fill="{colour}"'))
    return picture(right + 30, bottom + 48, title, parts)
