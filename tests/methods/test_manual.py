"""The examples in the manual's pages on methods print what they show."""

import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["methods.md", "fewer-samples.md"])
def test_the_examples(page):
    path = Path(__file__).parents[2] / "docs" / page
    failed, tried = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert tried and not failed
