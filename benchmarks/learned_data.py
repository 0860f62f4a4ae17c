"""The dictionaries that the shipped model is trained and tested on."""

import os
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
_PATCHY = Trust(one_word=0.1, pivoted=0.38, one_pivot=0.4, further=0.12)
WEIGHING = {"own": (Trust(), 1), "rich": (_PATCHY, 0.4), "judged elsewhere": (_PATCHY, 1.5)}

# None has English: FreeDict's dictionaries with English are for testing.
RICH = """deu-fin deu-fra deu-pol deu-rus deu-spa deu-swe ell-fra ell-ita ell-rus ell-spa fin-ell fin-fra fin-ita fin-jpn
    fin-swe fra-deu fra-ita fra-jpn fra-pol fra-por fra-rus fra-spa fra-swe ita-jpn ita-pol ita-por ita-rus ita-spa
    ita-swe pol-deu pol-fra pol-ita pol-rus pol-spa por-fra por-spa spa-deu swe-deu swe-fra swe-rus swe-spa""".split()
RICH_HIDDEN = "de-fr de-pl de-ru el-it es-sv fi-it fi-ja fr-it fr-pl fr-sv it-ru pl-ru".split()


def data() -> Path:
    if not (folder := os.environ.get("ONTOLEX_INFER_DATA")):
        raise SystemExit("Set ONTOLEX_INFER_DATA to the folder that holds data/apertium and data/gold.")
    return Path(folder) / "data"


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
