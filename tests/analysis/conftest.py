import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table():
    """The odds of "yes" double with every 10 years, and are three times as high in the north."""
    rng, n = np.random.default_rng(0), 300
    age = rng.normal(45, 15, n).round(1)
    region = rng.choice(["south", "north", "east"], n, p=[0.5, 0.3, 0.2])
    odds = 2 ** ((age - 50) / 10) * np.where(region == "north", 3, 1)
    ill = np.where(rng.random(n) < odds / (1 + odds), "yes", "no")
    return pd.DataFrame({"age": age, "region": region, "ill": ill})
