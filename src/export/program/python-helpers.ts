// The functions that exported Python may call. They add with loops, because `sum` rounds differently from 3.12 on.
import { ZERO_REACH } from "../../model/model";
import type { HelperName } from "./language";

export const pythonHelpers: Record<HelperName, string> = {
  number: String.raw`def _number(value):
    """A number. None, infinity and text without digits, such as "NA", give NaN."""
    if isinstance(value, (int, float)):
        return float(value) if math.isfinite(value) else math.nan
    text = str(value)  # A float32 counts as the number that it prints as.
    if text in {"True", "False"} and not isinstance(value, str):
        return float(value)
    return float(text) if re.search(r"\d", text) else math.nan`,

  flagOrNumber: `def _flag_or_number(value):
    """A number, with the texts "true" and "false" as 1 and 0."""
    return _number({"true": 1, "false": 0}.get(str(value).strip().lower(), value))`,

  text: `def _text(value):
    """A level, with tidy spacing. None and NaN are missing: the empty text."""
    if not isinstance(value, str) and str(value) in {"None", "nan", "NaT", "<NA>"}:
        return ""
    if not isinstance(value, str) and str(value).endswith(".0"):
        value = int(value)
    return unicodedata.normalize("NFC", " ".join(str(value).split()))`,

  date: String.raw`def _date(value):
    """Milliseconds since 1970, from a date or ISO text; in UTC if it names no zone."""
    if isinstance(value, numbers.Real):
        return float(value)
    text = str(value).strip()
    if not re.search(r"\d", text):
        return math.nan
    text = re.sub(r"^(?=\d\d:)", "1970-01-01 ", text).replace("Z", "+00:00")
    moment = datetime.fromisoformat(text + "-01" if len(text) == 7 else text)
    moment = moment.replace(tzinfo=moment.tzinfo or timezone.utc)
    epoch = datetime(1970, 1, 1, tzinfo=timezone.utc)
    return (moment - epoch) // timedelta(milliseconds=1)`,

  unless: String.raw`def _unless(value, markers):
    """The value, or None if it is one that stands for "missing"."""
    text = _text(value)
    return None if text in markers or re.sub(r"\.0+$", "", text) in markers else value`,

  unlessZero: `def _unless_zero(value):
    """The model takes a zero for a missing value."""
    return math.nan if abs(value) <= ${ZERO_REACH} else value`,

  missing: `def _missing(value):
    return value == "" if isinstance(value, str) else math.isnan(value)`,

  atMost: `def _at_most(value, threshold):
    return None if math.isnan(value) else value <= threshold`,

  above: `def _above(value, threshold):
    return None if math.isnan(value) else value > threshold`,

  oneOf: `def _one_of(value, levels):
    return None if _missing(value) else value in levels`,

  noneOf: `def _none_of(value, levels):
    return None if _missing(value) else value not in levels`,

  among: `def _among(value, levels, others):
    """True for the levels, False for the others, and None for anything else."""
    return True if value in levels else False if value in others else None`,

  firstKnown: `def _first_known(*answers, default=None):
    """The split's own answer or, where its value is missing, a surrogate's."""
    return next((answer for answer in answers if answer is not None), default)`,

  shares: `def _shares(counts):
    total = 0
    for count in counts:
        total += count
    return [count / total for count in counts]`,

  likeliest: `def _likeliest(shares):
    return CLASSES[shares.index(max(shares))]`,

  withCutoff: `def _with_cutoff(shares, chosen, cutoff):
    """One class wins from its cutoff up, and below it the likeliest other."""
    if shares[chosen] >= cutoff:
        return CLASSES[chosen]
    return _likeliest([-1 if at == chosen else share for at, share in enumerate(shares)])`,

  Pieces: `class _Pieces:
    """A row on its way down. Where its value is missing, each branch gets a part."""

    def __init__(self):
        self.parts = [1.0]
        self.ends = []

    def enter(self, answer, fraction):
        """Send all, none or a fraction of the current part into a branch."""
        part = self.parts[-1] * (fraction if answer is None else answer)
        if part > 0:
            self.parts.append(part)
        return part > 0

    def follow(self, answer, fraction):
        """Go on with what takes a split's last branch."""
        self.parts[-1] *= fraction if answer is None else answer

    def end(self, node, outputs):
        self.ends.append((node, self.parts.pop(), outputs))

    def mix(self):
        """The outputs of the nodes reached, each weighted by its part of the row."""
        totals = [0.0] * len(self.ends[0][2])
        for _, part, outputs in sorted(self.ends):
            totals = [total + part * each for total, each in zip(totals, outputs)]
        return totals`,

  mean: `def _mean(values):
    total = 0.0
    for value in values:
        total += value
    return total / len(values)`,

  meanShares: `def _mean_shares(answers):
    return [_mean(of_class) for of_class in zip(*answers)]`,

  voteShares: `def _vote_shares(ballots):
    """Each class's share of the votes."""
    votes, total = dict.fromkeys(CLASSES, 0.0), 0.0
    for label, vote in ballots:
        votes[label] += vote
        total += vote
    return [votes[label] / total for label in CLASSES]`,

  votedMedian: `def _voted_median(ballots):
    """The lowest prediction at which the votes reach half their total."""
    total = reached = 0.0
    for _, vote in ballots:
        total += vote
    for value, vote in sorted(ballots, key=lambda ballot: ballot[0]):
        reached += vote
        if reached >= total / 2:
            break
    return value`,

  boost: `def _boost(scores, learning_rate, steps):
    """The trees take turns to move each of the scores."""
    for at, step in enumerate(steps):
        scores[at % len(scores)] += learning_rate * step
    return scores`,

  logistic: `def _logistic(scores):
    share = 1 / (1 + math.exp(min(-scores[0], 700)))
    return [1 - share, share]`,

  softmax: `def _softmax(scores):
    largest = max(scores)
    return _shares([math.exp(score - largest) for score in scores])`,

  scaled: `def _scaled(scores, factor):
    return [factor * score for score in scores]`,

  eachLogistic: `def _each_logistic(scores):
    return [1 / (1 + math.exp(min(-score, 700))) for score in scores]`,

  exponential: `def _exponential(scores):
    return math.exp(scores[0])`,

  signedSquare: `def _signed_square(scores):
    return math.copysign(scores[0] * scores[0], scores[0])`,

  blend: `def _blend(parts):
    total = 0.0
    for output, weight in parts:
        total += weight * output
    return total`,

  blendShares: `def _blend_shares(parts):
    return [
        _blend([(shares[at], weight) for shares, weight in parts])
        for at in range(len(CLASSES))
    ]`,
};
