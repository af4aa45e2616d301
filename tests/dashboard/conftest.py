"""Fixtures of the tests that need no browser."""

import pytest

from loopscope.dashboard.app import create_app
from loopscope.dashboard.session import Session


@pytest.fixture
def opened():
    sessions = []

    def open_(folder, token=None, read_only=False):
        sessions.append(Session(folder, read_only))
        return sessions[-1], create_app(sessions[-1], token).server.test_client()

    yield open_
    for session in sessions:
        session.close()
