"""`gpu-pb render`, and the files that it writes."""

import json
import re
import signal
import subprocess
import sys
import wave
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

from gpu_pb.outputs import sound
from tests.processes import send_signal, start_gpu_pb
from tests.support import GPU_PB

COUNTER = "OpenScreen 33, 21, 32, 1\nDo : n += 1 : Cls RGB(n * 4, 0, 0) : Sync : Loop"


def listing():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


def red(path):
    with Image.open(path) as picture:
        assert picture.mode == "RGB"
        return picture.getpixel((0, 0))[0]


def save_beep():
    with wave.open("beep.wav", "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes((np.sin(np.arange(9600) / 10) * 20000).astype("<i2").tobytes())


def test_only_what_is_printed_goes_to_standard_output(cli):
    done = cli("render a.pba", 'Print "café" : Print 2')
    assert (done.status, done.out, done.err) == (0, "café\n2\n", "")


def test_a_png_holds_the_last_frame_and_not_what_was_drawn_after_it(cli):
    done = cli(
        "render a.pba --frames 9 -o out/last.png", "Cls $100000 : Sync : Cls $200000 : Sync : Cls $300000"
    )
    assert (done.status, red("out/last.png")) == (0, 0x20)
    assert "ended after frame 2, before frame 9" in done.err


def test_numbered_pictures_keep_their_frame_numbers(cli):
    assert cli("render a.pba --start 3 --frames 4 -o 100%/f%04d.png", COUNTER).err == ""
    assert {name: red(name) for name in listing()[:-1]} == {"100%/f0003.png": 12, "100%/f0004.png": 16}


def test_a_frame_number_may_be_ten_digits_wide(cli):
    cli("render a.pba -o %010d.png", "Cls 1")
    assert listing() == ["0000000001.png", "a.pba"]


def test_reaching_the_default_limit_is_said(cli):
    done = cli("render a.pba --stats s.json", COUNTER)
    stats = json.loads(Path("s.json").read_text())
    assert (done.status, "600 frames" in done.err, stats["frames"], stats["records"]) == (0, True, 600, 1)
    assert set(stats) == {
        "renderer",
        "frames",
        "compile_ms",
        "frame_ms",
        "script_ms",
        "records",
        "draw_calls",
    }
    assert 0 < stats["script_ms"] < stats["frame_ms"]


def test_the_seed_decides_rnd_and_is_fixed_by_default(cli):
    outputs = [cli(f"render a.pba {seed}", "Print Rnd(1000000)").out for seed in ("", "", "--seed 1")]
    assert outputs[0] == outputs[1] != outputs[2]


def test_depth_forces_the_screen_s_format(cli):
    cli("render a.pba --depth 15 --engine interpreter -o a.png", "OpenScreen 4, 4, 32, 1 : Cls $ffffff")
    assert red("a.png") == 0xF8


def test_real_time_lets_wait_take_its_time(cli):
    done = cli(
        "render a.pba --real-time",
        "t = Timer() : Wait 30 : Print Timer() - t >= 30\nRepeat : Until Timer() > 90",
    )
    assert (done.status, done.out) == (0, "1\n")


@pytest.mark.parametrize(("setup", "length"), [("", 1000), ("SetFPS 25", 2400), ("SetFPS 1000", 60)])
def test_a_gif_lasts_as_long_as_its_frames_did(cli, setup, length):
    cli("render a.pba --frames 60 -o a.gif", f"{setup}\n{COUNTER}")
    with Image.open("a.gif") as clip:
        frames = [(frame.info["duration"], frame.convert("RGB")) for frame in ImageSequence.Iterator(clip)]
        assert (clip.size, clip.info["loop"]) == ((33, 21), 0)
    assert min(duration for duration, _ in frames) >= 20
    assert abs(sum(duration for duration, _ in frames) - length) <= 20
    assert frames[-1][1].getcolors() == [(33 * 21, (240, 0, 0))]


def test_a_gif_keeps_pauses_small_changes_and_its_size(cli):
    source = """
        SetFPS 10 : OpenScreen 20, 10, 32, 1
        Cls $123456 : Sync : Wait 900
        DotC 7, 3, $fedcba : Sync : Sync
        OpenScreen 40, 20, 32, 1 : Cls $00ff00 : Sync
    """
    cli("render a.pba -o a.gif", source)
    with Image.open("a.gif") as clip:
        frames = [
            (each.info["duration"], np.array(each.convert("RGB"))) for each in ImageSequence.Iterator(clip)
        ]
    seen = [(duration, pixels[3, 6:8].tobytes().hex()) for duration, pixels in frames]
    assert seen == [(1000, "123456" * 2), (100, "123456fedcba"), (100, "123456fedcba"), (100, "00ff00" * 2)]


@pytest.mark.parametrize(("colours", "error"), [(256, 0), (4096, 24)])
def test_a_gif_is_exact_with_few_colours_and_close_with_many(cli, colours, error):
    source = f"OpenScreen 64, 64, 32, 1\nFor n = 0 To {colours - 1} : DotC n And 63, n / 64, n * 16 : Next"
    cli("render a.pba -o a.gif", source)
    cli("render a.pba -o a.png")
    assert cli(f"compare a.gif a.png --tolerance {error}").status == 0


@pytest.mark.parametrize(("name", "error"), [("a.png", 0), ("f%d.png", 0), ("a.gif", 0), ("a.mp4", 40)])
def test_scale_makes_each_pixel_a_square(cli, name, error):
    source = "OpenScreen 5, 3, 32, 1 : SetFPS 10 : Cls $204060 : Sync : DotC 3, 1, $c0c0c0 : Sync"
    assert cli(f"render a.pba --scale 7 -o {name}", source).status == 0
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    frames = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.uint8)
    expected = np.full((21, 35, 3), [0x20, 0x40, 0x60])
    expected[7:14, 21:28] = 0xC0
    assert np.abs(frames.reshape(-1, 21, 35, 3)[-1] - expected).max() <= error


@pytest.mark.parametrize("name", ["a.png", "f%d.png", "a.gif", "a.mp4"])
def test_too_large_a_scale_is_refused_at_the_first_frame(cli, name):
    done = cli(f"render a.pba --scale 999999999 -o {name}", "Do : Print 1 : Sync : Loop")
    assert (done.status, done.out, "the limit is 8192" in done.err, listing()) == (2, "1\n", True, ["a.pba"])


def test_an_mp4_has_the_true_size_the_pace_and_the_sound(cli):
    save_beep()
    source = """
        OpenScreen 33, 21, 32, 1 : SetFPS 20 : LoadSound "beep.wav", 1
        For n = 1 To 30
            If n = 21 Then PlaySound 1
            Cls RGB(n * 8, 90, 200) : Sync
        Next
        Wait 500
    """
    name = "a.mp4" if sys.platform == "win32" else "a:b.mp4"  # ffmpeg could take this for a protocol.
    assert cli(f"render a.pba --start 11 -o {name} --audio a.wav", source).status == 0

    def decode(*options):
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", f"file:{name}", *options, "-"]
        return subprocess.run(command, capture_output=True, check=True).stdout

    frames = np.frombuffer(decode("-f", "rawvideo", "-pix_fmt", "rgb24"), np.uint8).reshape(-1, 21, 33, 3)
    assert len(frames) == 30
    assert np.abs(frames[[0, -1], 9, 9] - np.array([[88, 90, 200], [240, 90, 200]])).max() <= 4
    loud = np.abs(np.frombuffer(decode("-f", "s16le", "-ac", "1"), "<i2")) > 5000
    assert loud.argmax() / 48000 == pytest.approx(0.5, abs=0.03)
    with wave.open("a.wav") as file:
        mix = np.frombuffer(file.readframes(10**6), "<i2")[::2]
    assert (len(mix), np.flatnonzero(mix)[0] // 48) == (96000, 1000)


@pytest.mark.parametrize(("wait", "status"), [(3600, 0), (3601, 2)])
def test_sound_past_the_limit_is_refused(cli, monkeypatch, wait, status):
    monkeypatch.setattr(sound, "LONGEST_HOURS", 0.001)
    assert cli("render a.pba --audio a.wav", f"Wait {wait}").status == status


@pytest.mark.parametrize(
    "option", ["-o old.png", "-o old.gif", "-o old.mp4", "--audio old.wav", "--stats old.json"]
)
def test_a_failed_render_leaves_an_existing_file_as_it_was(cli, option):
    old = Path(option.split()[1])
    old.write_text("precious")
    done = cli(
        f"render a.pba {option}", "OpenScreen 8, 8, 32, 1 : Dim A(5)\nFor n = 0 To 9 : A(n) = 1 : Sync : Next"
    )
    assert (done.status, old.read_text(), listing()) == (1, "precious", ["a.pba", old.name])


def test_a_replaced_file_keeps_its_permissions(cli):
    Path("a.png").touch(0o600)
    before = Path("a.png").stat().st_mode
    assert cli("render a.pba -o a.png", "Cls 1").status == 0
    assert Path("a.png").stat().st_mode == before


def test_a_program_that_ends_before_start_writes_nothing(cli):
    done = cli("render a.pba --start 5 -o a.gif", "Sync")
    assert (done.status, "nothing was written" in done.err, listing()) == (1, True, ["a.pba"])


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_an_endless_loop_and_loses_nothing(tmp_path, number, status):
    (tmp_path / "a.pba").write_text(
        'WriteFile "log.txt", 1 : WriteString 1, "kept"\nPrint 1 : Sync : Do : Loop'
    )
    (tmp_path / "old.gif").write_text("precious")
    process = start_gpu_pb(
        "render", "a.pba", "-o", "old.gif", cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    assert process.stdout.readline() == "1\n"
    send_signal(process, number)
    _, errors = process.communicate(timeout=30)
    assert (process.returncode, "Traceback" in errors) == (status, False)
    files = {path.name: path.read_text() for path in tmp_path.iterdir() if path.name != "a.pba"}
    assert files == {"old.gif": "precious", "log.txt": "kept\n"}


@pytest.mark.parametrize(
    "loop",
    [
        "Do : Loop",
        "Do : Wait 1 : Loop",
        "Do : If x : y++ : Else : y-- : EndIf : Loop",
        'Dim A(999999) : s$ = Make$("x", 9000000) : For i = 0 To 999999 : A(i) = Len(s$ + "x") : Next',
    ],
)
def test_timeout_stops_a_program_that_gives_no_frame(cli, engine, loop):
    done = cli(f"render a.pba --timeout 0.2 --engine {engine}", f"x = 1\n{loop}")
    assert done.status == 1
    assert re.match(r"a\.pba:2:\d+: error: .*no frame for 0.2 s", done.err)


def test_a_reader_that_leaves_ends_the_run_quietly(tmp_path):
    (tmp_path / "a.pba").write_text('Do : Print "more" : Loop')
    process = subprocess.Popen(
        [*GPU_PB, "render", "a.pba"], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    with process:
        process.stdout.close()
        assert (process.wait(timeout=60), process.stderr.read()) == (141, b"")


def test_a_terminal_gets_a_progress_bar_and_no_control_codes_from_the_program(cli, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    done = cli("render a.pba --frames 2 -o a.png", f'Print Chr$(27) + "[2J"\n{COUNTER}')
    assert (done.out, "0/2" in done.err) == ("\N{REPLACEMENT CHARACTER}[2J\n", True)


@pytest.mark.parametrize("output", ["-o a.mp4", "--audio a.wav", "-o a.mp4 --start 2"])
def test_the_timeout_stops_a_long_pause_that_is_being_written(cli, output):
    done = cli(f"render a.pba {output} --timeout 0.5", "Sync\nWait 20000000\nSync")
    assert (done.status, "a.pba:3:1: error: a frame and the pause before it" in done.err) == (1, True)
    assert [path.name for path in Path().iterdir()] == ["a.pba"]
