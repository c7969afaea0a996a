"""Each method's usual scores on clean speech, from which the ranking's bars take their scale."""

from collections import defaultdict

import numpy as np
from common import files, header, neural_model, row

import forensic_gui

SPEAKERS = 10  # of each sex


def main() -> None:
    """Each speaker's second session is ranked against the first sessions of the same sex."""
    known, clean = defaultdict(list), defaultdict(list)
    for by_speaker, corpus in ((known, "known"), (clean, "clean")):
        for path in files(corpus):
            by_speaker[path.parent.name].append(path)
    scores = defaultdict(list)
    for sex in "FM":
        speakers = [name for name in known if name[0] == sex and len(known[name]) > 1][:SPEAKERS]
        for speaker in speakers:
            suspects = [known[name][0] for name in speakers]
            for own in forensic_gui.rank(clean[speaker][1], suspects, method="neural")["ranking"]:
                for method, score in own["scores"].items():
                    scores[method, own["suspect"] == str(known[speaker][0])].append(score)
    header("Method", "Different speakers' median", "Same speaker's 90th percentile")
    for method in dict.fromkeys(method for method, _ in scores):
        different, same = scores[method, False], scores[method, True]
        row(method, f"{np.median(different):.2f}", f"{np.percentile(same, 90):.2f}")


if __name__ == "__main__":
    neural_model()
    main()
