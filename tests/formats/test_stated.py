"""What a file states is obeyed, or it is refused."""

import pytest

import lifebatch


def read(text):
    return lifebatch.read(text.encode())


@pytest.mark.parametrize(
    ("text", "has_position"),
    [
        ("#CXRLE Pos=0,0\nx = 3, y = 1\n3o!", True),
        ("#Life 1.05\n#P 3 4\n***\n", True),
        ("#Life 1.06\n3 4\n", True),
        ("[M2]\n***$\n", True),
        ("x,y\n3,4\n", True),
        ('{"cells": [[3, 4]]}', True),
        ("! generation 0, rule B3/S23, plane at 3,4\nOOO\n", True),
        ("#CXRLE Gen=3\nx = 3, y = 1\n3o!", False),
        ("OOO\n", False),
        ('{"grid": [[1, 1, 1]]}', False),
    ],
)
def test_a_file_may_give_a_position(text, has_position):
    assert read(text).hint.has_position == has_position


def test_a_file_may_name_its_edges():
    assert read('{"edges": "wrap", "cells": [[3, 4]]}').hint.has_edges
    assert not read('{"cells": [[3, 4]]}').hint.has_edges
