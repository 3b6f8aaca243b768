# SPDX-License-Identifier: GPL-2.0
import pytest

pytest.register_assert_rewrite("fake_project")

from fake_project import FakeProject  # noqa: E402


@pytest.fixture
def fake_project(tmp_path):
    return FakeProject(tmp_path)
