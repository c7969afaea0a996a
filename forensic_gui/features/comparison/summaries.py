"""A comparison in words."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from forensic_gui.base.words import count, listed
from forensic_gui.features.comparison.results import Comparison, Ranking, Row
from forensic_gui.features.likelihood import wording
from forensic_gui.features.quality.cautions import TITLES
from forensic_gui.features.quality.fitness import ADVISED_SPEECH_S
from forensic_gui.methods.registry import BUILT_IN, DISTANCES, METHODS


def figure(value: float | None) -> str:
    """A score or distance to three decimals, or a dash for none."""
    return "–" if value is None else f"{value:.3f}"


def lead_name(method: str) -> str:
    """What first place's margin is called: a ratio of distances, or a lead in score."""
    return "runner-up ratio" if METHODS[method].distance else "lead"


def lead_text(ranking: Ranking, method: str) -> str:
    """First place's margin over the runner-up by one method, or “none”."""
    lead = ranking.lead(method)
    return "none" if lead is None else f"{lead:.2f}"


def ratios_text(ranking: Ranking) -> str:
    """The runner-up ratio of each 1993 distance, in one line."""
    ratios = (f"{METHODS[name].title} {lead_text(ranking, name)}" for name in DISTANCES)
    return f"Runner-up ratio: {', '.join(ratios).replace(' distance', '')}"


def column_help(ranking: Ranking, name: str) -> str:
    """What a method's column in the ranking means, and which way is closer."""
    method = METHODS[name]
    speakers = (
        f"the population's {ranking.references}" if ranking.references else "the other suspects"
    )
    text = method.explanation
    if method.referenced:
        text += f" The reference speakers are {speakers}."
    return text + (" Smaller is closer." if method.distance else " Higher is closer.")


def references_text(ranking: Ranking) -> str:
    """Empty unless the GMM score depends on who else is ranked."""
    if ranking.references or not any(METHODS[name].referenced for name in ranking.methods):
        return ""
    return "With no reference population, the GMM score uses the other suspects as references."


def headline(ranking: Ranking) -> str:
    """Who is closest, among how many, and by how much."""
    if ranking.problem or not ranking.rows:
        return ranking.problem or "No suspect could be compared."
    if len(ranking.rows) == 1:
        return f"{ranking.rows[0].name} is the only suspect compared, so there is nothing to rank."
    method = ranking.method
    first = " and ".join(row.name for row in ranking.rows if row.rank == 1)
    if ranking.lead(method) is not None:
        first += f" ({lead_name(method)} {lead_text(ranking, method)})"
    text = f"Closest of {count(len(ranking.rows), 'suspect')} by {METHODS[method].phrase}: {first}."
    if ranking.unreliable(method):
        text += " This order is unreliable."
    return unsupported(ranking) + text


def unsupported(ranking: Ranking) -> str:
    """Someone comes first even then, so this must be read before the name."""
    ratios = [row.lr.log10_lr if row.lr else None for row in ranking.rows]
    if ratios and all(ratio is not None and ratio <= 0 for ratio in ratios):
        return "No likelihood ratio supports any suspect as the speaker. "
    return ""


def warnings(ranking: Ranking) -> list[str]:
    """What a reader must know before taking the order at face value."""
    found = list(_unreliable(ranking))
    found += dict.fromkeys(
        c.text for row in ranking.rows for c in row.cautions if c.kind == "voices"
    )
    if len(ranking.rows) > 1:
        if ranking.is_close:
            found.append("The runner-up is almost as close as the first.")
        trusted = [n for n in ranking.methods if n == ranking.method or not ranking.unreliable(n)]
        firsts = {
            max(scored, key=lambda row: row.scores[name]).name
            for name in trusted
            if (scored := [row for row in ranking.rows if name in row.scores])
        }
        if len(firsts) > 1:
            found.append(f"The methods disagree on who is closest: {', '.join(sorted(firsts))}.")
    if METHODS[ranking.method].referenced and (text := references_text(ranking)):
        found.append(text)
    return [*found, *ranking.notes]


def _unreliable(ranking: Ranking) -> Iterator[str]:
    """A caution that defeats a method also defeats all that are less accurate."""
    papers = "The 1993 distances are"
    if any(METHODS[name].referenced for name in ranking.methods):
        papers = "The 1993 distances and the GMM score are"
    subjects = {BUILT_IN: "All methods are", DISTANCES[0]: papers}
    if METHODS[best := ranking.methods[-1]].ignores_background:
        subjects = {best: "All methods are"} | subjects
        subjects[BUILT_IN] = f"All methods but the {METHODS[best].phrase} are"
    remaining = ranking.rows
    for method, subject in subjects.items():
        rows = [row for row in remaining if row.unreliable(method)]
        remaining = tuple(row for row in remaining if not row.unreliable(method))
        kinds = dict.fromkeys(c.kind for row in rows for c in row.cautions if c.defeats(method))
        some = listed([row.name for row in rows]) if len(rows) <= 2 else count(len(rows), "suspect")
        who = "every suspect" if len(rows) == len(ranking.rows) else some
        if rows:
            yield f"{subject} unreliable for {who}: {', '.join(TITLES[k] for k in kinds)}."


def sentences(comparison: Comparison) -> Iterator[tuple[Ranking, Row, str]]:
    """Each likelihood ratio in words."""
    for ranking in comparison.rankings:
        for row in ranking.rows:
            if row.lr and (framework := comparison.framework):
                yield ranking, row, wording.sentence(row.lr, row.name, framework.scale)


def log_summary(comparison: Comparison) -> str:
    """A comparison's settings, outcomes and likelihood ratios, for the audit log."""
    outcomes = (" ".join([f"{r.name}:", headline(r), *warnings(r)]) for r in comparison.rankings)
    ratios = (f"{r.name}: {text}" for r, _, text in sentences(comparison))
    return " ".join([f"With {comparison.analysis.settings.describe()}.", *outcomes, *ratios])


def ratio_cautions(ranking: Ranking) -> list[str]:
    """The cautions on a ranking's likelihood ratios, each once, and for whom if not for all."""
    valued = {row.name for row in ranking.rows if row.lr and row.lr.log10_lr is not None}
    concerned: dict[str, list[str]] = defaultdict(list)
    for row in ranking.rows:
        for text in wording.lr_cautions(row.lr) if row.lr else ():
            concerned[text].append(row.name)
    return [
        text
        if valued <= {*names} or all(name in text for name in names)
        else f"For {listed(names, most=3)}: {text}"
        for text, names in concerned.items()
    ]


def advice(row: Row) -> dict[str, str]:
    """What the 1998 study says would make the comparison better, by its title."""
    found = {}
    if row.net_speech_s < ADVISED_SPEECH_S:
        found["little speech"] = (
            f"{row.name} has {row.net_speech_s:.0f} s of speech, and {ADVISED_SPEECH_S} s is "
            "advised."
        )
    if row.sessions == 1:
        found["one session"] = (
            f"{row.name} has only one recording session. A second, from another day, lowers the "
            "error rate more than longer speech from the first."
        )
    return found


def caution_texts(row: Row) -> list[str]:
    """All cautions and advice on one suspect, as sentences."""
    return [*(caution.text for caution in row.cautions), *advice(row).values()]


def caution_titles(row: Row, method: str, besides: Collection[str] = ()) -> str:
    """A suspect's cautions in a few words, first those that defeat the method."""
    titles = ", ".join(title for title in _titles(row, method) if title not in besides)
    return f"unreliable: {titles}" if titles and row.unreliable(method) else titles


def common_cautions(ranking: Ranking) -> list[str]:
    """The titles of the cautions that every one of several suspects has."""
    if len(ranking.rows) < 2:
        return []
    first, *others = (_titles(row, ranking.method) for row in ranking.rows)
    return [title for title in first if all(title in titles for titles in others)]


def _titles(row: Row, method: str) -> list[str]:
    grave = (TITLES[caution.kind] for caution in row.cautions if caution.defeats(method))
    return list(dict.fromkeys([*grave, *advice(row), *(TITLES[c.kind] for c in row.cautions)]))
