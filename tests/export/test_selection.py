import contextlib
import json
import textwrap
from pathlib import Path

import pytest

from gpu_pb.base.errors import UsageError
from gpu_pb.cli import run_command
from gpu_pb.export.file_names import USES
from gpu_pb.export.folder import EXPORT_MARKER
from gpu_pb.export.game import game_id, gather_game
from gpu_pb.library import standard_library
from gpu_pb.syntax.project import open_project
from tests.tiled.maps import objects, properties, tileset, write_map

CLUTTER = ["notes.txt", "README.md", "old.pba", "levels/todo.txt", "art.psd", ".env", "game.html", "game.zip"]


@pytest.fixture
def home(tmp_path):
    make(tmp_path / "game", *CLUTTER)
    return tmp_path / "game"


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"x")


def link(path, target):
    with contextlib.suppress(OSError):
        path.symlink_to(target, target.is_dir())
    if not path.is_symlink():
        pytest.skip("this system does not let the user make links")


def selected(home, source, *included):
    (home / "Main.pba").write_text(textwrap.dedent(source), encoding="utf-8")
    return gather_game(open_project(home), [Path(each) for each in included]).selection


def outcome(home, source, *included):
    """The names that are packed, and each warning's message."""
    selection = selected(home, source, *included)
    return list(selection.files), [each.split("warning: ")[1].splitlines()[0] for each in selection.warnings]


LEVELS = ["levels/Level1.TXT", "levels/level02.txt"]


@pytest.mark.parametrize(
    "source",
    [
        r'ReadFile "levels\level" + Str$(n) + ".txt", 1',
        r'ReadFile ProgramDir$() + "\LEVELS/level" + Digits$(n, 2) + ".txt", 1',
        r'ReadFile CurrentDir$() + "levels" + Chr$(92) + "level" + Right$("0" + Str$(n), 2) + ".txt", 1',
        r'ReadFile GetFolderName$(CurrentDir$()) + "\levels\level" + Str$(n) + ".txt", 1',
        'Constant Root$ = "levels/" : f$ = Root$ + "level"\n'
        'f$ = f$ + Str$(n) : f$ += ".txt" : ReadFile f$, 1',
        'Cd "levels" : ReadFile Lower$("Level" + Str$(n) + ".txt"), 1',
        'ReadFile "levels/" + ReadData$(), 1 : Data "level1.txt", "Well done!", 5, "level02.txt"',
        'Dim Names$(1) : Names$(0) = "level1" : Names$(1) = "level02"\n'
        'ReadFile "levels/" + Names$(n) + ".txt", 1',
        """
        Type tStage
            File$
        EndType
        Dim Stage As tStage
        Stage.File$ = "levels/level" + Str$(n) + ".txt"
        ReadFile Stage.File, 1
        """,
        """
        Global Root$
        Load "level1"
        Function Load(Name$)
            Name$ = Name$ + ".txt"
            f = ReadNewFile(Path$(Name$))
        EndFunction
        Function Save()
            Root$ = "levels/" : Name$ = "todo.txt"
            WriteFile Path$(Name$), 1
            Load "level02"
        EndFunction
        Function Path$(Name$)
        EndFunction Root$ + Name$
        """,
    ],
)
def test_data_files_are_found_however_the_program_builds_their_names(home, source):
    make(home, *LEVELS)
    assert outcome(home, source) == (LEVELS, [])


def test_an_included_source_is_searched_and_code_that_is_left_out_is_not(home):
    make(home, "a.dat")
    (home / "part.pba").write_text('ReadFile "a.dat", 1', encoding="utf-8")
    source = '#Include "part"\n#If 0\nReadFile "notes.txt", 1\n#EndIf\n'
    source += '; ReadFile "notes.txt", 1\nPrint "notes.txt"'
    assert outcome(home, source) == (["a.dat"], [])


def test_media_are_packed_unless_hidden_made_or_another_program_s(home):
    media = ["a.PNG", "deep/er/b.ogg", "font.ttf", "one.tmx", "other/named.bmp"]
    make(
        home,
        *media,
        ".secret.png",
        ".git/c.png",
        "screenshot-1.png",
        "shot7.bmp",
        "other/Main.pba",
        "other/d.png",
    )
    make(home, f"out/data/{EXPORT_MARKER}", "out/data/files/a.png", "env/pyvenv.cfg", "env/e.png")
    source = 'SaveBitmap "shot" + Str$(n) + ".bmp", 0 : LoadImage "other/named.bmp", 1'
    assert outcome(home, source) == (media, [])


def test_a_save_is_packed_only_if_the_program_reads_it_and_its_folder_is_kept(home, capsys):
    make(home, "log.txt", "scores.dat", "saves/unrelated.bak")
    source = r"""
        WriteFile "log.txt", 1 : AppendFile "Saves\slot" + Str$(n), 1 : ReadFile "Saves\slot" + Str$(n), 1
        If FileExist("scores.dat") Then ReadFile "scores.dat", 1
        If FileExist("cheats.txt") Then ReadFile "cheats.txt", 1
        WriteFile "scores.dat", 1
    """
    assert selected(home, source).folders == {"saves"}
    assert run_command(["export", str(home), "--list"]) == 0
    output, errors = capsys.readouterr()
    assert errors == ""
    assert [line.split(maxsplit=1) for line in output.splitlines()] == [
        ["1", "scores.dat  (the program also writes it, so players start with your copy)"],
        ["1", "bytes in 1 file"],
    ]


@pytest.mark.parametrize(
    ("source", "warning"),
    [
        ('LoadImage "hero.png", 1', 'there is no file "hero.png"'),
        ('ReadFile "stage" + Str$(n) + ".txt", 1', 'there is no file "stage*.txt"'),
        ('LoadFont "Arial", 1, 8 : LoadFont "big.ttf", 1, 8', 'there is no file "big.ttf"'),
        ('ReadFile Inkey$() + ".txt", 1', "it is not clear which file this reads"),
        ("ReadFile ProgramDir$() + Inkey$(), 1", "it is not clear which file this reads"),
        (r'LoadImage "C:\art\hero.png", 1', r'"C:\art\hero.png" is a place on this machine'),
        ('LoadImage "../outside.png", 1', '"../outside.png" is outside the program\'s folder'),
        ('ReadFile ".env", 1', '".env" is hidden, so it is not packed'),
    ],
)
def test_what_cannot_be_packed_gets_one_warning(home, source, warning):
    make(home.parent, "outside.png")
    packed, (found,) = outcome(home, source)
    assert packed == []
    assert found.startswith(warning)


def test_a_wildcard_takes_no_sources_and_nothing_hidden(home):
    make(home, "data/a.dat", "data/more/b", "data/tool.pba", "data/.key")
    assert outcome(home, 'ReadFile "data/" + Inkey$(), 1') == (["data/a.dat", "data/more/b"], [])


def test_links_are_not_followed_out_of_the_folder_or_to_what_is_hidden(home):
    make(home.parent, "private/photo.png", "private/key.dat", "game/real.png")
    link(home / "photo.png", home.parent / "private" / "photo.png")
    link(home / "shared", home.parent / "private")
    link(home / "env.png", home / ".env")
    link(home / "alias.png", home / "real.png")
    packed, warnings = outcome(home, 'ReadFile "shared/key.dat", 1 : ReadFile "shared/" + Inkey$(), 1')
    assert packed == ["alias.png", "real.png"]
    assert warnings[0].startswith('"shared/key.dat" is outside')
    assert outcome(home, "End", "shared")[0] == [*packed, "shared/key.dat", "shared/photo.png"]


def test_include_takes_files_folders_and_patterns_from_here_or_the_program_s_folder(home, monkeypatch):
    make(home.parent, "outside.png", "game/levels/.hidden")
    monkeypatch.chdir(home.parent)
    source = 'LoadImage "../outside.png", 1 : ReadFile Inkey$(), 1'
    packed = ["../outside.png", ".env", "README.md", "levels/todo.txt"]
    assert outcome(home, source, "outside.png", "game/levels", "*.md", ".env") == (packed, [])
    with pytest.raises(UsageError, match="there is no file or folder absent"):
        selected(home, source, "absent")


def test_a_map_brings_all_that_it_refers_to(home):
    make(home, "maps/talk.txt", "maps/unused.tsj")
    (home / "maps" / "set.tsj").write_text(json.dumps(tileset()), encoding="utf-8")
    (home / "maps" / "a.tj").write_text('{"object": {}}', encoding="utf-8")
    named = properties(talk=("file", "talk.txt"), next=("file", "two.json"), lost=("file", "lost.txt"))
    write_map(home, name="maps/one.json", properties=named, tilesets=[{"firstgid": 1, "source": "set.tsj"}])
    write_map(home, objects({"template": "a.tj"}), name="maps/two.json")
    write_map(home, name="maps/z.tmj", orientation="isometric")
    packed, warnings = outcome(home, r'Map = LoadNewTiledMap("Maps\one.json")')
    names = ["a.tj", "one.json", "set.tsj", "talk.txt", "tiles.png", "two.json", "z.tmj"]
    assert packed == [f"maps/{name}" for name in names]
    assert warnings[0] == 'there is no file "maps/lost.txt"'
    assert warnings[1].startswith("it will not load: it is a map of the kind 'isometric'")


def test_a_name_that_is_built_in_too_many_ways_is_given_up(home):
    source = 'f$ = "a"\n' + 'f$ = f$ + f$ + "b"\n' * 200 + "ReadFile f$, 1"
    assert outcome(home, source) == ([], ["it is not clear which file this reads; --include packs it"])


def test_many_involved_names_do_not_crowd_out_a_simpler_one(home):
    make(home, *LEVELS)
    source = "".join(f'f$ = f$ + "a"+ Str$({n})\nReadFile f$ + "{n}", 1\n' for n in range(500))
    source += "".join(
        f'Level$ = "level{n:02}"\nReadFile "levels/" + Level$ + ".txt", 1\n' for n in range(2, 4)
    )
    files, warnings = outcome(home, source)
    assert files == ["levels/level02.txt"]
    assert warnings[500:] == ['there is no file "levels/level03.txt"']


def test_the_table_has_every_command_that_takes_a_file():
    loaders = {key for key in standard_library().definitions["Function"] if key.startswith(("load", "save"))}
    public = {
        key for key in loaders if any(each.doc for each in standard_library().definitions["Function"][key])
    }
    assert public <= USES.keys() <= standard_library().definitions["Function"].keys()


def test_a_game_keeps_its_id_when_it_moves_and_another_of_its_name_has_its_own(tmp_path):
    def id_in(folder):
        make(tmp_path / folder, "Main.pba")
        return game_id(open_project(tmp_path / folder), lambda _message: None)

    first = id_in("a")
    (tmp_path / "a").rename(tmp_path / "b")
    assert id_in("b") == first != id_in("a")


def test_rendered_pictures_are_packed_only_if_the_program_may_load_them(home):
    (home / "Main.pba").write_text("Sync")
    for name in ("clip.gif", "last.png"):
        assert run_command(["render", str(home), "--engine", "interpreter", "-o", str(home / name)]) == 0
    assert outcome(home, "Sync") == ([], [])
    assert outcome(home, 'LoadImage "last.png", 1') == (["last.png"], [])
    assert outcome(home, "LoadImage Inkey$(), 1") == (["clip.gif", "last.png"], [])
