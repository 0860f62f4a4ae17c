"""The dictionaries that the shipped model is trained and tested on."""

import pickle
from pathlib import Path

import freedict
import numpy as np

import ontolex_infer as oi
from ontolex_infer import cache as disk
from ontolex_infer.files import replacing
from ontolex_infer.infer.learned.model import Model
from ontolex_infer.training.cases import Case, cases_judged_by, cases_of, rebuildable
from ontolex_infer.training.examples import Examples, examples_of
from ontolex_infer.training.fitting import Trust, fit_network, weighed
from ontolex_infer.workers import in_threads

FOLDS = 6
# A gold dictionary, and the two to rebuild it from.
SIX_CASES = [
    *("en-ca en-es es-ca", "fr-es fr-ca es-ca", "eu-en eu-es en-es"),
    *("eo-fr eo-es fr-es", "oc-es oc-ca es-ca", "pt-gl es-pt es-gl"),
]
# Volunteers' dictionaries have many holes, so that a pair's absence says less.
_PATCHY = Trust(one_word=0.1, pivoted=0.65, one_pivot=0.5, further=0.08)
WEIGHING = {"own": (Trust(), 1), "rich": (_PATCHY, 0.25), "judged elsewhere": (_PATCHY, 0.6)}

# None has English: FreeDict's dictionaries with English are for testing.
_RICH = {
    "deu": "fin fra pol rus spa swe",
    "ell": "fra ita rus spa",
    "fin": "ell fra ita jpn swe",
    "fra": "deu ita jpn pol por rus spa swe",
    "ita": "jpn pol por rus spa swe",
    "pol": "deu fra ita rus spa",
    "por": "fra spa",
    "spa": "deu",
    "swe": "deu fra rus spa",
}
RICH = [f"{source}-{target}" for source, targets in _RICH.items() for target in targets.split()]
RICH_HIDDEN = [
    *("de-fr", "de-pl", "de-ru", "el-it", "es-sv", "fi-it"),
    *("fi-ja", "fr-it", "fr-pl", "fr-sv", "it-ru", "pl-ru"),
]


def pair_of(name: str) -> tuple[str, str]:
    first, second = sorted(name.split("-"))
    return first, second


def rich_graph() -> oi.TranslationGraph:
    folder = disk.folder() / "freedict" / disk.key(RICH, Path(freedict.__file__).read_text(encoding="utf-8"))
    if len(list(folder.glob("*.tsv.gz"))) < len(RICH):
        freedict.convert(RICH, folder)
    return oi.load(folder)


class Course:
    """The cases for a graph, and the models fitted to them. Examples are kept in `out`, as folds share many."""

    def __init__(self, graph: oi.TranslationGraph, out: Path) -> None:
        self.graph, self.out, self._models = graph, out, {}
        (out / "examples").mkdir(parents=True, exist_ok=True)
        rich = rich_graph()
        # Without the pairs that `graph` has, FreeDict's own cases serve every fold.
        apart = rich.only(set(rich.dictionaries) - set(graph.dictionaries))
        hidden = [pair for pair in map(pair_of, RICH_HIDDEN) if pair in apart.dictionaries]
        self.cases = [*cases_of(graph, rebuildable(graph)), *cases_of(apart, hidden), *cases_judged_by(graph, rich)]
        self.folds = [frozenset(list(graph.dictionaries)[start::FOLDS]) for start in range(FOLDS)]

    def model_without(self, pair: tuple[str, str] | None) -> Model:
        """A model that never saw this pair's dictionary, nor the others of its fold, as labels or as evidence."""
        fold = next((fold for fold in self.folds if pair in fold), frozenset())
        if fold not in self._models:
            self._models[fold] = self.fit([case.without(fold) for case in self.cases if case.pair not in fold])
            self._models[fold].write(self.out / f"without-{'+'.join(map('-'.join, sorted(fold))) or 'none'}.json")
        return self._models[fold]

    def fit(self, cases: list[Case], names: list[str] | None = None, every: int = 1) -> Model:
        used = []
        for case, examples in zip(cases, in_threads(self._examples, cases), strict=True):
            if examples:
                trust, share = WEIGHING[self.family(case)]
                used.append(
                    weighed(examples.take(np.arange(len(examples.right)) % every == 0), case.shape, trust, share)
                )
        return Model(fit_network(used, names), frozenset(case.pair for case in cases))

    def family(self, case: Case) -> str:
        return "own" if case.judge is self.graph else "judged elsewhere" if case.graph is self.graph else "rich"

    def path(self, case: Case) -> Path:
        return self.out / "examples" / disk.key(self.family(case), case.shape, case.pair, sorted(case.inputs))

    def _examples(self, case: Case) -> Examples | None:
        if not self.path(case).exists():
            with replacing(self.path(case)) as file:
                pickle.dump(examples_of(case), file)
        return pickle.loads(self.path(case).read_bytes())
