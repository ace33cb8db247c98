import pytest

pytest.register_assert_rewrite("tests.e2e.trust.arbiter")


@pytest.fixture
async def cleo(d):
    return await d.join("Cleo")


@pytest.fixture
async def dev(d):
    return await d.join("Dev")


@pytest.fixture
async def mal(d):
    return await d.join("Mal")
