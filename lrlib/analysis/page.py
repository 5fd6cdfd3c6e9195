"""An analysis as one page that explains itself, and needs no other file or program."""

from html import escape

from lrlib import analysis
from lrlib.analysis.display import Block, Finding, as_html

GENERATOR = '<meta name="generator" content="lrlib report">'
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { line-height: 1.2 }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc }
p { max-width: 48rem }
section { overflow-x: auto }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .2rem 1.4rem .2rem 0; vertical-align: top }
tr { border-bottom: 1px solid #e4e4e4 }
img { vertical-align: top; margin-top: 1rem }
.many-classes #quality img:first-of-type { max-width: none !important }
#quality img { zoom: .74 }
@media screen and (max-width: 44rem) {
  body { padding: 0 .75rem }
  h1 { font-size: 1.5rem }
  thead, td:empty { display: none }
  table, tbody, tr { display: block }
  tr { padding: .4rem 0 }
  td { display: block; padding: 0 }
  td:first-child { font-weight: bold }
  td + td::before { content: attr(data-name) ": "; color: #595959 }
}
"""
MANY_CLASSES = 5  # A larger confusion matrix is too wide to shrink, so it scrolls.
WORDS = {
    "Model": "Logistic regression. It multiplies each column by a number, its weight, adds the "
    "results, and turns the sum into a probability. Fitting is finding the weights.",
    "Target and class": "The target is the column to predict, and its values are the classes. Of "
    "two classes, the positive one is the one whose probability is described.",
    "Baseline": "A guess that ignores the columns, and knows only how common each class is.",
    "Fold": "One of the parts into which the rows are split. The model is fitted without a fold "
    "and then tested on it, once for each fold. That is called cross-validation.",
    "Penalty and C": "The penalty keeps the weights small, so that the model does not learn the "
    "accidents of these rows. C sets its strength: a smaller C is a stronger penalty.",
    "Odds": "The probability that something happens, divided by the probability that it does not. "
    "A probability of 75% is odds of 3, and an odds ratio of 2 would take that to 6, or 86%. The "
    "log-odds are their logarithm.",
    "Percentage points": "The difference between two percentages. A probability that goes from 20% "
    "to 25% has risen by 5 percentage points.",
    "95% interval": "The values that agree reasonably with the data. If an odds ratio's interval "
    "includes 1, the data do not show whether the odds go up or down. Wald's method and the "
    "profile likelihood are two ways to compute it.",
    "Leak": "A column that holds the answer, but would not be known when you need the prediction.",
    "Separation": "Some values of the columns always go with one class. The data then say that an "
    "effect is large, but not how large.",
    "Collinearity": "Some columns say the same thing, so their effects cannot be told apart.",
    "Options": "Words such as --keep are options of the command “lrlib report”, which wrote this "
    "page. The form in brackets is for Python. lrlib is also a course on logistic regression.",
}


def render(result: analysis.Analysis, name: str) -> str:
    data, validation = result.data, result.validation
    *summary, columns = data.blocks()
    verdict, scores = validation.blocks()
    *effect_notes, effects = result.effects.blocks()
    chart = (
        [analysis.effects_figure(result.effects, narrow=True)] if len(result.effects.table) else []
    )
    sections: dict[str, list[Block]] = {
        "Summary": [*summary, verdict, "The last section explains the words on this page."],
        "Cautions": result.findings.blocks(),
        "Quality": [
            scores,
            analysis.confusion_figure(validation),
            analysis.roc_figure(validation),
            analysis.calibration_figure(validation),
            "The confusion matrix counts each row under its most probable class. The ROC curve "
            "shows what happens as the model is made to name a class more readily: it finds more "
            "rows of that class (upwards), and gives more false alarms (to the right). Its dotted "
            "line is guessing, and AUC is the area under the curve. The calibration figure asks "
            "whether rows given 30% are of the class 30% of the time: honest probabilities lie on "
            "its dotted line, give or take their bars.",
        ],
        "Effects": [*effect_notes, *chart, effects],
        "Columns": [
            columns,
            "To change these choices, use --positive, --leave-out, --keep, --group or, for numbers "
            "that are codes, --categorical.",
        ],
        "Method": [
            f"The rows were split at random into {len(validation.Cs)} folds, and each was "
            "predicted from the others. Filling gaps, scaling, encoding and the choice of C "
            f"used those other rows only (C = {', '.join(f'{C:g}' for C in validation.Cs)}). "
            f"The final model uses all rows and C = {result.choice.C:g}. The scores hold for "
            "new rows like these, not for another time or place.",
            "Rows are taken as independent, unless the summary says that they are kept together. "
            "If several rows belong to one person or thing, name its column with --group. "
            "Otherwise the scores are too good, and the intervals too narrow.",
        ],
        "Words": [Finding(word, meaning) for word, meaning in WORDS.items()],
    }
    title = escape(f"Predicting {data.y.name} in {name}")
    many = ' class="many-classes"' * (len(data.classes) > MANY_CLASSES)
    body = "".join(
        f'<section id="{heading.lower()}"><h2>{heading}</h2>\n'
        + "\n".join(map(as_html, blocks))
        + "</section>\n"
        for heading, blocks in sections.items()
    )
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">{GENERATOR}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title><style>{STYLE}</style></head>\n"
        f"<body{many}><main><h1>{title}</h1>\n{body}</main></body></html>\n"
    )
