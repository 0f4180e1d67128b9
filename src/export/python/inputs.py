# Follows a pipeline's steps to learn what each input of its model makes of one column of the raw table.
import copy
from typing import NamedTuple

import numpy as np


class _Input(NamedTuple):
    """A function of one raw column. The defaults pass the column through."""

    column: int
    gap: object = np.nan  # What a missing value becomes.
    marker: object = None  # A raw value, such as -1, that an imputer takes for a missing one.
    scalings: tuple = ()  # The rising functions that a raw number goes through.
    unit: float = 1.0  # The raw length of one scaled unit.
    codes: object = None  # What some raw levels become, once the column is encoded,
    other: object = np.nan  # and what all others do.
    levels: tuple = ()  # The raw levels that the encoder knows.
    takes_unseen: bool = False  # Otherwise the pipeline raises an error for an unseen level.
    is_one_hot: bool = False
    is_sparse: bool = False
    is_float32: bool = False
    stores_gap: bool = False  # An imputer wrote its fill into a sparse matrix, which then holds it even if it is 0.
    absent: tuple = ()  # The raw numbers that the model takes for missing,
    fill: object = None  # and, beside those, the raw number that a gap was filled with.

    def recoded(self, function):
        codes = {level: function(code) for level, code in self.codes.items()}
        return self._replace(gap=function(self.gap), codes=codes, other=function(self.other))

    def scaled(self, function, unit):
        gap, other, *codes = function(np.array([self.gap, self.other, *(self.codes or {}).values()], float)).tolist()
        if self.codes is not None:
            return self._replace(gap=gap, codes=dict(zip(self.codes, codes)), other=other)
        return self._replace(gap=gap, scalings=(*self.scalings, function), unit=self.unit * unit)

    def without(self, values, precision):
        """The input as a model sees it that takes each of `values` for missing."""

        def seen(value):
            return np.nan if value in values else value

        if not values:
            return self
        gap = self.gap if self.stores_gap and self.gap == 0 else seen(self.gap)
        if self.codes is not None:
            return self.recoded(seen)._replace(gap=gap)
        # A mean that scales to 0 has more digits than any cell, and is let be.
        absent = [raw for value in sorted(values) for raw in self.raw_numbers(value, precision, 10)[:1]]
        if absent and self.scalings and self.after_scalings(np.array([-1e30]))[0] in values:
            raise ValueError("A scaler clips to a value that the model takes for missing. Fit it with clip=False.")
        if not absent or _is_gap(gap):
            return self._replace(gap=gap, absent=tuple(absent))
        if gap in values:
            raise ValueError("An imputer writes zeros into a sparse matrix, which XGBoost tells from others. Impute first.")
        return self._replace(gap=np.nan, absent=tuple(absent), fill=self.raw_numbers(gap, precision, 17)[0])

    def after_scalings(self, values):
        for scaling in self.scalings:
            values = scaling(values)
        return values

    def raw_numbers(self, value, precision, most_digits):
        """Raw numbers that become `value`, the shortest first."""
        (last,) = self.last_at_most(np.array([precision(value)], float), precision)
        near = np.array([0.0, *(float(f"{last:.{digits}e}") for digits in range(most_digits))])
        return near[self.after_scalings(near).astype(precision) == precision(value)].tolist()

    def last_at_most(self, thresholds, precision):
        """For each threshold, the largest double that is at most it once scaled and rounded. Both keep order."""

        def double(rank):
            return np.copysign(np.abs(rank).view(np.float64), rank)

        # A double's bits, read as an integer, are its rank among the doubles of its sign.
        high = np.full(len(thresholds), np.inf).view(np.int64)
        low = -high
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(64):
                middle = (low >> 1) + (high >> 1) + (low & high & 1)
                is_low = self.after_scalings(double(middle)).astype(precision) <= thresholds
                low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
        return double(low)


def _is_gap(value):
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _is_a(thing, *names):
    """Goes by the names of classes, so that a LightGBM or XGBoost model can be shown without scikit-learn."""
    return any(kind.__name__ in names for kind in type(thing).__mro__)


def _refusal(step, reason):
    return ValueError(f"{type(step).__name__} cannot be saved: {reason}.")


def _inputs_after(step, inputs):
    """What a fitted step puts out, given what it takes in."""
    # Types are matched exactly, since a subclass may transform in its own way.
    kind = type(step).__name__ if type(step).__module__.startswith("sklearn.") else None
    if step in (None, "passthrough") or kind == "FunctionTransformer" and step.func is None:
        return inputs
    if _is_a(step, "Pipeline"):
        for _, inner in step.steps:
            inputs = _inputs_after(inner, inputs)
        return inputs
    if kind == "ColumnTransformer":
        return _side_by_side(step, inputs)
    if kind == "OneHotEncoder":
        outputs = [each for at, source in enumerate(inputs) for each in _one_hot(step, at, source)]
        return [each._replace(is_float32=np.dtype(step.dtype) == np.float32) for each in outputs]
    if kind == "OrdinalEncoder":
        outputs = [_ordinal(step, at, source) for at, source in enumerate(inputs)]
        return [each._replace(is_float32=np.dtype(step.dtype) == np.float32) for each in outputs]
    if kind in ("StandardScaler", "RobustScaler", "MaxAbsScaler", "MinMaxScaler"):
        return _scaled(step, inputs)
    if kind == "SimpleImputer":
        # A column that had no values is dropped.
        pairs = zip(inputs, step.statistics_)
        kept = [(each, fill) for each, fill in pairs if step.keep_empty_features or fill is None or not _is_gap(fill)]
        flags = _inputs_after(step.indicator_, inputs) if step.add_indicator else []
        outputs = [_imputed(step, source, fill) for source, fill in kept] + flags
        return [each._replace(is_float32=step._fit_dtype == np.float32) for each in outputs]
    if kind == "MissingIndicator":
        return [_indicator(step, inputs[at]) for at in step.features_]
    raise _refusal(
        step,
        "only one-hot and ordinal encoders, SimpleImputer, MissingIndicator and the standard, min-max, max-abs and "
        "robust scalers fold into splits. To see the model on the transformed columns, save the last step alone",
    )


def _side_by_side(transformer, inputs):
    outputs = []
    for name, step, _ in transformer.transformers_:
        chosen = [inputs[at] for at in transformer._transformer_to_input_indices[name]]
        if step == "drop" or not chosen:
            continue
        weight = (transformer.transformer_weights or {}).get(name, 1)
        if weight <= 0:
            raise _refusal(transformer, f"the weight of {name!r} is not positive")
        for each in _inputs_after(step, chosen):
            outputs.append(each if weight == 1 else each.scaled(lambda x, weight=weight: x * weight, 1 / weight))
    return [each._replace(is_sparse=transformer.sparse_output_) for each in outputs]


def _scaled(scaler, inputs):
    """Each input goes through a copy of the scaler cut down to its column, so that the rounding is the scaler's own."""
    from scipy.sparse import csr_matrix
    from sklearn import config_context

    fitted = {name: value for name, value in vars(scaler).items() if name.endswith("_") and np.ndim(value) == 1}
    is_float32 = all(each.is_float32 for each in inputs) or any(each.dtype == np.float32 for each in fitted.values())

    def scaled(at, source):
        narrow = copy.copy(scaler)
        vars(narrow).update({name: value[[at]] for name, value in fitted.items()}, n_features_in_=1)
        for name in "feature_names_in_", "_sklearn_output_config":
            vars(narrow).pop(name, None)

        def scale(values):
            column = values.astype(np.float32 if is_float32 else float).reshape(-1, 1)
            with config_context(assume_finite=True, transform_output="default"):
                column = narrow.transform(csr_matrix(column) if source.is_sparse else column)
            return (column.toarray() if source.is_sparse else column).ravel()

        size = 1.0 if scaler.scale_ is None else float(scaler.scale_[at])
        unit = 1 / size if _is_a(scaler, "MinMaxScaler") else size
        return source.scaled(scale, unit)._replace(is_float32=is_float32)

    return [scaled(at, source) for at, source in enumerate(inputs)]


def _imputed(imputer, source, fill):
    source = source._replace(stores_gap=source.stores_gap or source.is_sparse and _is_gap(source.gap))
    if source.codes is not None:
        return source.recoded(lambda code: fill if _is_sought(imputer, code) else code)
    if _is_gap(imputer.missing_values):
        return source._replace(gap=fill) if _is_gap(source.gap) else source
    if source.scalings or not _is_gap(source.gap):
        raise _refusal(imputer, f"with missing_values={imputer.missing_values!r} it must be its columns' first step")
    return source._replace(gap=fill, marker=imputer.missing_values)


def _is_sought(imputer, value):
    if _is_gap(value) or _is_gap(imputer.missing_values):
        return _is_gap(value) and _is_gap(imputer.missing_values)
    return value == imputer.missing_values


def _indicator(indicator, source):
    if source.codes is None and not _is_gap(indicator.missing_values):
        return _imputed(indicator, source, 1)._replace(codes={}, other=0, takes_unseen=True)
    if source.codes is None:
        source = source._replace(codes={}, other=0, takes_unseen=True)
    return source.recoded(lambda value: int(_is_sought(indicator, value)))


def _encoded(step, source, categories, codes, unknown):
    """Gives each of the categories its code, and any other value `unknown`."""
    code_of = {category: code for category, code in zip(categories, codes) if not _is_gap(category)}
    # A table's empty cell stands for NaN, or failing that for None or blank text.
    gaps = [code for category, code in zip(categories, codes) if _is_gap(category)]
    blanks = [code for category, code in code_of.items() if _is_blank(category)]
    gap = [unknown, *blanks, *gaps][-1]

    def encode(value):
        return gap if _is_gap(value) else code_of.get(value, unknown)

    if source.codes is not None:
        return source.recoded(encode)
    if source.scalings:
        raise _refusal(step, "it takes a scaled column as categories")
    return source._replace(
        # Gaps that were written as None have passed any imputer, which looks for NaN.
        gap=gap if any(category is None for category in categories) else encode(source.gap),
        codes=code_of,
        other=unknown,
        levels=tuple(code_of),
        takes_unseen=getattr(step, "handle_unknown", None) != "error",
    )


def _is_blank(level):
    return isinstance(level, str) and not level.strip()


def _groups(encoder, at):
    """For each category its position among the frequent ones. The infrequent ones share the next position."""
    infrequent = getattr(encoder, "infrequent_categories_", None)
    # By their spelling, since NaN does not equal itself.
    rare = set() if infrequent is None or infrequent[at] is None else set(map(repr, infrequent[at]))
    is_rare = np.array([repr(category) in rare for category in encoder.categories_[at]])
    is_frequent = ~is_rare
    if _is_a(encoder, "OrdinalEncoder") and at in encoder._missing_indices:
        is_frequent[encoder._missing_indices[at]] = False
    return np.where(is_rare, is_frequent.sum(), is_frequent.cumsum() - 1).tolist(), is_rare.any()


def _ordinal(encoder, at, source):
    codes, _ = _groups(encoder, at)
    if at in encoder._missing_indices:
        codes[encoder._missing_indices[at]] = encoder.encoded_missing_value
    unknown = np.nan if encoder.handle_unknown == "error" else encoder.unknown_value
    return _encoded(encoder, source, encoder.categories_[at], codes, unknown)


def _one_hot(encoder, at, source):
    groups, has_rare = _groups(encoder, at)
    dropped = None if encoder.drop_idx_ is None or encoder.drop_idx_[at] is None else groups[encoder.drop_idx_[at]]
    unknown = max(groups) if has_rare and encoder.handle_unknown in ("infrequent_if_exist", "warn") else -1
    grouped = _encoded(encoder, source, encoder.categories_[at], groups, unknown)
    members = {}
    for level, group in grouped.codes.items():
        members.setdefault(group, []).append(level)
    for group in range(max(groups) + 1):
        if group == dropped:
            continue
        # Only the levels that differ from the rest are listed, or a thousand levels would take a million entries.
        if group == grouped.other:
            codes, other = {level: 0 for level, its in grouped.codes.items() if its != group}, 1
        else:
            codes, other = dict.fromkeys(members.get(group, []), 1), 0
        gap = int(grouped.gap == group)
        yield grouped._replace(gap=gap, codes=codes, other=other, is_one_hot=True, is_sparse=encoder.sparse_output)
