import os

import pytest

import outflank

os.environ.setdefault("JAX_PLATFORMS", "cpu")


@pytest.fixture(params=outflank.GAMES)
def game(request):
    return request.param
