"""Checking that one of the program's pointers reaches only the program's own data."""

from typing import NamedTuple

from gpu_pb.checker import types
from gpu_pb.ir import nodes as ir
from gpu_pb.ir.build import add, is_zero
from gpu_pb.lowering.address_cache import CellKey
from gpu_pb.lowering.emitter import Emitter
from gpu_pb.syntax.lexer import Token

# In bytes: a chunk is the part of a record whose tags are tested together.
_CHUNK = 32
_LARGEST_RECORD = 1024


class Dereference(NamedTuple):
    """Where the source follows a pointer, and the pointer's value."""

    at: Token
    pointer: ir.Expression
    target: types.Type | None
    """The type that the place is part of, and that starts at the pointer. None if there is no such type."""


def checked_address(
    out: Emitter, through: Dereference, type_: types.Type, base: ir.Expression, offset: int
) -> ir.Expression:
    """The address of a value of that type. It is in a new local, as the pointer may be about to change."""
    address, chunk = out.copy(add(base, offset)), offset // _CHUNK
    is_in_one_chunk = base is through.pointer and offset + type_.size <= (chunk + 1) * _CHUNK
    if isinstance(type_, types.Record):
        out.call_helper("CheckRecordAccess", address, out.statics.descriptor(type_), at=through.at)
    elif is_in_one_chunk and (record := _record_to_test_in_chunks(out, through)):
        # A chunk's test holds until the next call. The checks' own calls close nothing, so they do not count.
        calls = out.calls_emitted
        with out.when(is_zero(_is_open(out, base, record, chunk)), rare=True):
            _check_value(out, address, type_, through.at)
        out.calls_emitted = calls
    else:
        _check_value(out, address, type_, through.at)
    return address


def _check_value(out: Emitter, address: ir.Expression, type_: types.Type, at: Token) -> None:
    if type_ is types.STRING:
        out.call_helper("CheckStringAccess", address, at=at)
    else:
        out.call_helper("CheckAccess", address, type_.size, at=at)


def _record_to_test_in_chunks(out: Emitter, through: Dereference) -> types.Record | None:
    """It pays for a record of a few whole words, which is usually aligned and used for several fields."""
    _, pointer, record = through
    if out.linker.optimising and isinstance(pointer, ir.Local) and isinstance(record, types.Record):
        return record if record.size in range(8, _LARGEST_RECORD + 1, 4) else None
    return None


def _is_open(out: Emitter, pointer: ir.Expression, record: types.Record, chunk: int) -> ir.Expression:
    """Whether every field in that chunk of the record may be used."""
    key = CellKey((pointer, record, chunk, out.calls_emitted))
    if known := out.addresses.find(key):
        return known
    words, strings = range(chunk * _CHUNK, record.size, 4)[: _CHUNK // 4], types.string_offsets(record)
    masks = bytes(1 for _ in words), bytes(each in strings for each in words)
    arguments = [ir.Const("i64", int.from_bytes(mask, "little")) for mask in masks]
    return out.addresses.remember(key, out.call_helper("AreWordsOpen", add(pointer, words[0]), *arguments))
