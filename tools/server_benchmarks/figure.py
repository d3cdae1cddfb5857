"""One measured number."""

from dataclasses import dataclass


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def misses(self):
        return (self.at_least is not None and self.value < self.at_least or
                self.at_most is not None and self.value > self.at_most)

    def __str__(self):
        target = f"at least {self.at_least}" if self.at_least else f"at most {self.at_most}" if self.at_most is not None else ""
        digits = 0 if self.value >= 100 else 2
        verdict = f"{target}: {'MISSED' if self.misses() else 'met'}" if target else ""
        return f"{self.name:<60}{self.value:>10,.{digits}f} {self.unit:<12}{verdict}".rstrip()
