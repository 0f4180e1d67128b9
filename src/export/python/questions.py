# Turns a model's questions about its inputs into questions about the raw table's columns.
import unicodedata
import warnings
from collections import Counter

import numpy as np

from .inputs import _is_blank

# From this many levels, the side that takes any other level goes without a list.
_LONG_LIST = 32


class _RawTable:
    """The raw columns that a model reads, and its splits in terms of them."""

    def __init__(self, names, inputs, precision):
        self.names, self.inputs, self.precision = names, inputs, precision
        self.levels = {}  # By column: each level's name, in the encoder's order.
        self.markers = {}  # By column of numbers: the value that stands for a missing one.
        # The inputs that one encoder makes of a column share their levels, which are named once.
        for source in {id(each.levels): each for each in inputs if each.levels}.values():
            known = [*source.levels, *([] if source.marker is None else [source.marker])]
            named = {level: _level_name(level) for level in known if not _is_blank(level)}
            self.levels.setdefault(source.column, {}).update(named)
        for column, levels in self.levels.items():
            _warn_of_like_levels(names[column], levels.values())
        for source in inputs:
            if not self.is_category(source) and self.markers.setdefault(source.column, source.marker) != source.marker:
                raise ValueError(f"The steps that read {names[source.column]!r} differ in their missing_values.")
        self.readers = Counter(source.column for source in inputs)
        self.pending = {}  # By input: the splits that await a raw threshold, with the model's own.

    def is_category(self, source):
        return source.codes is not None and source.column in self.levels

    def zero_is_gap(self, source):
        return source.absent == (0,) and source.fill is None and self.readers[source.column] == 1

    def name_of(self, source):
        """A column is read in one way, so one that is also encoded, or that loses some numbers, has a derived twin."""
        if source.absent and not self.zero_is_gap(source):
            needs_fill = source.fill is not None and self.readers[source.column] > 1
            filled = f"gaps as {source.fill:.6g}, " if needs_fill else ""
            return f"{self.names[source.column]} ({filled}{' and '.join(map(_level_name, source.absent))} as missing)"
        is_twin = self.is_category(source) and source.column in self.markers
        return self.names[source.column] + (" (category)" if is_twin else "")

    def formula_of(self, source):
        raw = self.names[source.column]
        expression = '"' + raw.replace('"', '""') + '"'
        if source.fill is not None:
            expression = f"coalesce({expression}, {source.fill!r})"
        for number in source.absent:
            expression = f"nullif({expression}, {number!r})"
        return {"name": self.name_of(source), "expression": expression, "inputs": [{"name": raw, "type": "number"}]}

    def fields(self):
        """The fields of the saved model that describe its columns."""
        columns, derived, reading = {}, {}, {}
        by_name = {self.name_of(source): source for source in sorted(self.inputs, key=lambda each: each.column)}
        for name, source in by_name.items():
            raw = self.names[source.column]
            columns[name] = {"name": name, "type": "category" if self.is_category(source) else "number"}
            if name != raw:
                derived[name] = self.formula_of(source)
            if not self.is_category(source):
                if self.zero_is_gap(source):
                    columns[name]["zeroIsMissing"] = True
                if source.marker is not None:
                    reading[raw] = {"name": raw, "missingMarkers": [_level_name(source.marker)]}
                continue
            kind = _kind_of(next(iter(self.levels[source.column]), ""))
            if kind != "text":
                columns[name]["from"] = kind
            columns[name]["levels"] = list(self.levels[source.column].values())
        return {
            "columns": list(columns.values()),
            **({"derived": list(derived.values())} if derived else {}),
            **({"reading": {"columns": list(reading.values())}} if reading else {}),
        }

    def split(self, at, threshold, goes_left, missing_left, reaching):
        """Returns the split on an input, whether its sides changed places, and for each side what reaches it.

        `goes_left` tests the input's value in place of `threshold`, if given. `reaching` holds, by column, the levels
        that earlier splits have left.
        """
        source = self.inputs[at]

        def side(value):
            value = float(self.precision(value))
            return int(not (missing_left if value != value else goes_left(value) if goes_left else value <= threshold))

        split, is_swapped = {"column": self.name_of(source)}, False
        if self.is_category(source):
            return self._split_levels(split, source, side, reaching)
        if source.codes is not None:
            # An indicator, which is the same for every number.
            split["threshold"], is_swapped = None, side(source.other) == 1
        else:
            split["threshold"] = None
            if threshold != np.inf:
                self.pending.setdefault(at, []).append((split, threshold))
        split["missingGoesTo"] = side(source.gap) ^ is_swapped
        return split, is_swapped, [reaching, reaching]

    def _split_levels(self, split, source, side, reaching):
        names = self.levels[source.column]
        missing, other = side(source.gap), side(source.other)
        sides = {level: side(code) for level, code in source.codes.items()}
        if source.marker is not None:
            sides[source.marker] = missing
        lists = [[], []]
        for level in reaching.get(source.column, names):
            lists[sides.get(level, other)].append(level)
        # The first side gives a split its title: "Contract is Month-to-month", and not the list of all the others.
        is_swapped = len(lists[1]) <= (len(lists[0]) if source.is_one_hot else 0)
        if is_swapped:
            lists, missing, other = lists[::-1], 1 - missing, 1 - other
        is_cut_short = len(lists[other]) >= _LONG_LIST and bool(lists[1 - other])
        split["categories"] = [
            [] if is_cut_short and branch == other else [names[level] for level in levels]
            for branch, levels in enumerate(lists)
        ]
        split["missingGoesTo"] = missing
        if is_cut_short or source.takes_unseen and other != missing:
            split["otherGoesTo"] = other
        return split, is_swapped, [{**reaching, source.column: levels} for levels in lists]

    def set_thresholds(self):
        """Fills in every split's raw threshold, all of one input's at a time."""
        for at, splits in self.pending.items():
            source = self.inputs[at]
            own = np.unique([threshold for _, threshold in splits])
            raw = source.last_at_most(own, self.precision)
            errors = 1.01 * source.unit * np.spacing(np.abs(own).astype(self.precision)).astype(float)
            if source.is_float32 and source.scalings:
                errors = 2 * (errors + np.spacing(np.abs(raw).astype(np.float32)))
            elif self.precision is np.float64:
                errors = 4 * (errors + np.spacing(np.abs(raw)))
            epsilon = float(np.finfo(self.precision).eps)
            found = {
                threshold: _threshold_fields(boundary, error, epsilon)
                for threshold, boundary, error in zip(own.tolist(), raw.tolist(), errors.tolist())
            }
            for split, threshold in splits:
                split.update(found[threshold])


def _threshold_fields(boundary, error, epsilon):
    """The exact boundary, and the shortest number within rounding error of it for people to read."""
    stated = 0.0
    # LightGBM cuts at 1e-35 for 0.
    if abs(boundary) > max(error, 2e-35):
        for digits in range(17):
            text = f"{boundary:.{digits}e}"
            stated = float(text)
            # A threshold near 0 is the middle of two larger numbers, and carries their error.
            last_place = 10.0 ** (int(text.partition("e")[2]) - digits)
            if abs(stated - boundary) <= error + 16 * epsilon * last_place:
                break
    if stated == boundary:
        return {"threshold": boundary}
    return {"threshold": boundary, "stated": {"threshold": stated, **({"strict": True} if stated > boundary else {})}}


def _warn_of_like_levels(column, names):
    """A table's reader takes labels that differ only in spacing or Unicode form for one."""
    first = {}
    for name in names:
        other = first.setdefault(" ".join(unicodedata.normalize("NFC", name).split()), name)
        if other != name:
            warnings.warn(
                f"In {column!r}, the levels {other!r} and {name!r} are read from a table as one, so their rows may be "
                "predicted differently than here. Tidy them before fitting."
            )
            return


def _kind_of(level):
    if isinstance(level, np.datetime64):
        return "date"
    return "number" if isinstance(level, (int, float, np.number)) and not isinstance(level, bool) else "text"


def _level_name(level):
    """A level as a table's reader names it: 2.0 is "2", and a date is in ISO's order."""
    kind = _kind_of(level)
    if kind == "date":
        return np.datetime_as_string(level, unit="auto").replace("T", " ")
    if kind == "number" and isinstance(level, (float, np.floating)):
        if level == 0 or 1e-6 <= abs(level) < 1e21:
            return np.format_float_positional(level + 0, trim="-")
        return np.format_float_scientific(level, trim="-", exp_digits=1)
    return str(level)
