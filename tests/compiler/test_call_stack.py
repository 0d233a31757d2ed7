"""Where a test of the call limit is left out, calls stay inside the stack and the program can be stopped."""

import threading

import pytest

import gpu_pb
from gpu_pb.base import limits
from tests.support import error_of, printed

DOUBLING_CALLS = "Global n\nF60()\nFunction F0()\nn++\nEndFunction\n" + "".join(
    f"Function F{n + 1}()\nF{n}() : F{n}()\nEndFunction\n" for n in range(60)
)


def test_copied_gosubs_at_the_deepest_call_overwrite_nothing():
    routines = "".join(f"R{n}:\nGosub R{n + 1}\nReturn\n" for n in range(15))
    program = f"""
    CreateBank 1, 1 : Zero$ = PeekBankString(1, 0, 1)
    Print Down({limits.CALL_DEPTH}) + Zero$ + Chr$(1) = "x" + Zero$ + Chr$(1)
    Print Len(Zero$) + Len(Chr$(1)) + Len(Chr$(2))
    Function Down(n)
        If n > 1 Then ExitFunction Down(n - 1)
        For i = 1 To 2 : Gosub R0 : Next
        ExitFunction "x"
    {routines}R15:
    Return
    EndFunction ""
    """
    assert printed(program) == ["1", "3"]


def test_a_call_after_one_that_may_not_run_is_checked(engine):
    program = "Function F(n)\nIf n < 0 Then F(0)\nF(n)\nEndFunction\nF(1)"
    assert "nested calls" in error_of(program, engine=engine).message


@pytest.mark.parametrize(
    "source",
    [
        "Back:\nGoto Ahead\nAhead:\nOn 0 Goto Back",
        "Do\nGoto Ahead\nAhead:\nLoop",
        "Back:\nGosub Ahead : Goto Back\nAhead:\nReturn",
        pytest.param(DOUBLING_CALLS, id="doubling calls"),
    ],
)
def test_a_program_that_repeats_by_jumps_or_calls_can_be_stopped(source):
    threads = set(threading.enumerate())
    with pytest.raises(gpu_pb.Error, match="so it was stopped here"):
        list(gpu_pb.render(source, timeout=0.1))
    assert "PlayBASIC" not in {each.name for each in set(threading.enumerate()) - threads}
