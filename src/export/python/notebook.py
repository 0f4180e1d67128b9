# Shows a model in a notebook: stores it, or the start of it, in the cell's output for the extension to draw.
import base64
import gzip
import hashlib
import json
import os
import warnings
from pathlib import Path

from .inputs import _is_a
from .save import _file_text, _saved_model, _steps_of, _write_whole

_MIME_TYPE = "application/vnd.decision-tree-explorer+json"
# The most that an output stores, in bytes: packed, about as much as a chart takes, and unpacked.
_PACKED_LIMIT, _UNPACKED_LIMIT = 100_000, 2_000_000
# A larger model goes to this folder, which keeps the latest few.
_FOLDER, _KEPT_FILES = ".decision-trees", 10


def show_tree(model, feature_names=None, target="target"):
    """Draw a model below a cell of a notebook in VS Code. End the cell with the call, or pass it to display().

    `model` is anything that save_tree takes, a LightGBM or XGBoost model, or the path of a saved model.
    """
    if isinstance(model, (str, os.PathLike)):
        return _shown_file(Path(model))
    *steps, estimator = _steps_of(model)
    model = model if steps else estimator
    kind = type(estimator).__name__
    if _is_a(model, "LGBMModel", "XGBModel"):
        model = model.get_booster() if _is_a(model, "XGBModel") else model.booster_
    if hasattr(model, "model_to_string"):
        content, ending = model.model_to_string().encode(), ".txt"
        starts = (model.model_to_string(num_iteration=rounds).encode() for rounds in (8, 1))
    elif hasattr(model, "save_raw"):
        content, ending = bytes(model.save_raw("json")), ".json"
        starts = (bytes(model[: min(rounds, model.num_boosted_rounds())].save_raw("json")) for rounds in (8, 1))
    else:
        saved = _saved_model(model, feature_names, target)
        content, ending, starts = _file_text(saved).encode(), ".tree.json", _starts_of(saved)
    output = {"name": kind + ending, **_stored(content, starts)}
    if "model" not in output:
        output.update(_kept_aside(content, kind, ending))
    return _Shown(kind, output)


class _Shown:
    def __init__(self, title, output):
        self.title, self.output = title, output

    def __repr__(self):
        return f"{self.title}: Decision Tree Explorer draws this model in a notebook in VS Code."

    def _repr_mimebundle_(self, include=None, exclude=None):
        return {_MIME_TYPE: {"version": 1, **self.output}, "text/plain": repr(self)}


def _shown_file(path):
    def starts():
        if path.name.endswith(".tree.json"):
            yield from _starts_of(json.loads(content))

    content = path.read_bytes()
    # A notebook is shared, so it names no folder of this machine where it need not.
    place = os.path.relpath(path) if path.resolve().drive == Path.cwd().drive else path
    return _Shown(path.name, {"name": path.name, "path": Path(place).as_posix(), **_stored(content, starts())})


def _stored(content, starts):
    """The whole model if it is small enough, or else the first of `starts` that is."""
    whole = _packed(content)
    if whole:
        return {"model": whole}
    start = next(filter(None, map(_packed, starts)), None)
    return {"preview": start} if start else {}


def _packed(content):
    if len(content) > _UNPACKED_LIMIT:
        return None
    text = base64.b64encode(gzip.compress(content, mtime=0)).decode()
    return text if len(text) <= _PACKED_LIMIT else None


def _starts_of(saved):
    """Ever smaller starts of a saved model: its first trees, and then their upper levels."""
    ensemble = saved.get("ensemble")
    if ensemble and "trees" not in ensemble:
        return
    head = {key: value for key, value in saved.items() if key != "heldOut"}
    for rounds, most_nodes in (8, 255), (3, 255), (1, 255), (1, 15):
        if ensemble:
            trees = ensemble["trees"][: rounds * len(ensemble.get("initial", [0]))]
            trees = [{**tree, "nodes": _upper_levels(tree["nodes"], most_nodes)} for tree in trees]
            start = {"ensemble": {**ensemble, "trees": trees}}
        else:
            start = {"nodes": _upper_levels(saved["nodes"], most_nodes * rounds)}
        yield json.dumps({**head, **start}).encode()


def _upper_levels(nodes, most):
    order, kept = [0], []
    for at in order:
        node, children = dict(nodes[at]), nodes[at].get("children", [])
        if children and len(order) + len(children) <= most:
            node["children"] = list(range(len(order), len(order) + len(children)))
            order.extend(children)
        elif children:
            del node["split"], node["children"]
        kept.append(node)
    return kept


def _kept_aside(content, kind, ending):
    """Writes a model that is too large for an output, for the panel to open, where Git ignores it."""
    folder = Path(_FOLDER)
    path = folder / f"{kind}-{hashlib.sha256(content).hexdigest()[:12]}{ending}"
    try:
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
        _write_whole(path, content)
        ours = sorted(folder.glob("*-" + "[0-9a-f]" * 12 + ".*"), key=lambda each: each.stat().st_mtime)
        for old in ours[:-_KEPT_FILES]:
            old.unlink()
    except OSError as error:
        warnings.warn(f"The model is too large for the notebook, and could not be kept for the panel: {error}")
        return {}
    return {"path": path.as_posix()}
